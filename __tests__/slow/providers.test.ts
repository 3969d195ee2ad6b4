import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { header, json } from '../../src/demo/http.js';
import {
  AWS_KEYS,
  awsException,
  BEDROCK,
  Cloud,
  CLOUD_TOKEN,
  EXCHANGE_PATH,
  externalAccount,
  federatedApi,
  FEDERATION,
  FOUNDRY,
  GATEWAY,
  googleExchange,
  ID_REQUEST_TOKEN,
  ID_TOKEN,
  IdentityService,
  KEY_FILE_SECRET,
  VERTEX,
} from '../support/clouds.js';
import {
  atOnce,
  bash,
  FINISH,
  FIX,
  readFile,
  type Run,
  type RunOptions,
  type Scenario,
  scenario,
  settingsFile,
  SOURCE_PATH,
  TEST_PATH,
  writeInWorkspace,
} from '../support/index.js';

const MODEL = 'claude-opus-5-6';
const KEYLESS = { anthropic_api_key: '', model: MODEL };
const { AWS_SECRET_ACCESS_KEY, AWS_SESSION_TOKEN } = AWS_KEYS;

const CLOUDS = [
  { provider: 'bedrock', dialect: BEDROCK, env: { AWS_BEARER_TOKEN_BEDROCK: CLOUD_TOKEN }, needs: 'AWS_REGION' },
  { provider: 'vertex', dialect: VERTEX, env: { CLOUDSDK_AUTH_ACCESS_TOKEN: CLOUD_TOKEN }, needs: 'CLOUD_ML_REGION' },
  {
    provider: 'foundry',
    dialect: FOUNDRY,
    env: { ANTHROPIC_FOUNDRY_API_KEY: CLOUD_TOKEN },
    needs: 'ANTHROPIC_FOUNDRY_API_KEY',
  },
] as { provider: string; dialect: typeof BEDROCK; env: Record<string, string>; needs: string }[];

/** A whole fix, in which the model also reads a file that holds `secrets`, and a command's environment. */
async function fixAmong(s: Scenario, secrets: string[], options: RunOptions): Promise<Run> {
  const run = await s.run([atOnce(readFile('debug.log'), bash('node -p process.env'), FIX), FINISH], {
    ...options,
    inputs: { ...KEYLESS, allowed_commands: 'node *', ...options.inputs },
    before: (job) => writeInWorkspace(job, { 'debug.log': secrets.map((secret) => `sent ${secret}\n`).join('') }),
    secrets,
  });

  expect(run.outputs).toMatchObject({ result: 'opened', stop_reason: 'finished' });
  expect(s.repository.changedPaths(s.pull.head)).toEqual([SOURCE_PATH]);
  expect(Number(run.outputs.cost_usd)).toBeCloseTo(run.model.billedUsd, 3);
  const [file, variables] = run.model.results;
  expect(file?.text.match(/sent \[REDACTED]/g)).toHaveLength(secrets.length);
  expect(variables?.text).toContain('PATH');
  expect(variables?.text).not.toMatch(/REDACTED|AWS_|ANTHROPIC_|CLOUD|GOOGLE_|ACTIONS_ID/);
  const shown = run.log.replace(/^::add-mask::.*$/gm, '');
  for (const secret of secrets) expect(shown).not.toContain(secret);
  return run;
}

describe.each(CLOUDS)('$provider', ({ provider, dialect, env, needs }) => {
  const inputs = { ...KEYLESS, provider };

  test('an overload is tried again, and the run opens a pull request', async () => {
    const cloud = new Cloud(dialect);
    cloud.faults.push(dialect.error(503, 'Too busy'));

    const run = await fixAmong(await scenario(), [CLOUD_TOKEN], { front: cloud.front, env, inputs });

    const name = provider === 'bedrock' ? `global.anthropic.${MODEL}` : MODEL;
    expect(cloud.models).toEqual([name, name, name]);
    expect(run.transcript).toContain('The model API failed: 503 Too busy');
  });

  test('a 403 is final, and comes with a remedy', async () => {
    const s = await scenario();
    const cloud = new Cloud(dialect);
    cloud.faults.push(dialect.error(403, 'Access denied'));

    const run = await s.run([FIX, FINISH], { front: cloud.front, env, inputs, secrets: [CLOUD_TOKEN] });

    expect(cloud.models).toHaveLength(1);
    expect(run.outputs.stop_reason).toBe('error');
    expect(run.comment).toMatch(/failed: 403 Access denied.* Check that the credentials may use this model/);
  });

  test(`without ${needs}, nothing is sent`, async () => {
    const s = await scenario();
    const cloud = new Cloud(dialect);

    const run = await s.run([], { front: cloud.front, env: { ...env, [needs]: '' }, inputs });

    expect(run.comment).toContain(`${needs} is not set, and the provider ${provider} needs it`);
    expect(run.exitCode).toBe(1);
    expect(cloud.requests).toEqual([]);
  });
});

