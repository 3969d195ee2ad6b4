// Runs a workflow file, as it is, under the real `act` runner: on this machine, without Docker or a network.
//
//   describeWith(ACT, 'examples/agent.yml', () => test('...', async () => {
//     const run = await runWorkflow(await scenario(), example('agent.yml'), [FIX, FINISH]);
//
// act ignores `permissions` and `concurrency`, so a test of those has to read the workflow.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { parse } from 'yaml';
import type { WorkflowEvent } from '../../src/demo/github/resources.js';
import { WRITE_TOKEN } from '../../src/demo/github/server.js';
import { isolatedEnvironment } from '../../src/demo/host.js';
import type { Script } from '../../src/demo/model/script.js';
import { MODEL_KEY, startModel } from '../../src/demo/model/server.js';
import { type Conversation, conversationOf } from './conversation.js';
import { program, TOOLS } from './requires.js';
import { closeLater, DIST, MANIFEST, type Scenario } from './scenario.js';

const act = program('act');
const node24 = { ...program('node', [path.join(TOOLS, 'node24', 'bin')]), name: 'Node.js 24' };
/** What `runWorkflow` needs, for `describeWith`. */
export const ACT = [act, node24];

const PATCHBAY = 'OWNER/patchbay';
const STAND_INS = Object.fromEntries(
  fs
    .readdirSync(path.join(import.meta.dirname, 'actions'))
    .map((name) => [`actions/${name}`, path.join(import.meta.dirname, 'actions', name)]),
);
const TIMEOUT_MS = 100_000;

export interface WorkflowOptions {
  /** A new `/agent fix` comment on the scenario's issue, unless given. */
  event?: WorkflowEvent;
  /** Beside `ANTHROPIC_API_KEY` and a `GITHUB_TOKEN` that may write. */
  secrets?: Record<string, string>;
  vars?: Record<string, string>;
  env?: Record<string, string>;
  /** More stand-ins, beside those in `actions/`: the folder with the action.yml, by `owner/name`. */
  actions?: Record<string, string>;
}

export interface WorkflowJob {
  id: string;
  matrix: Record<string, unknown>;
  result?: string;
  /** Of all its steps together. */
  outputs: Record<string, string>;
  summary: string;
}

export interface WorkflowRun {
  /** Those that started, in that order. */
  jobs: WorkflowJob[];
  log: string;
  model: Conversation;
  /** Each start of the built action, such as `{ entry: 'post.js', node: 'v24.16.0' }`. */
  starts: { entry: string; node: string }[];
  /** Holds a folder for each uploaded artifact. */
  artifacts: string;
}

/** One line of `act --json`. */
interface LogEntry {
  msg: string;
  job?: string;
  jobID?: string;
  jobResult?: string;
  matrix?: Record<string, unknown>;
  step?: string;
  command?: string;
  name?: string;
  arg?: string;
  content?: string;
}

interface Workflow {
  jobs: Record<string, { steps?: { uses?: string }[] }>;
}

export function example(name: string): string {
  return path.join(path.dirname(MANIFEST), 'examples', name);
}

/** A job that fails is a result. It throws if act or a stand-in went wrong, or the action gave no `result`. */
export async function runWorkflow(
  { forge, github, events, root }: Scenario,
  workflow: string,
  script: Script,
  { event = events.comment(), ...options }: WorkflowOptions = {},
): Promise<WorkflowRun> {
  const home = fs.mkdtempSync(path.join(root, 'act-'));
  const [artifacts, eventFile] = [path.join(home, 'artifacts'), path.join(home, 'event.json')];
  fs.mkdirSync(artifacts);
  fs.writeFileSync(eventFile, JSON.stringify(event.payload));
  const model = closeLater(await startModel(script));
  const probe = startProbe(home);

  const ref = event.ref ?? `refs/heads/${forge.repository.defaultBranch}`;
  const env = {
    ANTHROPIC_BASE_URL: model.url,
    GITHUB_SERVER_URL: forge.serverUrl,
    GITHUB_API_URL: `${forge.serverUrl}/api/v3`,
    GITHUB_GRAPHQL_URL: `${forge.serverUrl}/api/graphql`,
    GITHUB_REPOSITORY: forge.fullName,
    GITHUB_RUN_ID: String(forge.nextId()),
    GITHUB_REF: ref,
    // act's name for GITHUB_SHA.
    SHA_REF: forge.repository.sha(ref) ?? '',
    NODE_OPTIONS: probe.nodeOptions,
    STAND_IN_ARTIFACTS: artifacts,
    ...options.env,
  };
  const actions = { ...STAND_INS, [PATCHBAY]: release(home), ...options.actions };
  const entries = await runAct(home, [
    event.name,
    ...['--workflows', workflow, '--eventpath', eventFile, '--actor', event.actor],
    ...repeated('--env', env),
    ...repeated('--secret', { GITHUB_TOKEN: WRITE_TOKEN, ANTHROPIC_API_KEY: MODEL_KEY, ...options.secrets }),
    ...repeated('--var', options.vars ?? {}),
    ...repeated('--local-repository', foldersFor(workflow, actions)),
  ]);

  const log = logOf(entries);
  const faults = [...github.crashes, ...github.unserved, ...model.crashes, ...model.rejections];
  if (faults.length > 0) throw new Error(`The stand-ins could not serve:\n${faults.join('\n')}\n\n${log}`);
  const [jobs, starts] = [jobsOf(entries), probe.read()];
  if (starts.length > 0 && !jobs.some(({ outputs }) => outputs.result)) throw new Error(`The action crashed:\n${log}`);
  return { jobs, log, model: conversationOf(model.exchanges), starts, artifacts };
}

