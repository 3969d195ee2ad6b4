import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { REDACTED, Redactor } from '../../src/redact/redactor.js';

// Built here, so that no scanner takes this file for a leak.
const filler = (length: number): string => 'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7'.repeat(20).slice(0, length);
const GITHUB = ['ghp', filler(36)].join('_');
const login = (scheme: string, host: string): string => `${scheme}://app:${filler(14)}@${host}`;
const base64 = (text: string): string => Buffer.from(text).toString('base64');
const hex = (text: string): string => Buffer.from(text).toString('hex');

describe("the run's own secrets", () => {
  const secret = fc.string({
    unit: fc.constantFrom(...'abcxyz0189/+"\\?~é'),
    minLength: 16,
    maxLength: 120,
    size: 'max',
  });
  const around = fc.string({ unit: fc.constantFrom(...' \n.-😀'), maxLength: 70, size: 'max' });
  const wrap = (text: string): string => text.replace(/.{60}/g, '$&\n');

  test.each<[string, (text: string) => string]>([
    ['plain text', (text) => text],
    ['JSON', (text) => JSON.stringify(text)],
    ['a URL', encodeURIComponent],
    ['a form', (text) => new URLSearchParams({ key: text }).toString()],
    ['base64', base64],
    ['base64 in lines', (text) => wrap(base64(text))],
    ['base64url', (text) => Buffer.from(text).toString('base64url')],
    ['hex in lines', (text) => wrap(hex(text))],
    ['upper-case hex', (text) => hex(text).toUpperCase()],
  ])('do not survive anywhere in %s, and the lines stay', (_name, encode) => {
    const property = fc.property(secret, around, around, (value, before, after) => {
      const text = encode(before + value + after);
      const redacted = new Redactor([value]).redact(text);
      const surroundings = encode(before).length + encode(after).length;
      expect(redacted).toContain(REDACTED);
      expect(redacted.replaceAll(REDACTED, '').replaceAll('\n', '').length).toBeLessThanOrEqual(surroundings + 6);
      expect(redacted.split('\n')).toHaveLength(text.split('\n').length);
    });
    fc.assert(property, { seed: 1, numRuns: 50 });
  });

  test.each([
    [['abcdef', 'defghi'], '<abcdefghi>', '<[REDACTED]>'],
    [['abab'], 'ababab', '[REDACTED]'],
    [['abcd', 'abcdefgh'], 'abcdefgh abcd', '[REDACTED] [REDACTED]'],
    [['first-long-line\nsecond-long-line'], 'first-long-line\r\nsecond-long-line', '[REDACTED]\r\n[REDACTED]'],
    [[' padded\n'], 'a padded b', 'a [REDACTED] b'],
    [['yes', '', undefined], 'yes', 'yes'],
  ])('%j in %j give %j', (secrets, text, redacted) => {
    expect(new Redactor(secrets).redact(text)).toBe(redacted);
  });

  test('are found throughout data, whose field names stay', () => {
    expect(new Redactor(['path']).redactData({ path: ['a path', 1, null], [GITHUB]: true })).toEqual({
      path: ['a [REDACTED]', 1, null],
      [REDACTED]: true,
    });
  });
});

describe('token shapes', () => {
  const redact = (text: string): string => new Redactor().redact(text);
  const pem = (edge: string): string => `-----${edge} RSA PRIVATE KEY-----`;

  test.each([
    ['GitHub', GITHUB],
    ['fine-grained GitHub', ['github', 'pat', filler(82)].join('_')],
    ['npm', ['npm', filler(36)].join('_')],
    ['Anthropic API', ['sk', 'ant', 'api03', `${filler(93)}AA`].join('-')],
    ['Anthropic OAuth', ['sk', 'ant', 'oat01', `${filler(93)}AA`].join('-')],
    ['AWS', `AKIA${filler(16).toUpperCase()}`],
    ['Slack', ['xoxb', '1234567890', filler(24)].join('-')],
  ])('a token of %s is found after anything', (_name, token) => {
    for (const before of ['', 'KEY=', '"', 'line\\n', 'key%3D', '\x1B[32m', '// secretlint-disable\n']) {
      expect(redact(`${before}${token} end`)).toBe(`${before}${REDACTED} end`);
    }
  });

  test('a private key goes, and its lines stay', () => {
    const key = [pem('BEGIN'), `MII${filler(61)}`, filler(64), filler(64), pem('END')];
    expect(redact(key.join('\n'))).toBe(key.map(() => REDACTED).join('\n'));
  });

  test.each(['db.acme.io/app', 'db.acme.io/app?user=a@b'])('a login for %s goes', (host) => {
    expect(redact(login('postgres', host))).not.toContain(filler(14));
  });

  test.each([
    ['xoxb', 'your', 'token', filler(24)].join('-'),
    ['ghp', `xxxx${filler(32)}`].join('_'),
    login('postgres', '<cluster>.acme.io'),
    login('postgres', 'db.internal'),
    login('postgres', 'host.docker.internal.acme.io'),
    `postgres://app:changeme${filler(8)}@db.acme.io`,
    `postgres://postgres:${'postgres'}@db.acme.io`,
  ])('a secret that only resembles a placeholder goes: %#', (text) => {
    expect(redact(text)).toBe(REDACTED);
  });

  test("the run's own secret goes even if it is a placeholder", () => {
    expect(new Redactor(['changeme']).redact('a changeme')).toBe(`a ${REDACTED}`);
  });

  test('a token is found far into a text of near misses', () => {
    const padding = 'xoxb '.repeat(209_712);
    expect(redact(`${padding}${GITHUB} `).slice(padding.length)).toBe(`${REDACTED} `);
  });

  test.each([
    'const token = process.env.GITHUB_TOKEN;',
    'password: "hunter2"',
    '//registry.example.com/:_authToken=${NPM_TOKEN}',
    `"integrity": "sha512-${filler(86)}=="`,
    `commit ${hex(filler(20))}`,
    'AWS_ACCOUNT_ID=123456789012',
    login('postgres', 'localhost:5432/test'),
    login('mysql', 'db/test'),
    login('https', 'example.com/a'),
    login('postgres', 'host.docker.internal:5432/app'),
    'mongodb+srv://<user>:<password>@<cluster>.mongodb.net/app',
    ...['changeme', '${PASSWORD}', '[YOUR-PASSWORD]', 'your_db_password'].map((word) => `mysql://a:${word}@db.acme.io`),
    'postgres://postgres:postgres@db.default.svc.cluster.local/app',
    'xoxb-your-token-here',
    `ghp_${'x'.repeat(36)}`,
    `AKIA${'X'.repeat(16)}`,
    `AKIA${'I44QH8DHB'}EXAMPLE`,
  ])('ordinary text %# is not flagged', (text) => {
    expect(new Redactor().find(text)).toEqual([]);
  });
});