describe('bedrock with access keys', () => {
  const inputs = { ...KEYLESS, provider: 'bedrock' };

  test('requests are signed, a full model id is kept and priced, and throttling in mid-stream passes', async () => {
    const cloud = new Cloud(BEDROCK);
    cloud.faults.push(awsException('throttlingException', 'Too many requests'));
    const model = `eu.anthropic.${MODEL}-v1:0`;

    await fixAmong(await scenario(), [AWS_SECRET_ACCESS_KEY, AWS_SESSION_TOKEN], {
      front: cloud.front,
      env: AWS_KEYS,
      inputs: { ...inputs, model },
    });

    expect(cloud.models).toEqual([model, model, model]);
  });

  test('a request that is found invalid in mid-stream is not repeated', async () => {
    const s = await scenario();
    const cloud = new Cloud(BEDROCK);
    cloud.faults.push(awsException('validationException', 'Malformed input'));

    const run = await s.run([FIX, FINISH], { front: cloud.front, env: AWS_KEYS, inputs });

    expect(cloud.models).toHaveLength(1);
    expect(run.comment).toContain('Malformed input');
  });

  test("an emulator's placeholder key is no secret", async () => {
    const s = await scenario();

    const run = await s.run([readFile('package.json'), FIX, FINISH], { env: { AWS_SECRET_ACCESS_KEY: 'test' } });

    expect(run.model.results[0]?.text).toContain(TEST_PATH);
    expect(run.outputs.result).toBe('opened');
  });
});

describe('vertex with a key file', () => {
  function withKeyFile(
    s: Scenario,
    cloud: Cloud,
    content: (identityUrl: string, googleUrl: string) => string,
  ): RunOptions {
    const file = path.join(s.root, 'key.json');
    const front: RunOptions['front'] = async (modelUrl) => {
      const [identityUrl, url] = await Promise.all([new IdentityService().start(), cloud.start(modelUrl)]);
      fs.writeFileSync(file, content(identityUrl, url));
      return { ...VERTEX.variables(url), ...IdentityService.variables(identityUrl) };
    };
    return { front, env: { GOOGLE_APPLICATION_CREDENTIALS: file }, inputs: { ...KEYLESS, provider: 'vertex' } };
  }

  test('an external account signs in once, and its secret and its token are redacted', async () => {
    const s = await scenario();
    const cloud = new Cloud(VERTEX);
    cloud.routes['/sts'] = googleExchange;

    await fixAmong(s, [CLOUD_TOKEN, ID_REQUEST_TOKEN, KEY_FILE_SECRET], withKeyFile(s, cloud, externalAccount));

    expect(cloud.requests.filter(({ url }) => url.pathname === '/sts')).toHaveLength(1);
  });

  test('a refused sign-in is final', async () => {
    const s = await scenario();
    const cloud = new Cloud(VERTEX);
    cloud.routes['/sts'] = () => json(400, { error: 'invalid_grant', error_description: 'Wrong repository' });

    const run = await s.run([], withKeyFile(s, cloud, externalAccount));

    expect(run.comment).toMatch(/Google gave no token: .*Wrong repository.*GOOGLE_APPLICATION_CREDENTIALS/);
    expect(cloud.requests).toHaveLength(1);
  });

  test('a file that is not JSON is refused without being quoted', async () => {
    const s = await scenario();
    const cloud = new Cloud(VERTEX);

    const run = await s.run([], { ...withKeyFile(s, cloud, () => 'hunter2'), secrets: ['hunter2'] });

    expect(run.comment).toContain('GOOGLE_APPLICATION_CREDENTIALS does not name a JSON key file');
    expect(cloud.requests).toEqual([]);
  });
});

