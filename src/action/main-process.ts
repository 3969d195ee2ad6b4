// In a container job a cancellation reaches only the `docker exec` client, so the main step can outlive its step.
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { killTree } from '../sandbox/process-tree.js';
import { UserError } from '../text/errors.js';

/** The name under which the main step tells the post step which process it is. */
export const PROCESS_STATE = 'process';

/** As long as the runner gives a cancelled step. */
const GRACE_MS = 10_000;
const KILL_MS = 10_000;
const POLL_MS = 50;

/**
 * A pid is used again, but not with the same start time. Nothing for a process that has ended, and nothing without
 * /proc, where there are no container jobs either.
 */
export function identityOf(pid: number): string | undefined {
  try {
    const stat = fs.readFileSync(`/proc/${pid}/stat`, 'latin1');
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    const [state, startTime] = [fields[0], fields[19]];
    // A container's first process may never collect its orphans.
    return state === 'Z' || state === 'X' ? undefined : `${pid}:${startTime}`;
  } catch {
    return undefined;
  }
}

/** Cancels the process, so that it can publish its own work, and then kills it. Returns only once it has ended. */
export async function endProcess(identity: string, graceMs = GRACE_MS): Promise<void> {
  const pid = Number.parseInt(identity, 10);
  const isAlive = (): boolean => identityOf(pid) === identity;
  const signal = (name: NodeJS.Signals): boolean => {
    try {
      return isAlive() && process.kill(pid, name);
    } catch {
      return false;
    }
  };
  const endsWithin = async (ms: number): Promise<boolean> => {
    for (let waited = 0; waited < ms && isAlive(); waited += POLL_MS) await sleep(POLL_MS);
    return !isAlive();
  };

  signal('SIGTERM');
  if (await endsWithin(graceMs)) return;
  // Stopped first, so that it starts no new push while its children are killed.
  if (signal('SIGSTOP')) killTree(pid);
  signal('SIGKILL');
  if (await endsWithin(KILL_MS)) return;
  throw new UserError(`The main step (process ${pid}) could not be ended, so its work and its comment are left to it.`);
}