/** Only what a user's runner has: with no node_modules above it, a dependency left out of the bundle shows. */
function release(home: string): string {
  const folder = path.join(home, 'release');
  fs.cpSync(DIST, path.join(folder, 'dist'), { recursive: true });
  fs.copyFileSync(MANIFEST, path.join(folder, 'action.yml'));
  return folder;
}

/** By `uses:` value. An action with no stand-in is an error here, because act would try to download it. */
function foldersFor(workflow: string, actions: Record<string, string>): Record<string, string> {
  const { jobs } = parse(fs.readFileSync(workflow, 'utf8')) as Workflow;
  const used = Object.values(jobs).flatMap(({ steps = [] }) => steps.flatMap(({ uses }) => uses ?? []));
  return Object.fromEntries(
    used.map((uses) => {
      const folder = actions[uses.replace(/@.*/, '')];
      if (!folder) throw new Error(`There is no stand-in for ${uses}. Give one in the \`actions\` option.`);
      return [uses, folder];
    }),
  );
}

/** Without Docker, act starts whichever `node` it finds, whatever action.yml asks for. So the process itself is asked. */
function startProbe(home: string): { nodeOptions: string; read(): WorkflowRun['starts'] } {
  const [preload, record] = [path.join(home, 'probe.cjs'), path.join(home, 'starts.jsonl')];
  fs.writeFileSync(record, '');
  fs.writeFileSync(
    preload,
    `const entry = /patchbay@[^/]+\\/dist\\/(.+)/.exec(process.argv[1] ?? '')?.[1];
    const line = JSON.stringify({ entry, node: process.version }) + '\\n';
    if (entry) require('node:fs').appendFileSync(${JSON.stringify(record)}, line);`,
  );
  return {
    nodeOptions: `--require ${JSON.stringify(preload)}`,
    read: () => lines(fs.readFileSync(record, 'utf8')).map((line) => JSON.parse(line)),
  };
}

async function runAct(home: string, args: string[]): Promise<LogEntry[]> {
  const env = isolatedEnvironment(process.env, home);
  const local = ['--platform', 'ubuntu-latest=-self-hosted', '--container-daemon-socket', '-', '--no-cache-server'];
  const child = spawn(act.path, [...args, ...local, '--action-offline-mode', '--no-skip-checkout', '--json'], {
    cwd: home,
    env: { ...env, PATH: [path.dirname(node24.path), env.PATH].join(path.delimiter), ACT_DISABLE_VERSION_CHECK: '1' },
    stdio: ['ignore', 'pipe', 'pipe'],
    timeout: TIMEOUT_MS,
  });
  const [output, errors] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  const entries = lines(output).map((line): LogEntry => (line.startsWith('{') ? JSON.parse(line) : { msg: line }));

  // A workflow that act rejects starts no job either, and must not pass for one whose `if` was false.
  if (child.killed || (child.exitCode !== 0 && !entries.some(({ jobResult }) => jobResult === 'failure'))) {
    throw new Error(`act ${child.killed ? 'timed out' : 'failed'}:\n${errors}\n${logOf(entries)}`);
  }
  return entries;
}

function jobsOf(entries: LogEntry[]): WorkflowJob[] {
  // By name, which differs between the jobs of a matrix.
  const jobs = new Map<string, WorkflowJob>();
  for (const { job: key, jobID: id, matrix = {}, step, jobResult, command, name, arg, content } of entries) {
    if (!key || !id) continue;
    if (step && !jobs.has(key)) jobs.set(key, { id, matrix, outputs: {}, summary: '' });
    const job = jobs.get(key);
    if (!job) continue;
    if (command === 'set-output' && name) job.outputs[name] = arg ?? '';
    if (command === 'summary') job.summary += content;
    job.result = jobResult ?? job.result;
  }
  return [...jobs.values()];
}

function logOf(entries: LogEntry[]): string {
  return entries.map(({ msg }) => msg.trimEnd()).join('\n');
}

function repeated(flag: string, values: Record<string, string>): string[] {
  return Object.entries(values).flatMap(([name, value]) => [flag, `${name}=${value}`]);
}

function lines(content: string): string[] {
  return content.split('\n').filter(Boolean);
}
