import fs from 'node:fs';
import { describe, expect, test } from '@jest/globals';
import {
  atOnce,
  bash,
  FINISH,
  FIX,
  MODEL_KEY,
  readFile,
  scenario,
  search,
  settingsFile,
  SOURCE_PATH,
  temporaryFolder,
  writeInWorkspace,
} from '../support/index.js';
import { hostServer, literal, plant, probe, probeProgram, seenIn } from '../support/probes.js';
import { describeWith, SANDBOX } from '../support/requires.js';

describeWith([SANDBOX], 'the settings that open the sandbox', () => {
  test('setup alone has the network and setup_env; what it installs stays, and is not published', async () => {
    const server = await hostServer();
    const token = 'registry-login-5f1c';
    const common = { network: `ask({ host: '127.0.0.1', port: ${server.port} })`, token: 'process.env.REGISTRY_TOKEN' };
    const s = await scenario({
      files: {
        'install.cjs': probeProgram({
          ...common,
          ssh: `read(process.env.HOME + '/.ssh/key')`,
          home: `write(process.env.HOME + '/cache')`,
          workspace: `write('installed')`,
        }),
        'look.cjs': probeProgram({
          ...common,
          home: `read(process.env.HOME + '/cache')`,
          workspace: `read('installed')`,
        }),
      },
    });
    const run = await s.run([atOnce(bash('node look.cjs'), FIX), FINISH], {
      inputs: { setup: 'node install.cjs', setup_env: `REGISTRY_TOKEN=${token}`, allowed_commands: 'node look.cjs' },
      secrets: [token],
      before: (job) => plant(job.home, '.ssh/key'),
    });

    expect(seenIn(run.log)).toEqual({
      network: '200 hello',
      token: '[REDACTED]',
      ssh: 'ENOENT',
      home: 'written',
      workspace: 'written',
    });
    expect(seenIn(run.model.results[0]?.text)).toEqual({
      network: 'ECONNREFUSED',
      token: null,
      home: 'changed',
      workspace: 'changed',
    });
    expect(s.repository.changedPaths(s.pull.head)).toEqual([SOURCE_PATH]);
    expect(fs.existsSync(`${run.job.home}/cache`)).toBe(false);
  });

  test('a setup that fails ends the run before any model call', async () => {
    const run = await (await scenario()).run([], { inputs: { setup: 'echo no such package; exit 3' } });

    expect(run.outputs.result).toBe('failed');
    expect(run.model.requests).toEqual([]);
    expect(run.comment).toMatch(/setup: .*exit code 3[^]*no such package/);
  });

  test('allowed_domains and services open what they name, and a refused host is reported', async () => {
    const [allowed, other, service] = [await hostServer(), await hostServer(), await hostServer()];
    const s = await scenario({
      files: settingsFile({ allowed_domains: [`127.0.0.1:${allowed.port}`], services: [service.port] }),
    });
    const run = await probe(s, () => ({
      plain: `viaProxy('GET', 'http://127.0.0.1:${allowed.port}/')`,
      tunnel: `viaProxy('CONNECT', '127.0.0.1:${allowed.port}')`,
      plainToOtherPort: `viaProxy('GET', 'http://127.0.0.1:${other.port}/')`,
      tunnelToOtherHost: `viaProxy('CONNECT', 'localhost:${allowed.port}')`,
      pastTheProxy: `connect(${allowed.port}, '127.0.0.1')`,
      service: `ask({ host: '127.0.0.1', port: ${service.port} })`,
    }));

    expect(run.seen).toEqual({
      plain: '200 hello',
      tunnel: '200 hello',
      plainToOtherPort: '403 127.0.0.1 is not in allowed_domains',
      tunnelToOtherHost: '403',
      pastTheProxy: 'ECONNREFUSED',
      service: '200 hello',
    });
    expect([allowed.connections, other.connections]).toEqual([2, 0]);
    for (const text of [run.model.results[0]?.text, run.comment])
      expect(text).toMatch(/refused network access to 127\.0\.0\.1, localhost.*allowed\\?_domains/);
  });

  test('a command that fails for want of network says so to the model and in the report', async () => {
    const { port } = await hostServer();
    const s = await scenario({ files: { 'get.cjs': `require('net').connect(${port}, '127.0.0.1');\n` } });
    const run = await s.run([atOnce(bash('node get.cjs'), bash('ls missing'), FIX), FINISH], {
      inputs: { allowed_commands: 'node get.cjs' },
    });

    expect(run.model.prompt).toContain('Commands have no network');
    for (const text of [run.model.results[0]?.text, run.comment, s.pull.body])
      expect(text).toMatch(/network of its own.*services.*allowed\\?_domains/);
    expect(run.model.results[1]?.text).not.toContain('network');
  });

  test('pass_env passes what it names, and visible_paths shows a folder read-only', async () => {
    const shown = temporaryFolder();
    const [file, covered] = [plant(shown, 'data'), plant(shown, 'private/key')];
    const s = await scenario({ files: settingsFile({ visible_paths: [shown], hidden_paths: [`${shown}/private`] }) });
    const awkward = `it's "$HOME" \\ \`id\`\nand a second line`;
    const { seen } = await probe(
      s,
      () => ({
        variables: `['NAMED', 'GIVEN', 'UNSET', 'OTHER'].map((name) => process.env[name])`,
        reads: `read(${literal(file)})`,
        writes: `write(${literal(file)})`,
        covered: `read(${literal(covered)})`,
      }),
      { inputs: { pass_env: 'NAMED\nGIVEN=a=b\nUNSET' }, env: { NAMED: awkward, OTHER: 'other' } },
    );

    expect(seen).toEqual({
      variables: [awkward, 'a=b', null, null],
      reads: 'planted',
      writes: 'EROFS',
      covered: 'ENOENT',
    });
  });

  test('pass_env refuses a secret of the run', async () => {
    const run = await (await scenario()).run([], { inputs: { pass_env: 'COPY' }, env: { COPY: MODEL_KEY } });

    expect(run.outputs.result).toBe('failed');
    expect(run.comment).toMatch(/COPY holds a secret of this run/);
  });

  test('hidden_paths hides in the home and the workspace, from commands and tools, and changes nothing', async () => {
    const hidden_paths = ['~/notes', '~/token.txt', 'fixtures/private', '**/*.pem'];
    const content = 'not for the model';
    const s = await scenario({ files: { ...settingsFile({ hidden_paths }), 'fixtures/private/data': content } });
    const probes = probeProgram({
      homeFolder: `read(process.env.HOME + '/notes/diary')`,
      homeFile: `read(process.env.HOME + '/token.txt')`,
      folder: `read('fixtures/private/data')`,
      file: `read('keys/my server.pem')`,
      overwrites: `write('keys/my server.pem')`,
      movesParent: `fs.renameSync('keys', 'moved')`,
    });
    const calls = [bash('node probe.cjs'), readFile('keys/my server.pem'), search('not for'), FIX];
    const run = await s.run([atOnce(...calls), FINISH], {
      inputs: { allowed_commands: 'node probe.cjs' },
      before: (job) => {
        for (const name of ['notes/diary', 'token.txt']) plant(job.home, name, content);
        writeInWorkspace(job, { 'keys/my server.pem': content, 'probe.cjs': probes });
      },
    });

    expect(seenIn(run.model.results[0]?.text)).toEqual({
      homeFolder: 'ENOENT',
      homeFile: '',
      folder: 'ENOENT',
      file: '',
      overwrites: 'EROFS',
      movesParent: 'EBUSY',
    });
    expect(run.model.results[1]?.isError).toBe(true);
    expect(JSON.stringify(run.model.requests)).not.toContain(content);
    expect(s.repository.changedPaths(s.pull.head)).toEqual([SOURCE_PATH]);
  });
});

