import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterEach } from '@jest/globals';
import type { Forge, Issue, Pull } from '../../src/demo/github/forge.js';
import { type Files, Repository } from '../../src/demo/github/repository.js';
import type { WorkflowEvent } from '../../src/demo/github/resources.js';
import { type GitHub, startGitHub, WRITE_TOKEN } from '../../src/demo/github/server.js';
import { isolatedEnvironment } from '../../src/demo/host.js';
import type { Script } from '../../src/demo/model/script.js';
import { MODEL_KEY, type ModelOptions, startModel } from '../../src/demo/model/server.js';
import type { CheckoutOptions } from '../../src/demo/runner/checkout.js';
import { type ActionStep, Job, type JobResult } from '../../src/demo/runner/job.js';
import { type Conversation, conversationOf } from './conversation.js';
import { Events } from './events.js';
import { GitData } from './git-data.js';
import { graphqlRoutes } from './graphql.js';
import { checkInvariants, RUNTIME_TOKEN } from './invariants.js';
import { CHECK, ISSUE, PROJECT } from './project.js';
import { SANDBOX } from './requires.js';
import { Reviews } from './reviews.js';
import { type SeenRequest, Traffic } from './traffic.js';
import { WorkflowRuns } from './workflow-runs.js';

export const ROOT = path.resolve(import.meta.dirname, '../..');
export const DIST = path.resolve(ROOT, process.env.PATCHBAY_DIST || 'dist-quick');
export const MANIFEST = path.join(ROOT, 'action.yml');
const STEP_TIMEOUT_MS = 90_000;
/** So that the tests of everything else still run on such a machine. */
const WHERE_NO_SANDBOX: Record<string, string> = SANDBOX.met ? {} : { sandbox: 'none' };

export interface ScenarioOptions {
  /** On top of the small project in `project.ts`. */
  files?: Files;
  defaultBranch?: string;
}

export interface RunOptions extends ModelOptions, Partial<Pick<ActionStep, 'onCommand' | 'timeoutMs'>> {
  /** A new `/agent fix` comment by `maintainer` on the scenario's issue, unless given. */
  event?: WorkflowEvent;
  /** Beside the model key and `verify`, which an empty string takes away. */
  inputs?: Record<string, string>;
  env?: Record<string, string>;
  /** The job's `github.token`. One that may write, unless given. */
  token?: string;
  checkout?: CheckoutOptions;
  /** Other entry points than the built ones. A relative path is in the workspace. */
  distDir?: string;
  /** An earlier step of the job. */
  before?: (job: Job) => unknown;
  /** Puts a server between the action and the scripted model, and gives the variables that lead to it. */
  front?: (modelUrl: string) => Promise<Record<string, string>>;
  /** More values that must not get out. */
  secrets?: string[];
}

export interface Run extends JobResult {
  job: Job;
  exitCode: number | null;
  /** Of both steps. */
  log: string;
  transcript: string;
  model: Conversation;
  /** The comments that this run made, as they ended up. */
  comments: string[];
  /** The last of those, or nothing. */
  comment: string;
  /** This run's requests to GitHub, and those of them that write. */
  requests: SeenRequest[];
  writes: SeenRequest[];
}

const cleanups: (() => void)[] = [];
afterEach(() => {
  for (const cleanup of cleanups.splice(0).reverse()) cleanup();
});

