import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from '@jest/globals';
import { type Launch, Launcher, NO_SANDBOX } from '../../src/sandbox/launcher.js';
import { Sandbox } from '../../src/sandbox/linux/sandbox.js';
import { plant } from '../support/probes.js';
import { describeWith, SANDBOX } from '../support/requires.js';
import { temporaryFolder } from '../support/scenario.js';

interface Opened {
  sandbox: Sandbox;
  workspace: string;
  alsoAt: string;
  run: (script: string, more?: Partial<Launch>) => Promise<string>;
}

/** The names hold what a mount table, an overlay's options or a shell would take for syntax. */
async function inSandbox(use: (opened: Opened) => Promise<void>, { onBase = false } = {}): Promise<void> {
  const home = path.join(temporaryFolder(), "a home, with:odd #'\\names");
  const workspace = path.dirname(plant(home, 'work\tspace/file'));
  const env = { HOME: home, PATH: '/usr/bin:/bin' };
  const alsoAt = path.dirname(plant(home, 'original/.env'));
  const paths = { env, workspace, alsoAt, visible: [], hidden: [], binds: [] };
  const base = onBase ? await Sandbox.open(paths, { isBase: true }) : undefined;
  const sandbox = await Sandbox.open(paths, { layer: 'new', beneath: base?.layers });
  const launcher = new Launcher(sandbox, { always: env }, temporaryFolder());
  const run: Opened['run'] = async (script, more) =>
    (await launcher.run({ argv: ['sh', '-c', script], cwd: workspace, ...more }, { timeoutMs: 60_000 })).output;
  await use({ sandbox, workspace, alsoAt, run }).finally(() => launcher.close().then(() => base?.close()));
}

test('a command that falls silent times out, however much of its time is left', async () => {
  const launcher = new Launcher(NO_SANDBOX, { always: { PATH: '/usr/bin:/bin' } }, temporaryFolder());
  const argv = ['sh', '-c', 'for n in 1 2 3 4 5 6 7 8; do echo $n; sleep 0.5; done; sleep 600'];

  const result = await launcher.run({ argv, cwd: '/' }, { timeoutMs: 600_000, silenceMs: 3000 });

  expect(result).toMatchObject({ timedOut: true, output: expect.stringContaining('8') });
});

describeWith([SANDBOX], 'Sandbox', () => {
  test('the home layer and /tmp last from one command to the next', () =>
    inSandbox(async ({ run }) => {
      await run('echo one > "$HOME/kept"; echo two > /tmp/kept');
      expect(await run('cat "$HOME/kept" /tmp/kept file')).toBe('one\ntwo\nplanted');
    }));

  test('a read-only workspace and a hidden file hold for one command only', () =>
    inSandbox(async ({ run, workspace }) => {
      expect(await run('echo text > file', { readOnlyWorkspace: true })).toMatch(/read-only/i);
      expect(await run('cat file', { hidden: [path.join(workspace, 'file')] })).toBe('');
      expect(await run('echo ! >> file; cat file')).toBe('planted!\n');
    }));

  test('a read-only workspace is read-only around a hidden file too', () =>
    inSandbox(async ({ run, workspace }) => {
      const hidden = [plant(workspace, 'config/key')];
      expect(await run('echo text > config/new', { hidden, readOnlyWorkspace: true })).toMatch(/read-only/i);
    }));

  test("the workspace's second place shows no more than the first, and nothing of the host's", () =>
    inSandbox(async ({ run, workspace, alsoAt }) => {
      const more = { cwd: alsoAt, hidden: [plant(workspace, 'config/key')] };
      expect(await run('ls -A; cat config/key file', more)).toBe('config\nfile\nplanted');
      expect(await run('echo text > file', { ...more, readOnlyWorkspace: true })).toMatch(/read-only/i);
    }));

  test('a sandbox that builds on another shows the workspace in its second place too', () =>
    inSandbox(async ({ run, alsoAt }) => expect(await run('cat file', { cwd: alsoAt })).toBe('planted'), {
      onBase: true,
    }));

  test('neither the command nor its variables reach the privileged programs', () =>
    inSandbox(async ({ sandbox, workspace, run }) => {
      const env = { VALUE: "it's\n$(marker)" };
      const { argv, env: outer } = sandbox.wrap({ argv: ['marker'], cwd: workspace, env });
      expect(JSON.stringify([argv, outer])).not.toContain('marker');
      expect(await run('printf %s "$VALUE"', { env })).toBe(env.VALUE);
    }));

  test('once closed it leaves nothing behind, and starts no command', () =>
    inSandbox(async ({ sandbox, run }) => {
      await sandbox.close();
      expect(fs.existsSync(path.join(sandbox.sharedFile('').outside, '..'))).toBe(false);
      await expect(run('true')).rejects.toThrow('The sandbox has ended.');
    }));

  test('a mount that fails is no sandbox, rather than a weaker one', async () => {
    const workspace = temporaryFolder();
    const binds = [{ source: path.join(workspace, 'missing'), at: '/missing' }];
    await expect(Sandbox.open({ env: {}, workspace, visible: [], hidden: [], binds })).rejects.toThrow('sandbox: none');
  });
});
