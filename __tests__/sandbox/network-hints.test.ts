import { expect, test } from '@jest/globals';
import { networkHint } from '../../src/sandbox/network-hints.js';

const hint = (exitCode: number, output: string, refused: string[] = [], seen = 1): string | undefined =>
  networkHint({ exitCode, output, timedOut: false, ms: 0 }, refused, { unreachable: seen, refused: seen });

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

test.each(['getaddrinfo EAI_AGAIN registry.test', 'connect ECONNREFUSED 127.0.0.1:5432'])(
  '"%s" is only text if no connection was seen to fail',
  (output) => expect(hint(1, output, [], 0)).toBeUndefined(),
);

test('a connection in passing is not blamed for a missing file', () => {
  expect(hint(1, 'FileNotFoundError: nope.txt')).toBeUndefined();
});

test('a refused host is named even if the command carried on', () => {
  expect(hint(0, '', ['registry.test'])).toContain('registry.test');
});

test('an ordinary failure, or a passing test about connections, gets no hint', () => {
  expect([hint(1, 'expected 2 to be 3'), hint(0, 'ok - retries on ECONNREFUSED')]).toEqual([undefined, undefined]);
});