describe('federation', () => {
  async function federated(
    identity: IdentityService,
    api: Cloud,
    env: Record<string, string> = {},
  ): Promise<RunOptions> {
    const variables = IdentityService.variables(await identity.start());
    return { front: api.front, inputs: KEYLESS, env: { ...FEDERATION, ...variables, ...env } };
  }

  test('each exchange has an identity token of its own, a transient error is waited out, and all tokens are secret', async () => {
    const identity = new IdentityService();
    identity.faults.push(json(503, {}), json(503, {}));
    const api = federatedApi(identity, 1);
    const options = await federated(identity, api, { ANTHROPIC_WORKSPACE_ID: 'wrkspc_pages' });

    await fixAmong(await scenario(), [CLOUD_TOKEN, `${ID_TOKEN}-0`, ID_REQUEST_TOKEN], options);

    const exchanges = api.requests.filter(({ url }) => url.pathname === EXCHANGE_PATH);
    expect(identity.minted.length).toBeGreaterThan(1);
    expect(exchanges.map(({ body }): unknown => JSON.parse(body.toString()))).toMatchObject(
      identity.minted.map((assertion) => ({ assertion, workspace_id: 'wrkspc_pages' })),
    );
    expect(new Set(identity.audiences)).toEqual(new Set(['https://api.anthropic.com']));
  });

  test('a rule that does not match is final', async () => {
    const s = await scenario();
    const identity = new IdentityService();
    const api = federatedApi(identity);

    const run = await s.run([], await federated(identity, api, { ANTHROPIC_FEDERATION_RULE_ID: 'fdrl_other' }));

    expect(run.comment).toMatch(/Federation gave no token: .*401.*Check ANTHROPIC_FEDERATION_RULE_ID/);
    expect(run.transcript).not.toContain('Trying again');
    expect(api.models).toEqual([]);
  });

  test('a job without the id-token permission is told so', async () => {
    const s = await scenario();
    const api = federatedApi(new IdentityService());

    const run = await s.run([], { front: api.front, inputs: KEYLESS, env: FEDERATION });

    expect(run.comment).toContain('id-token: write');
    expect(api.requests).toEqual([]);
  });
});

describe('a gateway', () => {
  const inputs = { anthropic_api_key: CLOUD_TOKEN };

  test('needs to serve only messages, beneath any path, and gets its own headers', async () => {
    const gateway = new Cloud(GATEWAY);
    const teamKey = 'stand-in-team-key-0c44e1';

    // So low a cap makes the action ask for an exact count.
    await fixAmong(await scenario(), [CLOUD_TOKEN, teamKey], {
      front: gateway.front,
      inputs: { ...inputs, max_cost_usd: '0.3' },
      env: { ANTHROPIC_CUSTOM_HEADERS: `X-Team: pages\nX-Team-Key: ${teamKey}` },
    });

    expect(new Set(gateway.requests.map(({ url }) => url.pathname))).toEqual(
      new Set([`models/${MODEL}`, 'messages/count_tokens', 'messages'].map((end) => `/teams/pages/v1/${end}`)),
    );
    for (const request of gateway.requests) expect(header(request, 'x-team-key')).toBe(teamKey);
  });

  test('a model of its own is billed at model_price', async () => {
    const s = await scenario({ files: settingsFile({ model: 'house-coder', model_price: { input: 1, output: 2 } }) });
    const gateway = new Cloud(GATEWAY);

    const { outputs, model } = await s.run([FIX, FINISH], { front: gateway.front, inputs });

    const { input, cacheRead, cacheWrite, output } = model.tokens;
    expect(gateway.models).toEqual(['house-coder', 'house-coder']);
    expect(outputs.result).toBe('opened');
    expect(Number(outputs.cost_usd)).toBeCloseTo((input + cacheRead + cacheWrite * 1.25 + output * 2) / 1e6, 3);
  });

  test('a base URL without a scheme is refused by name', async () => {
    const s = await scenario();

    const run = await s.run([], { front: (url) => Promise.resolve({ ANTHROPIC_BASE_URL: new URL(url).host }) });

    expect(run.comment).toContain('ANTHROPIC_BASE_URL is not a usable URL');
  });
});

test("a custom header gives the API version for an ARN that hides an older model's name", async () => {
  const model = 'arn:aws:bedrock:eu-west-1:1:application-inference-profile/a1b2';
  const s = await scenario({ files: settingsFile({ model_price: { input: 1, output: 5 } }) });

  const run = await s.run([FIX, FINISH], {
    front: new Cloud(BEDROCK).front,
    env: { AWS_BEARER_TOKEN_BEDROCK: CLOUD_TOKEN, ANTHROPIC_CUSTOM_HEADERS: 'anthropic-version: bedrock-2023-05-31' },
    inputs: { ...KEYLESS, provider: 'bedrock', model },
  });

  expect(run.model.requests[0]?.anthropic_version).toBe('bedrock-2023-05-31');
});

test('a subscription token is refused, and the comment says what to use', async () => {
  const s = await scenario();
  const gateway = new Cloud(GATEWAY);
  const token = 'sk-ant-oat01-made-up-5c1e';

  const run = await s.run([], { front: gateway.front, inputs: { anthropic_api_key: token }, secrets: [token] });

  expect(run.comment).toMatch(/subscription token.*Create an API key/);
  expect([run.exitCode, gateway.requests]).toEqual([1, []]);
});
