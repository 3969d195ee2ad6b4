import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import leftRunningSource from './injected/left-running.sh';
import { shellScript } from './shell-script.js';

function parentOf(pid: string): number | undefined {
  try {
    const stat = fs.readFileSync(`/proc/${pid}/stat`, 'latin1');
    return Number(stat.slice(stat.lastIndexOf(')') + 2).split(' ')[1]);
  } catch {
    return undefined;
  }
}

function descendantsOf(root: number): number[] {
  if (process.platform !== 'linux') return [];
  const processes = fs.readdirSync('/proc').filter((name) => /^\d+$/.test(name));
  const parents = processes.map((pid) => ({ pid: Number(pid), parent: parentOf(pid) }));
  const tree = [root];
  for (const member of tree) tree.push(...parents.filter(({ parent }) => parent === member).map(({ pid }) => pid));
  return tree.slice(1);
}

function kill(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL');
  } catch {
    // It has ended already, or it is the sandbox's root wrapper, which ends with its child.
  }
}

export const LEFT_RUNNING = '[What this command left running was ended.]';

/** For a command with a process namespace of its own, which otherwise holds only its first process and this shell. */
export function watchingForLeftRunning(argv: readonly string[]): string[] {
  const script = shellScript(leftRunningSource, { patchbay_notice: LEFT_RUNNING });
  return ['/bin/sh', '-c', script, 'patchbay', ...argv];
}

export function hasGroup(leader: number): boolean {
  try {
    return process.platform !== 'win32' && process.kill(-leader, 0);
  } catch {
    return false;
  }
}

export function killGroup(leader: number): void {
  if (process.platform !== 'win32') kill(-leader);
}

/** Also reaches children that have left the process group. */
export function killTree(pid: number): void {
  if (process.platform === 'win32') spawnSync('taskkill', ['/pid', String(pid), '/T', '/F']);
  descendantsOf(pid).forEach(kill);
  killGroup(pid);
}
