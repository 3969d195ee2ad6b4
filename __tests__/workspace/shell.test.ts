import path from 'node:path';
import { expect, test } from '@jest/globals';
import { inspectCheckout } from '../../src/git/checkout.js';
import { Store } from '../../src/git/store.js';
import { Launcher, NO_SANDBOX } from '../../src/sandbox/launcher.js';
import { CommandRunner } from '../../src/workspace/command-runner.js';
import { Shell } from '../../src/workspace/shell.js';
import { UnreadablePaths } from '../../src/workspace/unreadable-paths.js';
import { Worktree } from '../../src/workspace/worktree.js';
import { committed, PLAIN_ENV } from '../support/plain-git.js';
import { scratchFolders } from '../support/scratch.js';

const folderWith = scratchFolders();
const limits = { timeoutMs: 60_000 };

test('a piped check keeps its exit code, stops the clock, and names what was dropped', async () => {
  const script = 'echo 1 > stamp; echo 1 > out.txt; echo first; echo last; exit 3\n';
  const root = committed(folderWith({ 'ci.sh': script, stamp: '0' }));
  const checkout = await inspectCheckout(root, PLAIN_ENV);
  const worktree = new Worktree(new Store(path.join(folderWith(), 'store'), PLAIN_ENV, checkout), checkout);
  await worktree.borrow(checkout.head);
  const launcher = new Launcher(
    NO_SANDBOX,
    { always: { PATH: PLAIN_ENV.PATH ?? '', HOME: folderWith() } },
    folderWith(),
  );
  const options = { root, directory: '.', limits, hidden: () => Promise.resolve([]), explain: () => undefined };
  let pauses = 0;
  const shell = new Shell(new CommandRunner(launcher, options), UnreadablePaths.none(root), worktree, {
    checks: ['sh ci.sh'],
    detectedChecks: [],
    gitEnv: {},
    untimed(run) {
      pauses++;
      return run();
    },
  });

  const { exitCode, output } = await shell.runLine('ls >/dev/null && sh ci.sh 2>&1 | tail -1', limits);
  expect([exitCode, pauses, await worktree.snapshot()]).toEqual([3, 1, worktree.baseline]);
  expect(output).toMatch(/^last\n\[Left out .*: out\.txt\. Put back .*: stamp\./);
});
