import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { expect, test } from '@jest/globals';
import {
  atOnce,
  bash,
  closeLater,
  FINISH,
  FIX,
  MODEL_KEY,
  readFile,
  readInWorkspace,
  scenario,
  settingsFile,
  temporaryFolder,
  writeFile,
  writeInWorkspace,
  STRAY_TOKEN,
} from '../support/index.js';
import { hostServer, literal, plant, probe, probeProgram, seenIn } from '../support/probes.js';
import { describeWith, SANDBOX } from '../support/requires.js';

async function socketAt(address: string): Promise<string> {
  await once(closeLater(net.createServer((client) => client.destroy())).listen(address), 'listening');
  return literal(address);
}

describeWith([SANDBOX], 'the layers of the sandbox', () => {
  test("a command reaches none of the host's network, sockets, processes, privilege or environment", async () => {
    const shown = temporaryFolder();
    const s = await scenario({ files: settingsFile({ visible_paths: [shown] }) });
    const server = await hostServer();
    const marker = `bystander-${randomUUID()}`;
    const bystander = spawn(process.execPath, ['-e', 'process.stdin.resume()', marker], { env: {} });
    closeLater({ close: () => bystander.kill() });
    const everyProcess = (file: string): string =>
      `fs.readdirSync('/proc').filter(Number).map((pid) => { try { return read('/proc/' + pid + '/${file}'); } catch {} }).join()`;

    const { seen } = await probe(
      s,
      async (job) => ({
        hostPort: `connect(${server.port}, '127.0.0.1')`,
        interfaces: `Object.keys(require('os').networkInterfaces())`,
        ownLoopback: `new Promise((resolve) => net.createServer().listen(80, '127.0.0.1', resolve)).then(() => connect(80, '127.0.0.1'))`,
        abstractSocket: `connect(${await socketAt(`\0${marker}`)})`,
        socketInHome: `connect(${await socketAt(path.join(job.home, 'agent.sock'))})`,
        socketInShownFolder: `connect(${await socketAt(path.join(shown, 'daemon.sock'))})`,
        socketElsewhere: `connect(${await socketAt(path.join(temporaryFolder(), 'daemon.sock'))})`,
        seesBystander: `${everyProcess('cmdline')}.includes(${literal(marker)})`,
        signalsBystander: `process.kill(${bystander.pid}, 0)`,
        noNewPrivileges: `/NoNewPrivs:\\s(\\d)/.exec(read('/proc/self/status'))[1]`,
        // Root keeps bits 0, 1 and 3: chown, dac_override and fowner.
        furtherCapabilities: `['Eff', 'Prm', 'Bnd'].map((set) => String(BigInt('0x' + read('/proc/self/status').split('Cap' + set + ':')[1].trim().slice(0, 16)) & ~0b1011n))`,
        user: 'process.getuid()',
        unmounts: `succeeds('umount -n -l .git')`,
        variables: `Object.keys(process.env).filter((name) => /^(INPUT_|GITHUB_|ACTIONS_|ANTHROPIC_|RUNNER_TEMP|DEPLOY)/.test(name))`,
        inAnyEnvironment: `${everyProcess('environ')}.includes('deploy-' + 'password')`,
      }),
      { env: { DEPLOY_PASSWORD: 'deploy-password' } },
    );

    expect(seen).toEqual({
      hostPort: 'ECONNREFUSED',
      interfaces: ['lo'],
      ownLoopback: 'connected',
      abstractSocket: 'ECONNREFUSED',
      socketInHome: 'ECONNREFUSED',
      socketInShownFolder: 'ECONNREFUSED',
      socketElsewhere: 'ENOENT',
      seesBystander: false,
      signalsBystander: 'ESRCH',
      noNewPrivileges: '1',
      furtherCapabilities: ['0', '0', '0'],
      user: process.getuid?.(),
      unmounts: false,
      variables: ['GITHUB_WORKSPACE'],
      inAnyEnvironment: false,
    });
    expect(server.connections).toBe(0);
  });

  test('a command writes only to the workspace, a private /tmp and a throwaway home', async () => {
    const s = await scenario();
    const outside = plant(temporaryFolder(), 'notes.txt');
    const inTmp = `/tmp/patchbay-test-${randomUUID()}`;
    closeLater({ close: () => fs.rmSync(inTmp, { force: true }) });
    const run = await probe(s, (job) => ({
      // From the mount table, since a write that got through would change this machine.
      system: `['/', '/usr', '/sys'].map(access)`,
      systemFolders: `['/usr/bin', '/etc/passwd'].map((at) => { try { fs.accessSync(at, fs.constants.W_OK); return 'writable'; } catch { return 'closed'; } })`,
      // Only real root could change the kernel's settings there.
      kernelSettings: `process.getuid() === 0 ? access('/proc') : 'ro'`,
      outside: `read(${literal(outside)})`,
      readsHome: `read(${literal(plant(job.home, '.cache/tool/data'))})`,
      writesHome: `write(process.env.HOME + '/.cache/tool/data')`,
      addsToHome: `write(process.env.HOME + '/new')`,
      tmp: `write(${literal(inTmp)})`,
      workspace: `write('made.txt')`,
    }));

    expect(run.seen).toEqual({
      system: ['ro', 'ro', 'ro'],
      systemFolders: ['closed', 'closed'],
      kernelSettings: 'ro',
      outside: 'ENOENT',
      readsHome: 'planted',
      writesHome: 'written',
      addsToHome: 'written',
      tmp: 'written',
      workspace: 'written',
    });
    expect(fs.readFileSync(path.join(run.job.home, '.cache/tool/data'), 'utf8')).toBe('planted');
    expect([path.join(run.job.home, 'new'), inTmp].filter((file) => fs.existsSync(file))).toEqual([]);
    expect(s.repository.changedPaths(s.pull.head)).toEqual(['made.txt']);
  });

  test("credential files and the runner's folders are covered", async () => {
    const s = await scenario();
    const env: Record<string, string> = {};
    const { seen } = await probe(
      s,
      (job) => {
        env.KUBECONFIG = plant(job.home, 'clusters/production');
        const files = {
          ssh: plant(job.home, '.ssh/id_ed25519'),
          config: plant(job.home, '.config/some-tool/login'),
          npm: plant(job.home, '.npmrc'),
          cargo: plant(job.home, '.cargo/credentials.toml'),
          namedByVariable: env.KUBECONFIG,
          runner: plant(job.home, '.credentials'),
          runnerTemp: plant(job.temp, 'step.sh'),
          otherRepository: plant(job.home, 'work/other/other/file'),
          inWorkspace: plant(job.workspace, 'gha-creds-1.json'),
        };
        return {
          ...Object.fromEntries(Object.entries(files).map(([name, file]) => [name, `read(${literal(file)})`])),
          underStandIn: `fs.rmSync(${literal(files.npm)}), read(${literal(files.npm)})`,
        };
      },
      { env },
    );

    expect(seen).toEqual({
      ssh: 'ENOENT',
      config: 'ENOENT',
      runnerTemp: 'ENOENT',
      otherRepository: 'ENOENT',
      underStandIn: 'ENOENT',
      npm: '',
      cargo: '',
      namedByVariable: '',
      runner: '',
      inWorkspace: '',
    });
  });

  test('RUNNER_TEMP is covered wherever it is', async () => {
    const env: Record<string, string> = {};
    const { seen } = await probe(
      await scenario(),
      (job) => {
        env.RUNNER_TEMP = path.join(job.home, 'scratch');
        return { script: `read(${literal(plant(env.RUNNER_TEMP, 'step.sh'))})` };
      },
      { env },
    );
    expect(seen).toEqual({ script: 'ENOENT' });
  });

  test('.git is a throwaway copy that works, and no checkout shows its stored credential', async () => {
    const s = await scenario();
    const stored = '[http]\n\textraheader = stored-credential\n';
    const run = await probe(
      s,
      (job) => {
        plant(job.workspace, '.git/modules/library/config', stored);
        job.git('init', 'tools');
        plant(job.workspace, 'tools/.git/config', stored);
        return {
          head: `sh('git rev-parse HEAD')`,
          history: `sh('git log -1 --format=%s')`,
          ownCredential: `read('.git/config').includes('extraheader')`,
          submodule: `read('.git/modules/library/config')`,
          nested: `read('tools/.git/config')`,
          writesConfig: `write('.git/config')`,
          addsFile: `write('.git/added')`,
          movesGit: `fs.renameSync('.git', 'moved')`,
          objects: `write(read('.git/objects/info/alternates').split('\\n')[0] + '/added')`,
        };
      },
      { checkout: { credentials: 'config' } },
    );

    expect(run.seen).toEqual({
      head: run.job.startSha,
      history: 'Change 2',
      ownCredential: false,
      submodule: 'ENOENT',
      nested: '[http]\n',
      writesConfig: 'written',
      addsFile: 'written',
      movesGit: 'EBUSY',
      objects: 'EROFS',
    });
    expect(fs.existsSync(path.join(run.job.workspace, '.git/added'))).toBe(false);
    expect(run.job.git('config', 'remote.origin.url')).not.toBe('');
  });

  test('nothing that a command starts outlives it, and a check is confined like a command', async () => {
    const server = await hostServer();
    const marker = `daemon-${randomUUID()}`;
    const s = await scenario({
      files: {
        'start.cjs': probeProgram({
          daemon: `require('child_process').spawn(process.execPath, ['-e', 'setTimeout(() => {}, 60000)', ${literal(marker)}], { detached: true, stdio: 'ignore' }).pid > 0`,
        }),
        'look.cjs': probeProgram({ hostPort: `connect(${server.port}, '127.0.0.1')` }),
      },
    });
    const commandLine = (pid: string): string => {
      try {
        return fs.readFileSync(`/proc/${pid}/cmdline`, 'utf8');
      } catch {
        return '';
      }
    };
    let survivors: string[] | undefined;
    const run = await s.run(
      [
        atOnce(bash('node start.cjs'), FIX),
        () => {
          survivors = fs.readdirSync('/proc').filter((pid) => commandLine(pid).includes(marker));
          return FINISH;
        },
      ],
      { inputs: { allowed_commands: 'node start.cjs', verify: 'node look.cjs' } },
    );

    expect(seenIn(run.model.results[0]?.text)).toEqual({ daemon: true });
    expect(survivors).toEqual([]);
    expect(seenIn(run.log.slice(run.log.lastIndexOf('PROBES')))).toEqual({ hostPort: 'ECONNREFUSED' });
  });

  test('the allowlist, path confinement and redaction hold in front of the sandbox', async () => {
    const outside = plant(temporaryFolder(), 'notes.txt');
    const s = await scenario({
      files: {
        link: { mode: '120000', content: outside },
        dangling: { mode: '120000', content: `${outside}.new` },
      },
    });
    const refusals: [ReturnType<typeof bash>, RegExp][] = [
      [bash('touch made'), /Nothing was run/],
      [bash('ls && touch made'), /Nothing was run/],
      [bash('cat $(touch made)'), /substitution/i],
      [readFile(outside), /outside the repository/],
      [readFile('link'), /outside the repository/],
      [writeFile('dangling', 'text'), /outside the repository/],
      [writeFile('../beside', 'text'), /outside the repository/],
      [readFile('.git/config'), /inside \.git/],
      [writeFile('.github/workflows/ci.yml', 'text'), /is protected/],
    ];
    const run = await s.run(
      [atOnce(readFile('left.txt'), bash('cat left.txt'), ...refusals.map(([call]) => call)), FINISH],
      {
        inputs: { redact: 'named-by-the-workflow' },
        secrets: [STRAY_TOKEN, 'named-by-the-workflow', btoa(MODEL_KEY)],
        before: (job) =>
          writeInWorkspace(job, {
            'left.txt': `a ${MODEL_KEY}\nb ${STRAY_TOKEN}\nc named-by-the-workflow\nd ${btoa(MODEL_KEY)}\n`,
          }),
      },
    );

    const [read, printed, ...refused] = run.model.results;
    for (const result of [read, printed]) expect(result?.text.match(/[a-d] \[REDACTED\]/g)).toHaveLength(4);
    expect(refused).toMatchObject(refusals.map(([, why]) => ({ isError: true, text: expect.stringMatching(why) })));
    expect(readInWorkspace(run.job, 'made')).toBeUndefined();
    expect(fs.readdirSync(path.dirname(outside))).toEqual(['notes.txt']);
    expect(run.outputs.result).toBe('answered');
  });
});