/** A new folder, removed after the test. */
export function temporaryFolder(): string {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'patchbay-test-')));
  cleanups.push(() => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

/** Closes a server after the test. */
export function closeLater<Server extends { close(): void }>(server: Server): Server {
  cleanups.push(() => server.close());
  return server;
}

/** A repository on a stand-in GitHub, with a bug and an open issue about it. It lasts for one test. */
export async function scenario({ files, defaultBranch = 'main' }: ScenarioOptions = {}): Promise<Scenario> {
  const root = temporaryFolder();
  const repository = new Repository(
    path.join(root, 'origin.git'),
    isolatedEnvironment(process.env, root),
    defaultBranch,
  );
  // Two commits, so that a checkout of depth 1 really is shallow.
  repository.commit(defaultBranch, {});
  repository.commit(defaultBranch, { ...PROJECT, ...files });
  return new Scenario(root, closeLater(await startGitHub(repository)));
}

export class Scenario {
  readonly forge: Forge;
  readonly repository: Repository;
  readonly issue: Issue;
  readonly events: Events;
  readonly reviews: Reviews;
  readonly workflowRuns: WorkflowRuns;
  readonly gitData: GitData;
  readonly traffic = new Traffic();
  /** The latest job, for a script or a fault that acts on it in mid-run. */
  job?: Job;

  constructor(
    readonly root: string,
    readonly github: GitHub,
  ) {
    const { forge } = github;
    this.forge = forge;
    this.repository = forge.repository;
    this.issue = forge.openIssue(ISSUE);
    this.reviews = new Reviews(forge);
    this.workflowRuns = new WorkflowRuns(forge);
    this.gitData = new GitData(forge);
    this.events = new Events(forge, this.issue, this.reviews, this.workflowRuns);

    const more = [this.reviews, this.workflowRuns, this.gitData, this.events].map((part) => part.routes());
    Object.assign(github.routes, ...more, graphqlRoutes(forge, this.reviews));
    github.interceptors.push(this.traffic.interceptor, this.workflowRuns.logStorage);
  }

  /** The one pull request. Throws if there is none, or more. */
  get pull(): Pull {
    const [pull, ...others] = this.forge.pulls;
    if (pull && others.length === 0) return pull;
    const comment = this.forge.comments.at(-1)?.body;
    throw new Error(`There are ${this.forge.pulls.length} pull requests, not one. The last comment:\n${comment}`);
  }

  /** A person's pull request with one commit: from a branch here, or from the fork of the login in `fork`. */
  openPull(files: Files, fields: Partial<Pull> = {}): Pull {
    const author = fields.fork ?? 'maintainer';
    const pull = this.forge.openPull({ title: 'Rework the pager', head: 'rework', author, ...fields });
    this.repository.commit(pull.fork ? `refs/pull/${pull.number}/head` : pull.head, files, { from: pull.base });
    this.forge.updatePullRefs();
    return pull;
  }

  /** Runs the built action in a fresh checkout, with a model that follows `script`, and checks the invariants. */
  async run(script: Script, options: RunOptions = {}): Promise<Run> {
    const { forge, traffic } = this;
    const { event = this.events.comment(), token = WRITE_TOKEN, checkout } = options;
    const home = fs.mkdtempSync(path.join(this.root, 'runner-'));
    const job = (this.job = new Job({ forge, event, token, home, checkout, host: process.env }));
    await options.before?.(job);

    const model = closeLater(await startModel(script, options));
    const front = await options.front?.(model.url);
    const [firstRequest, firstComment] = [traffic.requests.length, forge.comments.length];
    const result = await job.run({
      manifestPath: MANIFEST,
      distDir: path.resolve(job.workspace, options.distDir ?? DIST),
      node: process.env.PATCHBAY_NODE,
      inputs: { anthropic_api_key: MODEL_KEY, verify: CHECK, ...WHERE_NO_SANDBOX, ...options.inputs },
      env: { ANTHROPIC_BASE_URL: model.url, ACTIONS_RUNTIME_TOKEN: RUNTIME_TOKEN, ...front, ...options.env },
      timeoutMs: options.timeoutMs ?? STEP_TIMEOUT_MS,
      onCommand: options.onCommand,
    });

    const requests = traffic.requests.slice(firstRequest);
    const login = forge.grants.get(options.inputs?.github_token ?? token)?.login;
    const comments = forge.comments.slice(firstComment).flatMap(({ author, body }) => (author === login && body) || []);
    const { transcript_path } = result.outputs;
    const run: Run = {
      ...result,
      job,
      exitCode: result.main.exitCode,
      log: result.main.log + result.post.log,
      transcript: transcript_path ? fs.readFileSync(transcript_path, 'utf8') : '',
      model: conversationOf(model.exchanges),
      comments,
      comment: comments.at(-1) ?? '',
      requests,
      writes: requests.filter(({ writes, route }) => writes && !route.startsWith('GET ')),
    };
    checkInvariants(this, run, model, options.secrets ?? []);
    return run;
  }
}
