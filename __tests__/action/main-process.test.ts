import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { describe, expect, test } from '@jest/globals';
import { endProcess, identityOf } from '../../src/action/main-process.js';
import { closeLater } from '../support/scenario.js';

const FOREVER = 'setInterval(() => {}, 1000);';

/** `script` prints once that it is ready. */
async function start(script: string): Promise<{ child: ChildProcess; identity: string; printed: string }> {
  const child = spawn(process.execPath, ['-e', script + FOREVER], { stdio: ['ignore', 'pipe', 'inherit'] });
  closeLater({ close: () => void child.kill('SIGKILL') });
  const printed = String(await once(child.stdout, 'data'));
  return { child, identity: identityOf(child.pid ?? 0) ?? '', printed };
}

(process.platform === 'linux' ? describe : describe.skip)('a main step that outlives its step', () => {
  test('may end by itself', async () => {
    const { child, identity } = await start("process.on('SIGTERM', () => process.exit(7)); console.log('ready');");
    const exit = once(child, 'exit');
    await endProcess(identity, 60_000);
    expect(await exit).toEqual([7, null]);
  });

  test('is killed with its children if it does not', async () => {
    const { child, identity, printed } = await start(`process.on('SIGTERM', () => {});
      const args = ['-e', 'setTimeout(() => {}, 60000)'];
      console.log(String(require('child_process').spawn(process.execPath, args, { stdio: 'inherit' }).pid));`);
    // The grandchild holds the pipe open for as long as it lives.
    const closed = once(child, 'close');
    await endProcess(identity, 100);
    expect(identityOf(child.pid ?? 0)).toBeUndefined();
    expect(await closed).toEqual([null, 'SIGKILL']);
    expect(Number(printed)).toBeGreaterThan(0);
  }, 30_000);

  test('is not mistaken for a later process with its pid', async () => {
    const { child, identity } = await start("console.log('ready');");
    for (const other of [`${child.pid}:1`, '']) await endProcess(other, 100);
    expect(identityOf(child.pid ?? 0)).toBe(identity);
  });
});
