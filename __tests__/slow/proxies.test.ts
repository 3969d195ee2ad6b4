import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from '@jest/globals';
import type { Variables } from '../../src/sandbox/environment.js';
import {
  AWS_KEYS,
  BEDROCK,
  Cloud,
  externalAccount,
  federatedApi,
  FEDERATION,
  GATEWAY,
  googleExchange,
  IdentityService,
  VERTEX,
} from '../support/clouds.js';
import {
  type Certificate,
  CompanyNetwork,
  type Entrance,
  PROXY_PASSWORD,
  selfSigned,
} from '../support/company-network.js';
import { FINISH, FIX, readFile, type Run, scenario, writeInWorkspace } from '../support/index.js';
import { describeWith, program } from '../support/requires.js';

type Service = 'model' | 'api' | 'git' | 'identity';

const OPENSSL = program('openssl');

interface Setup {
  certificate?: Certificate;
  /** With federation, unless given. */
  provider?: 'bedrock' | 'vertex';
  env: (proxy: string, at: Record<Service, Entrance>) => Variables;
}

/** A fix on an Enterprise Server, with each service at an address of its own, so that the way to each shows. */
async function runBehindProxy({
  certificate,
  provider,
  env,
}: Setup): Promise<Run & { ways: Variables; refused: string[] }> {
  const s = await scenario();
  const network = new CompanyNetwork();
  const identity = new IdentityService();
  const dialect = provider ? { bedrock: BEDROCK, vertex: VERTEX }[provider] : GATEWAY;
  const cloud = provider ? new Cloud(dialect) : federatedApi(identity);
  cloud.routes['/sts'] = googleExchange;
  let entrances: [string, Entrance][] = [];

  async function front(modelUrl: string): Promise<Variables> {
    const at = {
      model: await network.entrance(await cloud.start(modelUrl), certificate),
      api: await network.entrance(s.forge.serverUrl, certificate),
      git: await network.entrance(s.forge.serverUrl, certificate),
      identity: await network.entrance(await identity.start(), certificate),
    };
    entrances = Object.entries(at);
    const keyFile = path.join(s.root, 'key.json');
    fs.writeFileSync(keyFile, externalAccount(at.identity.url, at.model.url));
    return {
      ...(provider ? { bedrock: AWS_KEYS, vertex: { GOOGLE_APPLICATION_CREDENTIALS: keyFile } }[provider] : FEDERATION),
      ...dialect.variables(at.model.url),
      ...IdentityService.variables(at.identity.url),
      GITHUB_SERVER_URL: at.git.url,
      GITHUB_API_URL: `${at.api.url}/api/v3`,
      GITHUB_GRAPHQL_URL: `${at.api.url}/api/graphql`,
      ...(certificate && { NODE_EXTRA_CA_CERTS: certificate.file, GIT_SSL_CAINFO: certificate.file }),
      ...env(await network.proxy(), at),
    };
  }

  const run = await s.run([readFile('debug.log'), FIX, FINISH], {
    front,
    inputs: { anthropic_api_key: '', provider: provider ?? 'anthropic' },
    before: (job) => writeInWorkspace(job, { 'debug.log': `logged in with ${PROXY_PASSWORD}\n` }),
    secrets: [PROXY_PASSWORD, encodeURIComponent(PROXY_PASSWORD)],
  });
  const ways = Object.fromEntries(entrances.map(([name, entrance]) => [name, entrance.way()]));
  return { ...run, ways, refused: network.refused };
}

const ALL_BY_PROXY = { model: 'proxy', api: 'proxy', git: 'proxy', identity: 'proxy' };
const wrongLogin = (proxy: string): string => proxy.replace('runner', 'stranger');

describe('plain HTTP', () => {
  test('HTTP_PROXY, even without a scheme, carries the model, the API, git and the identity token', async () => {
    const run = await runBehindProxy({ env: (proxy) => ({ HTTP_PROXY: proxy }) });

    expect(run.outputs.result).toBe('opened');
    expect(run.ways).toEqual(ALL_BY_PROXY);
    expect(run.refused).toEqual([]);
    expect(run.model.results[0]?.text).toContain('logged in with [REDACTED]');
  });

  test('NO_PROXY exempts a host at one port only, for git too', async () => {
    const run = await runBehindProxy({
      env: (proxy, at) => ({ http_proxy: `http://${proxy}`, NO_PROXY: `${at.git.address}, ${at.model.address}` }),
    });

    expect(run.outputs.result).toBe('opened');
    expect(run.ways).toEqual({ ...ALL_BY_PROXY, model: 'direct', git: 'direct' });
  });

  test('a proxy that refuses the login is named, and not asked again and again', async () => {
    const run = await runBehindProxy({
      provider: 'bedrock',
      env: (proxy, at) => ({ HTTP_PROXY: wrongLogin(proxy), NO_PROXY: `${at.git.address},${at.api.address}` }),
    });

    expect(run.comment).toMatch(/407.*Check the login in HTTPS_PROXY or HTTP_PROXY/);
    expect(run.transcript).not.toContain('Trying again');
  });
});

describeWith([OPENSSL], "HTTPS with a company's own certificate", () => {
  test.each([
    [undefined, ALL_BY_PROXY],
    ['bedrock', { ...ALL_BY_PROXY, identity: 'unused' }],
    ['vertex', ALL_BY_PROXY],
  ] as const)('HTTPS_PROXY carries everything (cloud: %s)', async (provider, ways) => {
    const certificate = selfSigned(OPENSSL.path);

    const run = await runBehindProxy({ certificate, provider, env: (proxy) => ({ HTTPS_PROXY: `http://${proxy}` }) });

    expect(run.outputs.result).toBe('opened');
    expect(run.ways).toEqual(ways);
    expect(run.refused).toEqual([]);
  });

  test('a tunnel that is refused is final', async () => {
    const run = await runBehindProxy({
      certificate: selfSigned(OPENSSL.path),
      provider: 'bedrock',
      env: (proxy, at) => ({ HTTPS_PROXY: wrongLogin(proxy), NO_PROXY: `${at.git.address},${at.api.address}` }),
    });

    expect(run.comment).toMatch(/407.*Check the login in HTTPS_PROXY or HTTP_PROXY/);
    expect(run.refused).toHaveLength(1);
  });

  test('a certificate that is not trusted is final, and the remedy is named', async () => {
    const s = await scenario();
    const front = async (url: string): Promise<Variables> => ({
      ANTHROPIC_BASE_URL: (await new CompanyNetwork().entrance(url, selfSigned(OPENSSL.path))).url,
    });

    const run = await s.run([], { front });

    expect(run.comment).toContain('NODE_EXTRA_CA_CERTS');
    expect(run.transcript).not.toContain('Trying again');
  });
});
