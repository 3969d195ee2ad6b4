import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeLater } from './scenario.js';
import { fixture } from './tools.js';

/** The real `server-everything` over HTTP, for one session. Returns its address. */
export async function startRemoteServer(token: string): Promise<string> {
  const child = spawn(process.execPath, [fixture('everything-http.mjs'), token], {
    env: {},
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  closeLater({ close: () => void child.kill('SIGKILL') });
  return String(await once(child.stdout, 'data'));
}
