// A real Gitea on loopback and SQLite: a forge that nobody here wrote.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { listen } from '../../src/demo/http.js';
import { program } from './requires.js';

export const GITEA = program('gitea');
const ACCOUNTS = ['maintainer', 'stranger', 'patchbay'] as const;
export type Account = (typeof ACCOUNTS)[number];

export interface Gitea {
  url: string;
  tokens: Record<Account, string>;
  /** A request such as `POST /orgs`. */
  api<Data>(as: Account, route: string, body?: object): Promise<Data>;
  stop(): Promise<void>;
}

const configuration = (folder: string, url: string): string => `WORK_PATH = ${folder}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${new URL(url).port}
ROOT_URL = ${url}/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
[webhook]
ALLOWED_HOST_LIST = loopback
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Error
`;

export async function startGitea(): Promise<Gitea> {
  const spare = await listen(() => Promise.resolve({ status: 404 }));
  const { url } = spare;
  spare.close();
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'patchbay-gitea-'));
  const config = path.join(folder, 'app.ini');
  fs.writeFileSync(config, configuration(folder, url));
  // Gitea refuses to run as root.
  const nobody = process.getuid?.() === 0 ? { uid: 65_534, gid: 65_534 } : undefined;
  if (nobody) for (const file of [folder, config]) fs.chownSync(file, nobody.uid, nobody.gid);
  const options = {
    ...nobody,
    cwd: folder,
    env: { HOME: folder, USER: 'gitea', PATH: '/usr/local/bin:/usr/bin:/bin' },
  };
  const admin = (...args: string[]): string => execFileSync(GITEA.path, ['-c', config, ...args], options).toString();

  admin('migrate');
  const tokenFor = (name: Account): string => {
    const account = ['--username', name, '--email', `${name}@example.com`, '--random-password'];
    const printed = admin('admin', 'user', 'create', ...account, '--must-change-password=false', '--access-token');
    return /\b[\da-f]{40}\b/.exec(printed)?.[0] ?? '';
  };
  const tokens = Object.fromEntries(ACCOUNTS.map((name) => [name, tokenFor(name)])) as Gitea['tokens'];

  const server = spawn(GITEA.path, ['-c', config, 'web'], { ...options, stdio: ['ignore', 'ignore', 'inherit'] });
  const closed = once(server, 'close');
  const isUp = (): Promise<boolean> =>
    fetch(`${url}/api/healthz`).then(
      ({ ok }) => ok,
      () => false,
    );
  while (!(await isUp())) {
    if (server.exitCode !== null) throw new Error('Gitea did not start.');
    await sleep(100);
  }
  return {
    url,
    tokens,
    async api<Data>(as: Account, route: string, body?: object): Promise<Data> {
      const [method, target] = route.split(' ');
      const headers = { authorization: `token ${tokens[as]}`, 'content-type': 'application/json' };
      const response = await fetch(`${url}/api/v1${target}`, { method, headers, body: body && JSON.stringify(body) });
      const text = await response.text();
      if (!response.ok) throw new Error(`${route}: ${response.status} ${text}`);
      return JSON.parse(text || 'null') as Data;
    },
    async stop() {
      server.kill('SIGKILL');
      await closed;
      fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}
