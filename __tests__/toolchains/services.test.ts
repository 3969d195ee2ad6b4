// Port forwarding and allowed domains, tried with the real programs that use them.
import { execFileSync, spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import type { Files } from '../../src/demo/github/repository.js';
import {
  answer,
  bash,
  closeLater,
  editFile,
  FINISH,
  FIX,
  ISSUE_BRANCH,
  scenario,
  settingsFile,
  SOURCE_PATH,
  temporaryFolder,
} from '../support/index.js';
import { describeWith, program, SANDBOX } from '../support/requires.js';
import { step } from '../support/steps.js';

async function listen(server: http.Server): Promise<number> {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}

/** Debian keeps the server's programs off PATH. */
const DEBIAN = '/usr/lib/postgresql';
const FOLDERS = fs.existsSync(DEBIAN) ? fs.readdirSync(DEBIAN).map((name) => path.join(DEBIAN, name, 'bin')) : [];
const [INITDB, POSTGRES, PSQL] = [program('initdb', FOLDERS), program('postgres', FOLDERS), program('psql')];

describeWith([SANDBOX, INITDB, POSTGRES, PSQL], 'services', () => {
  let port: number;
  let stop: (() => Promise<void>) | undefined;

  beforeAll(async () => {
    const spare = http.createServer();
    port = await listen(spare);
    await once(spare.close(), 'close');

    const data = fs.mkdtempSync(path.join(os.tmpdir(), 'patchbay-postgres-'));
    // PostgreSQL refuses to run as root.
    const nobody = process.getuid?.() === 0 ? { uid: 65_534, gid: 65_534 } : undefined;
    if (nobody) fs.chownSync(data, nobody.uid, nobody.gid);
    const options = { ...nobody, cwd: data, env: { LC_ALL: 'C' } };
    execFileSync(INITDB.path, ['--no-sync', '--auth=trust', '--username=pages', data], options);
    const server = spawn(POSTGRES.path, ['-D', data, '-F', '-h', '127.0.0.1', '-p', `${port}`, '-k', ''], options);
    const closed = once(server, 'close');
    stop = async (): Promise<void> => {
      server.kill('SIGINT');
      await closed;
      fs.rmSync(data, { recursive: true });
    };
    let log = '';
    await new Promise((resolve, reject) => {
      server.stderr.on('data', (chunk: Buffer) => (log += chunk.toString()).includes('ready to accept') && resolve(0));
      server.on('close', () => reject(new Error(log)));
    });
  });
  afterAll(() => stop?.());

  const psql = (): string => `psql -X -h localhost -p ${port} -U pages -d postgres -At -v ON_ERROR_STOP=1`;
  const project = (settings: Record<string, unknown>): Files => ({
    ...settingsFile(settings),
    'pages.sql': 'select floor(count(*) / 10.0) from items;\n',
    // The last query moves more than a socket buffers.
    'test/run.sh': `set -e
pages=$(${psql()} -f pages.sql)
echo "got $pages pages"
[ "$pages" = 3 ]
[ "$(${psql()} -c 'select repeat($$x$$, 999) from generate_series(1, 5000)' | wc -c)" -eq 5000000 ]
`,
  });
  const migrate = (): string =>
    `${psql()} -c 'drop table if exists items; create table items as select generate_series(1, 21)'`;

  test('a listed PostgreSQL serves setup, the model and the checks', async () => {
    const s = await scenario({ files: project({ services: [port], setup: migrate() }) });

    const run = await s.run([bash('sh test/run.sh'), editFile('pages.sql', 'floor', 'ceil'), FINISH], {
      inputs: { verify: 'sh test/run.sh' },
    });

    expect(run.model.prompt).toContain(`localhost:${port}`);
    expect(run.model.results[0]?.text).toContain('got 2 pages');
    expect(run.outputs.verification).toBe('fail_then_pass');
    expect(s.repository.changedPaths(ISSUE_BRANCH)).toEqual(['pages.sql']);
  });

  test.each([
    ['nothing is listed', (): number[] => []],
    ['another port is listed', (): number[] => [port - 1]],
  ])('it is out of reach when %s, and the model and the report name the setting', async (_, services) => {
    const s = await scenario({ files: project({ services: services() }) });

    const run = await s.run([bash('sh test/run.sh'), answer('The database cannot be reached.')], {
      inputs: { verify: 'sh test/run.sh' },
      before: (job) => step(job, migrate()),
    });

    expect(run.model.results[0]?.text).toMatch(/Connection refused[^]*\bservices\b/);
    expect(run.model.results[0]?.text).not.toContain('got 2 pages');
    expect(run.comment).toMatch(/\bservices\b/);
  });
});

interface Registry {
  host: string;
  url: string;
  /** The paths that it has served. */
  served: string[];
}

/** Serves `@acme/round`, whose 1.0.0 rounds the wrong way. With a token, it serves only those who have it. */
async function startRegistry(token?: string): Promise<Registry> {
  const server = closeLater(http.createServer());
  const host = `127.0.0.1:${await listen(server)}`;
  const [name, url] = ['@acme/round', `http://${host}/`];
  const bodies = new Map<string, string | Buffer>();
  const versions = Object.entries({ '1.0.0': 'floor', '1.0.1': 'ceil' }).map(([version, rounding]) => {
    const folder = temporaryFolder();
    fs.mkdirSync(path.join(folder, 'package'));
    fs.writeFileSync(path.join(folder, 'package/package.json'), JSON.stringify({ name, version }));
    fs.writeFileSync(path.join(folder, 'package/index.js'), `exports.up = Math.${rounding};\n`);
    const tarball = execFileSync('tar', ['-cz', 'package'], { cwd: folder });
    bodies.set(`/round-${version}.tgz`, tarball);
    const integrity = `sha512-${createHash('sha512').update(tarball).digest('base64')}`;
    return [version, { name, version, dist: { tarball: `${url}round-${version}.tgz`, integrity } }] as const;
  });
  bodies.set(
    `/${name}`,
    JSON.stringify({ name, 'dist-tags': { latest: '1.0.1' }, versions: Object.fromEntries(versions) }),
  );

  const served: string[] = [];
  server.on('request', (request, response) => {
    const wanted = decodeURIComponent(request.url ?? '');
    if (token && request.headers.authorization !== `Bearer ${token}`) return void response.writeHead(401).end();
    served.push(wanted);
    response.writeHead(bodies.has(wanted) ? 200 : 404, { connection: 'close' }).end(bodies.get(wanted));
  });
  return { host, url, served };
}

describeWith([SANDBOX, program('npm'), program('tar')], 'a package registry', () => {
  const BUMP = 'npm install --save-exact @acme/round@1.0.1';
  const project = (npmrc: string, settings: Record<string, unknown>): Files => ({
    ...settingsFile({ allowed_commands: 'npm install *', ...settings }),
    '.gitignore': 'node_modules\n',
    '.npmrc': `audit=false\nupdate-notifier=false\n${npmrc}\n`,
    'package.json': '{ "dependencies": { "@acme/round": "1.0.0" } }\n',
    [SOURCE_PATH]: "exports.pageCount = (items, size) => require('@acme/round').up(items / size);\n",
  });

  /** A project with a lock file that npm itself wrote. */
  async function lockedProject(registry: Registry, settings: Record<string, unknown>): Promise<Files> {
    const files = project(`registry=${registry.url}`, settings);
    const folder = temporaryFolder();
    for (const name of ['.npmrc', 'package.json']) fs.writeFileSync(path.join(folder, name), files[name] as string);
    await step({ workspace: folder, home: folder, temp: folder }, 'npm install --package-lock-only');
    return { ...files, 'package-lock.json': fs.readFileSync(path.join(folder, 'package-lock.json')) };
  }

  test('npm bumps a dependency through allowed_domains, and only the manifest and the lock file are committed', async () => {
    const registry = await startRegistry();
    const s = await scenario({ files: await lockedProject(registry, { allowed_domains: [registry.host] }) });

    const run = await s.run([bash(BUMP), FINISH], { before: (job) => step(job, 'npm ci') });

    expect(registry.served).toContain('/round-1.0.1.tgz');
    expect(run.outputs).toMatchObject({ result: 'opened', verification: 'fail_then_pass' });
    expect(s.repository.changedPaths(ISSUE_BRANCH)).toEqual(['package-lock.json', 'package.json']);
    expect(s.repository.git('show', `${ISSUE_BRANCH}:package-lock.json`)).toContain(`${registry.url}round-1.0.1.tgz`);
  });

  test.each([
    ['nothing is listed', (): string[] => []],
    ['another port is listed', ({ host }: Registry): string[] => [host.replace(/\d+$/, (port) => `${+port - 1}`)]],
  ])('npm gives up when %s, and the model and the report name the setting', async (_, domains) => {
    const registry = await startRegistry();
    const s = await scenario({ files: project(`registry=${registry.url}`, { allowed_domains: domains(registry) }) });

    const run = await s.run([bash(BUMP), answer('The registry cannot be reached.')], { inputs: { setup: 'none' } });

    expect(registry.served).toEqual([]);
    expect(run.model.results[0]?.text).toMatch(/npm (error|ERR!)[^]*allowed_domains/);
    expect(run.comment).toContain('allowed_domains');
  });

  test('npm finds the registry that ~/.npmrc names, but not the token beside it', async () => {
    const registry = await startRegistry();
    const token = 'stand-in-npmrc-token';
    const s = await scenario({ files: project('', { allowed_domains: [registry.host] }) });

    const run = await s.run([bash(BUMP), bash('cat ../../../.npmrc'), FINISH], {
      before: (job) => step(job, `npm config set registry=${registry.url} //${registry.host}/:_authToken=${token}`),
      secrets: [token],
    });

    expect(registry.served).toContain('/round-1.0.1.tgz');
    expect(run.model.results[1]?.text).toContain(`registry=${registry.url}`);
  });

  test('setup reaches a private registry that setup-node configured, with the token from setup_env', async () => {
    const token = 'stand-in-registry-token';
    const registry = await startRegistry(token);
    // What actions/setup-node writes for `registry-url`.
    const npmrc = path.join(temporaryFolder(), '.npmrc');
    fs.writeFileSync(npmrc, `//${registry.host}/:_authToken=\${NODE_AUTH_TOKEN}\nregistry=${registry.url}\n`);
    const s = await scenario({
      files: {
        ...settingsFile({ setup: 'npm install --no-audit --fetch-retries=0', allowed_commands: 'npm config *' }),
        'package.json': '{ "dependencies": { "@acme/round": "1.0.1" } }\n',
      },
    });

    const run = await s.run([bash('npm config list'), FIX, FINISH], {
      inputs: { setup_env: `NODE_AUTH_TOKEN=${token}` },
      env: { NPM_CONFIG_USERCONFIG: npmrc },
      secrets: [token],
    });

    expect(registry.served).toContain('/round-1.0.1.tgz');
    expect(run.model.results[0]?.text).toContain(registry.url);
    // Yarn will not start if the file names a variable that is not set.
    expect(run.model.results[0]?.text).not.toContain('_authToken');
    expect(s.repository.changedPaths(ISSUE_BRANCH)).toEqual([SOURCE_PATH]);
  });
});
