import { expect, test } from '@jest/globals';
import { networkHint } from '../../src/sandbox/network-hints.js';

const hint = (exitCode: number, output: string, refused: string[] = []): string | undefined =>
  networkHint({ exitCode, output, timedOut: false, ms: 0 }, refused);

test.each([
  'getaddrinfo EAI_AGAIN registry.test',
  'curl: (6) Could not resolve host: registry.test',
  'Temporary failure in name resolution',
  'java.net.UnknownHostException: registry.test',
  'dial tcp: lookup registry.test',
])('"%s" points to setup and allowed_domains', (output) => {
  expect(hint(1, output)).toMatch(/setup.*allowed_domains/);
});

test('a refused connection points to services', () => {
  expect(hint(1, 'connect ECONNREFUSED 127.0.0.1:5432')).toContain('services');
});

test('a refused host is named even if the command carried on', () => {
  expect(hint(0, '', ['registry.test'])).toContain('registry.test');
});

test('an ordinary failure, or a passing test about connections, gets no hint', () => {
  expect([hint(1, 'expected 2 to be 3'), hint(0, 'ok - retries on ECONNREFUSED')]).toEqual([undefined, undefined]);
});
