import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import type { Forge } from '../github/forge.js';
import type { WorkflowEvent } from '../github/resources.js';
import { type Environment, isolatedEnvironment, runGit } from '../host.js';
import { checkOut, type CheckoutOptions } from './checkout.js';
import { commandReader, inputVariables, parseCommandFile, type WorkflowCommand } from './protocol.js';

const COMMAND_FILES = ['GITHUB_OUTPUT', 'GITHUB_STATE', 'GITHUB_STEP_SUMMARY', 'GITHUB_ENV', 'GITHUB_PATH'] as const;
const RUNNER_OS: Partial<Record<NodeJS.Platform, string>> = { darwin: 'macOS', win32: 'Windows' };

interface JobSetup {
  forge: Forge;
  event: WorkflowEvent;
  /** The job's `github.token`. */
  token: string;
  /** A new folder: the runner's home, with the workspace below it. */
  home: string;
  host: NodeJS.ProcessEnv;
  checkout?: CheckoutOptions;
}

/** The `uses:` step of a workflow. */
export interface ActionStep {
  manifestPath: string;
  distDir: string;
  inputs: Record<string, string>;
  env: Environment;
  /** For the main step and the post step, each. */
  timeoutMs: number;
  /** The Node.js that runs the action. This one, unless given. */
  node?: string;
  onCommand?: (command: WorkflowCommand) => unknown;
}

interface StepResult {
  /** `null` if a signal ended it. */
  exitCode: number | null;
  /** It, or something that it started and that held its output open, had to be stopped. */
  timedOut: boolean;
  log: string;
  /** The lines of the log that the runner obeys. */
  commands: WorkflowCommand[];
}

export interface JobResult {
  main: StepResult;
  post: StepResult;
  outputs: Record<string, string>;
  summary: string;
}

/** One job on a runner. Creating it checks the repository out; `run` then starts the action. */
export class Job {
  readonly home: string;
  readonly workspace: string;
  readonly temp: string;
  readonly startSha: string;
  readonly token: string;
  /** The entry point of the step that is running. */
  running?: string;
  readonly #env: Environment;
  #child?: ChildProcess;

  constructor({ forge, event, token, home, host, checkout }: JobSetup) {
    this.home = home;
    this.token = token;
    this.workspace = path.join(home, 'work', forge.name, forge.name);
    this.temp = path.join(home, 'work', '_temp');
    this.#env = isolatedEnvironment(host, home);
    for (const folder of [this.workspace, this.temp]) fs.mkdirSync(folder, { recursive: true });

    const ref = event.ref ?? `refs/heads/${forge.repository.defaultBranch}`;
    checkOut(forge, this, { ref, ...checkout });
    this.startSha = this.git('rev-parse', 'HEAD');

    for (const name of ['GITHUB_EVENT_PATH', ...COMMAND_FILES]) {
      this.#env[name] = path.join(this.temp, name.toLowerCase());
      fs.writeFileSync(this.#env[name], name === 'GITHUB_EVENT_PATH' ? JSON.stringify(event.payload) : '');
    }
    Object.assign(this.#env, {
      CI: 'true',
      GITHUB_ACTIONS: 'true',
      GITHUB_ACTOR: event.actor,
      GITHUB_API_URL: `${forge.serverUrl}/api/v3`,
      GITHUB_EVENT_NAME: event.name,
      GITHUB_GRAPHQL_URL: `${forge.serverUrl}/api/graphql`,
      GITHUB_JOB: 'agent',
      GITHUB_REF: ref,
      GITHUB_REF_NAME: ref.split('/').slice(2).join('/'),
      GITHUB_REPOSITORY: forge.fullName,
      GITHUB_REPOSITORY_OWNER: forge.owner,
      GITHUB_RUN_ATTEMPT: '1',
      GITHUB_RUN_ID: String(forge.nextId()),
      GITHUB_RUN_NUMBER: '1',
      GITHUB_SERVER_URL: forge.serverUrl,
      GITHUB_SHA: forge.repository.sha(ref),
      GITHUB_TRIGGERING_ACTOR: event.actor,
      GITHUB_WORKFLOW: 'Agent',
      GITHUB_WORKSPACE: this.workspace,
      RUNNER_OS: RUNNER_OS[process.platform] ?? 'Linux',
      RUNNER_TEMP: this.temp,
    });
  }

  /** Runs git in the workspace, as another step of the job would. */
  git(...args: string[]): string {
    return runGit(this.workspace, this.#env, args).toString().trimEnd();
  }

  commandFile(name: (typeof COMMAND_FILES)[number]): string {
    return fs.readFileSync(path.join(this.temp, name.toLowerCase()), 'utf8');
  }

  /** Of the step that is running. */
  get pid(): number | undefined {
    return this.#child?.pid;
  }

  /** Signals the step that is running. A cancellation starts with SIGINT. */
  signal(signal: NodeJS.Signals): void {
    this.#child?.kill(signal);
  }

  /** The main step, then the post step, however the first one ended. */
  async run(action: ActionStep): Promise<JobResult> {
    const env = { ...this.#env, ...action.env, ...inputVariables(action.manifestPath, action.inputs, this.token) };
    const main = await this.#step(action, 'action.js', env);
    const outputs = parseCommandFile(this.commandFile('GITHUB_OUTPUT'));
    for (const [name, value] of Object.entries(parseCommandFile(this.commandFile('GITHUB_STATE')))) {
      env[`STATE_${name}`] = value;
    }
    const post = await this.#step(action, 'post.js', env);
    return { main, post, outputs, summary: this.commandFile('GITHUB_STEP_SUMMARY') };
  }

  async #step(action: ActionStep, entry: string, env: Environment): Promise<StepResult> {
    const result: StepResult = { exitCode: null, timedOut: false, log: '', commands: [] };
    const child = spawn(action.node ?? process.execPath, [path.resolve(action.distDir, entry)], {
      cwd: this.workspace,
      env,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    [this.running, this.#child] = [entry, child];

    const pipes = [child.stdout, child.stderr];
    const readCommand = commandReader();
    for (const input of pipes) {
      createInterface({ input, crlfDelay: Infinity }).on('line', (line) => {
        result.log += `${line}\n`;
        const command = readCommand(line);
        if (!command) return;
        result.commands.push(command);
        action.onCommand?.(command);
      });
    }

    const deadline = setTimeout(() => {
      result.timedOut = true;
      child.kill('SIGKILL');
      for (const pipe of pipes) pipe.destroy();
    }, action.timeoutMs);
    await once(child, 'close').finally(() => clearTimeout(deadline));
    this.running = undefined;
    return { ...result, exitCode: child.exitCode };
  }
}
