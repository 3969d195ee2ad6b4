// One run of the action, as the main step and the post step share it: its connections, its state and its comment.
import fs from 'node:fs';
import path from 'node:path';
import { hasCheckout, inspectCheckout } from '../git/checkout.js';
import { Remote } from '../git/remote.js';
import { Store } from '../git/store.js';
import { GitHub } from '../github/client.js';
import type { RunRecord } from '../github/markers.js';
import type { OpenThread } from '../journal/events.js';
import { Journal } from '../journal/journal.js';
import { LiveComment } from './live-comment.js';
import { failureReport, progressReport, type ReportContext } from '../report/report.js';
import { transcriptWriter } from '../journal/transcript.js';
import type { Settings } from '../settings/schema.js';
import type { Request } from '../task/request.js';
import type { Destination } from '../task/task.js';
import { writeJson } from '../text/json-file.js';
import { messageOf } from '../text/errors.js';
import { Worktree } from '../workspace/worktree.js';
import type { RunFolder } from '../engine/run-folder.js';
import type { ActionContext, Outcome } from './context.js';
import { redactorFor } from '../engine/secrets.js';

/** Where the work goes, and under which settings. */
export interface Route {
  settings: Settings;
  destination: Destination;
  defaultBranch: string;
  threads: OpenThread[];
}

/** What the post step needs in order to finish for a main step that could not. */
export interface RunState {
  /** The issue or pull request that is owed a comment. */
  thread?: number;
  record?: RunRecord;
  triggerPhrase?: string;
  route?: Route;
  outcome?: Outcome;
  isReported?: boolean;
}

export interface Repo {
  store: Store;
  remote: Remote;
  worktree?: Worktree;
}

export class Run {
  readonly github: GitHub;
  readonly journal: Journal;
  #state: RunState;
  #comment: LiveComment | undefined;
  #repo: Promise<Repo> | undefined;

  constructor(
    readonly host: ActionContext,
    readonly folder: RunFolder,
    readonly fetch: typeof globalThis.fetch,
  ) {
    this.#state = fs.existsSync(folder.state) ? (JSON.parse(fs.readFileSync(folder.state, 'utf8')) as RunState) : {};
    this.github = new GitHub(host.repository, this.#token, fetch);
    if (this.#state.thread) this.#comment = new LiveComment(this.github, this.#state.thread, true);
    this.journal = new Journal(redactorFor(host.inputs, host.env));
    this.journal.subscribe(transcriptWriter(folder.transcript));
    this.journal.subscribe(host.log);
    let phase = 'Starting.';
    this.journal.subscribe((event) => {
      if (event.type === 'phase') phase = event.text;
      const { record } = this.#state;
      const isNews = ['phase', 'todos', 'spent'].includes(event.type);
      if (record && isNews)
        this.#comment?.update(record, () => progressReport(phase, this.journal.summary, this.frame));
    });
  }

  get state(): Readonly<RunState> {
    return this.#state;
  }

  get frame(): ReportContext {
    return {
      triggerPhrase: this.#state.triggerPhrase ?? '',
      hasThread: this.#state.thread !== undefined,
      runUrl: this.host.runUrl,
    };
  }

  /** A job that only proposes writes nothing to GitHub, whatever its token could do. */
  get mayWrite(): boolean {
    return this.host.inputs.mode?.trim() !== 'propose';
  }

  get #token(): string {
    return this.host.inputs.github_token?.trim() ?? '';
  }

  remember(changes: Partial<RunState>): void {
    this.#state = { ...this.#state, ...changes };
    writeJson(this.folder.state, this.#state);
  }

  addToRecord(changes: Partial<RunRecord>): void {
    const { record } = this.#state;
    if (record) this.remember({ record: this.journal.redactor.redactData({ ...record, ...changes }) });
  }

  /** From here on the thread is owed a comment, whatever happens. */
  accept(request: Request, triggerPhrase: string): void {
    const run = `${this.host.env.GITHUB_RUN_ID}:${this.host.env.GITHUB_RUN_ATTEMPT}:${path.basename(this.folder.root)}`;
    const { key, delivery } = request;
    const record: RunRecord = {
      kind: 'run',
      run,
      request: key,
      delivery,
      state: 'running',
      instruction: '',
      todos: [],
      approvals: [],
    };
    const thread = this.mayWrite ? request.thread?.number : undefined;
    this.remember({ thread, record, triggerPhrase });
    if (thread) this.#comment = new LiveComment(this.github, thread);
  }

  /** Shows that the request was seen. Nothing waits for this. */
  announce({ source, thread }: Request): void {
    const { api, repo } = this.github;
    const { record } = this.#state;
    if (!this.#comment || !record || !thread) return;
    this.#comment.begin(record, progressReport('Starting.', this.journal.summary, this.frame));
    const eyes = { ...repo, content: 'eyes' } as const;
    const reaction =
      source.kind === 'comment'
        ? api.reactions.createForIssueComment({ ...eyes, comment_id: source.id })
        : source.kind === 'review_comment'
          ? api.reactions.createForPullRequestReviewComment({ ...eyes, comment_id: source.id })
          : api.reactions.createForIssue({ ...eyes, issue_number: thread.number });
    reaction.catch(() => undefined);
  }

  /** The store, and the checkout if the job has one. */
  repo(): Promise<Repo> {
    this.#repo ??= (async () => {
      const { workspace, env } = this.host;
      const checkout = hasCheckout(workspace) ? await inspectCheckout(workspace, env) : undefined;
      const store = new Store(this.folder.store, env, checkout, { url: this.github.webUrl, token: this.#token });
      return { store, remote: new Remote(store), worktree: checkout && new Worktree(store, checkout) };
    })();
    return this.#repo;
  }

  failure(error: unknown): Outcome {
    const message = this.journal.redactor.redact(messageOf(error));
    const outputs = {
      result: 'failed',
      stop_reason: 'error',
      cost_usd: this.journal.summary.costUsd.toFixed(4),
    } as const;
    return { outputs, message, report: failureReport(message, this.journal.summary, this.frame) };
  }

  /** Puts the comment in its final state and the checkout back as it was. What fails here, the post step tries again. */
  async finish(outcome: Outcome): Promise<void> {
    const { result, stop_reason = 'finished', commit_sha, pull_request_number } = outcome.outputs;
    // For a fork, a patch is all that was hoped for.
    const wanted = this.#state.route?.destination.kind === 'fork' ? ['proposed'] : ['opened', 'updated'];
    const isDelivered = stop_reason === 'finished' && ['answered', 'skipped', ...wanted].includes(result);
    this.addToRecord({
      state: isDelivered ? 'delivered' : 'stopped',
      commit: commit_sha,
      pull: Number(pull_request_number) || undefined,
    });
    this.remember({ outcome });
    const attempt = (what: string, step: () => Promise<unknown>): Promise<unknown> =>
      step().catch((error: unknown) =>
        this.journal.emit({ type: 'detail', text: `Could not ${what}: ${messageOf(error)}` }),
      );
    await Promise.all([
      attempt('write the comment', async () => {
        const { record, isReported } = this.#state;
        if (record && outcome.report && !isReported) await this.#comment?.finish(record, outcome.report);
        this.remember({ isReported: true });
      }),
      attempt('restore the checkout', async () => (await this.#repo)?.worktree?.giveBack()),
    ]);
  }
}
