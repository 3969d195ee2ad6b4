import { expect, test } from '@jest/globals';
import { publicAddress } from '../../src/git/public-address.js';
import { Redactor } from '../../src/redact/redactor.js';
import { registryVariables, scrubbedEnvironment, withoutSecrets } from '../../src/sandbox/environment.js';
import { hostsWithOwnName } from '../../src/sandbox/linux/hosts.js';
import { proxyVariables } from '../../src/sandbox/linux/port-forward.js';
import { sanitizedGoEnv, sanitizedPipConfig, sanitizedUvConfig } from '../../src/sandbox/package-settings.js';

test('only listed variables pass, and none with a login or a secret', () => {
  const harmless = { UV_PYTHON: '3.13', JAVA_HOME_21_X64: '/opt/java' };
  const others = { TERM: 'xterm', OTHER: 'a', GOPROXY: 'off', GOFLAGS: 'the-secret-value', CC: 'https://a:b@c' };
  const passed = withoutSecrets(scrubbedEnvironment({ ...harmless, ...others }), new Redactor(['the-secret-value']));
  expect(passed).toEqual({ ...scrubbedEnvironment({}), ...harmless });
  expect(Object.keys(passed).filter((name) => /COLOR|TERM$/.test(name))).toEqual([]);
});

test('registry addresses lose their logins', () => {
  const env = { GOPROXY: 'https://a:p@ss@one.example/go?key=1,direct', PIP_INDEX_URL: 'https://a:b/c@two.example' };
  expect(registryVariables(env, new Redactor(), { withPathTokens: true })).toEqual({
    GOPROXY: 'https://one.example/go,direct',
  });
});

test.each([
  ['Zx81kQp3mN7vB2cW9tLs', true],
  ['7f3a91c2-d05b-e846-9a1b-2c3d4e5f6a7b', true],
  ['canary-7f3a91c2d05be846', true],
  ['npm-virtual-repository', false],
  ['python3-packages-2026', false],
])('whether %s in the path of a registry is a token, which only an install gets', (part, isToken) => {
  const address = (name: string) => ({ PIP_INDEX_URL: `https://one.example/${name}/simple` });
  const seen = [true, false].map((withPathTokens) =>
    registryVariables(address(part), new Redactor(), { withPathTokens }),
  );
  expect(seen).toEqual([address(part), address(isToken ? 'hidden' : part)]);
});

test.each([
  [
    sanitizedPipConfig,
    '[global]\r\nproxy = x\r\nextra-index-url =\r\n  https://a:b@m/\r\nclient-cert = k',
    '[global]\nextra-index-url =\r\n  https://m/\n',
  ],
  [
    sanitizedUvConfig,
    'token = "t"\n[[index]]\nurl = "https://a:b@m/"\npassword = "p"',
    '[[index]]\nurl = "https://m/"\n',
  ],
  [sanitizedGoEnv, 'GOAUTH=x\nGOPROXY=https://a:b@m\nGOTOOLCHAIN=local', 'GOPROXY=https://m\nGOTOOLCHAIN=local\n'],
])('%p keeps only what finds packages', (sanitize, text, kept) => expect(sanitize(text)).toBe(kept));

test.each([
  ['https://x-access-token:secret@host.example/a/b.git?token=1', 'https://host.example/a/b.git'],
  ['https://a:p@ss@host.example/a', 'https://host.example/a'],
  ['git@host.example:a/b.git', 'git@host.example:a/b.git'],
  ['ssh://me:secret@host.example:22/a', 'ssh://host.example:22/a'],
  ['/srv/a b.git', '/srv/a b.git'],
  ['https://a:se/cret@host.example/a', undefined],
  ['ext::helper secret', undefined],
  ['a"\n[core]', undefined],
  [undefined, undefined],
])('the remote %j is shown as %j', (address, shown) => expect(publicAddress(address)).toBe(shown));

test.each([
  ['127.0.0.1 localhost # box\n', '127.0.0.1 localhost\n127.0.0.1 box\n'],
  ['10.0.0.2 box\n10.0.0.3 db box\n', '10.0.0.3 db\n127.0.0.1 box\n'],
  ['127.0.1.1 box\n', undefined],
])('the own name is loopback in %j', (text, hosts) => expect(hostsWithOwnName(text, 'box')).toBe(hosts));

test('a service bypasses the proxy even where another port of localhost goes through it', () =>
  expect(proxyVariables(['localhost:9000'], [5432]).no_proxy?.split(',')).toContain('localhost:5432'));