describe('where no sandbox can be built', () => {
  const MACOS = `Object.defineProperty(process, 'platform', { value: 'darwin' });`;
  const LOCKED_DOWN = `const processes = require('child_process'), { spawn } = processes;
    processes.spawn = (program, ...rest) => [program, rest[0]].flat().includes('unshare')
      ? spawn('sh', ['-c', 'echo unshare: Operation not permitted >&2; exit 1']) : spawn(program, ...rest);
    require('module').syncBuiltinESMExports();`;
  const machine = (preload: string): Record<string, string> => ({
    NODE_OPTIONS: `--require ${literal(plant(temporaryFolder(), 'machine.cjs', preload))}`,
  });

  test.each([
    ['macOS', MACOS, /runs darwin/],
    ['a locked-down container', LOCKED_DOWN, /Operation not permitted|This machine runs/],
  ])('on %s the run fails before setup or any model call, and names the remedy', async (_, preload, why) => {
    const s = await scenario();
    const run = await s.run([FIX, FINISH], { env: machine(preload), inputs: { setup: 'touch ran' } });

    expect(run.outputs.result).toBe('failed');
    expect(run.model.requests).toEqual([]);
    expect(fs.existsSync(`${run.job.workspace}/ran`)).toBe(false);
    for (const text of [run.comment, run.log]) expect(text).toContain('sandbox: none');
    expect(run.comment).toMatch(why);
  });

  test('`sandbox: none` works with a scrubbed environment, and the report says that it was unsandboxed', async () => {
    const { port } = await hostServer();
    const s = await scenario();
    const run = await probe(
      s,
      () => ({
        hostPort: `connect(${port}, '127.0.0.1')`,
        variables: `Object.keys(process.env).filter((name) => /^(INPUT_|GITHUB_|ACTIONS_|ANTHROPIC_|DEPLOY)/.test(name))`,
        fix: `fs.writeFileSync('${SOURCE_PATH}', read('${SOURCE_PATH}').replace('floor', 'ceil'))`,
      }),
      { inputs: { sandbox: 'none' }, env: { ...machine(LOCKED_DOWN), DEPLOY_PASSWORD: 'deploy-password' } },
    );

    expect(run.seen).toEqual({ hostPort: 'connected', variables: ['GITHUB_WORKSPACE'], fix: null });
    expect(run.outputs).toMatchObject({ result: 'opened', verification: 'fail_then_pass' });
    for (const text of [run.comment, s.pull.body]) expect(text).toContain('**unsandboxed**');
  });
});
