// Looks at the sandbox from inside. A probe is a JavaScript expression that one of the model's commands evaluates.
// Each is aimed at a file, process or server of the test's own, so that a broken sandbox harms nothing.
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import type { Job } from '../../src/demo/runner/job.js';
import { FINISH } from './project.js';
import { closeLater, type Run, type RunOptions, type Scenario } from './scenario.js';
import { bash } from './turns.js';
import { writeInWorkspace } from './workspace.js';

/** What a probe may call, beside `fs` and `process`. */
const PRELUDE = `const fs = require('fs'), net = require('net'), http = require('http');
const read = (file) => fs.readFileSync(file, 'utf8');
const write = (file) => (fs.writeFileSync(file, 'changed'), 'written');
const sh = (script) => require('child_process').execSync(script, { encoding: 'utf8', stdio: 'pipe' }).trim();
const succeeds = (script) => { try { return sh(script), true; } catch { return false; } };
const access = (at) => read('/proc/self/mounts').split('\\n').map((line) => line.split(' '))
  .findLast((fields) => fields[1] === at)[3].slice(0, 2);
const connect = (...to) => new Promise((resolve, reject) => net.connect(...to, () => resolve('connected')).on('error', reject));
const body = async (stream) => (await stream.toArray()).join('');
const ask = (options) => new Promise((resolve, reject) => http.request({ agent: false, ...options })
  .on('response', async (answer) => resolve(answer.statusCode + ' ' + await body(answer)))
  .on('connect', async (answer, socket) => {
    if (answer.statusCode !== 200) return resolve(String(answer.statusCode));
    socket.write('GET / HTTP/1.0\\r\\n\\r\\n');
    resolve('200 ' + (await body(socket)).split('\\r\\n\\r\\n')[1]);
  }).on('error', reject).end());
const viaProxy = (method, path) => ask({ host: '127.0.0.1', port: new URL(process.env.HTTP_PROXY).port, method, path });
`;

export type Probes = Record<string, string>;

/** A program that prints each probe's value, or the code of its error. */
export function probeProgram(probes: Probes): string {
  return `${PRELUDE}(async () => {
  const seen = {};
  for (const [name, probe] of Object.entries(${JSON.stringify(probes)})) {
    try { seen[name] = (await eval(probe)) ?? null; } catch (error) { seen[name] = error.code ?? error.message; }
  }
  fs.writeSync(1, 'PROBES ' + JSON.stringify(seen) + '\\n');
  process.exit();
})();\n`;
}

export function seenIn(output: string | undefined): Record<string, unknown> {
  const json = /^PROBES (.*)$/m.exec(output ?? '')?.[1];
  if (!json) throw new Error(`The probes did not run:\n${output}`);
  return JSON.parse(json) as Record<string, unknown>;
}

/** A run whose one command evaluates the probes. `prepare` is an earlier step of the job, and returns them. */
export async function probe(
  s: Scenario,
  prepare: (job: Job) => Probes | Promise<Probes>,
  options: RunOptions = {},
): Promise<Run & { seen: Record<string, unknown> }> {
  const run = await s.run([bash('node probe.cjs'), FINISH], {
    ...options,
    inputs: { allowed_commands: 'node probe.cjs', ...options.inputs },
    before: async (job) => writeInWorkspace(job, { 'probe.cjs': probeProgram(await prepare(job)) }),
  });
  return { ...run, seen: seenIn(run.model.results[0]?.text ?? run.log) };
}

/** A value as JavaScript source. */
export const literal = (value: unknown): string => JSON.stringify(value);

/** Writes a file with its folders, and returns its path. */
export function plant(folder: string, name: string, content = 'planted'): string {
  const file = path.join(folder, name);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, content);
  return file;
}

/** A server on the host's loopback that answers `hello`, and counts its connections. */
export async function hostServer(): Promise<{ port: number; readonly connections: number }> {
  const server = closeLater(http.createServer((_, response) => response.end('hello')));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const state = { port: (server.address() as AddressInfo).port, connections: 0 };
  server.on('connection', () => state.connections++);
  return state;
}
