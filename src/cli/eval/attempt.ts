// One past commit as a test of the agent. The commit's own tests are the hidden grader.
import { NO_CONTEXT } from '../../engine/prompt/prompt-context.js';
import type { Store } from '../../git/store.js';
import type { StopReason } from '../../journal/events.js';
import type { Listener } from '../../journal/journal.js';
import { applyChange } from '../../proposal/change.js';
import type { Proposal } from '../../proposal/proposal.js';
import { solve } from '../../engine/solve.js';
import { withCleanup } from '../../engine/run/cleanup.js';
import { examine, hasChecks } from '../../engine/checks/examine.js';
import { SetupFailed } from '../../engine/workspace/setup.js';
import { openWorkspace } from '../../engine/workspace/workspace.js';
import { oneLine } from '../../text/clip.js';
import { UserError } from '../../text/errors.js';
import { verdictOf, type Verdict } from '../../verify/verdict/verdict.js';
import { isCheckConfiguration } from '../../verify/change/command-files.js';
import { isTestFile } from '../../verify/change/file-kinds.js';
import type { Connect } from '../../model/protocol.js';
import type { PastCommit } from './past-commits.js';
import { localJob, type LocalProject } from '../project.js';
import { fetchCommit, withScratchCopy } from '../scratch-copy.js';
import type { Terminal } from '../terminal.js';

export interface Attempt {
  commit: string;
  subject: string;
  resolved: boolean;
  /** Whether the fallback model took over. */
  used_fallback: boolean;
  stop_reason: StopReason;
  cost_usd: number;
  seconds: number;
  transcript_path: string;
}

interface AgentRun {
  proposal: Proposal;
  seconds: number;
  transcript: string;
}

interface Grader {
  store: Store;
  checks: readonly string[];
  judge: (tree: string) => Promise<Verdict>;
  /** The verdict on the real commit. What that proved, the agent's change must prove too. */
  wanted: Verdict;
}

function whyUnfair({ verification, proof }: Verdict): string | undefined {
  if (verification === 'failed') return 'its checks fail here';
  if (verification === 'inconclusive') return 'its checks cannot judge it here';
  return proof.length > 0 ? undefined : 'no test fails without its change and passes with it';
}

/** The agent's own tests are set aside, and so is any change to the checks that the real commit did not need. */
async function grade(
  { store, checks, judge, wanted }: Grader,
  commit: PastCommit,
  { files }: Proposal,
): Promise<boolean> {
  const real = await store.differences(commit.parent, commit.sha);
  const hiddenTests = real.filter(({ path }) => isTestFile(path));
  const mayChange = (path: string): boolean =>
    !isCheckConfiguration(path, checks) || real.some((difference) => difference.path === path);
  const counted = files.filter(({ path }) => !isTestFile(path) && mayChange(path));
  const graded = await store.treeWith(await applyChange(store, commit.parent, counted), hiddenTests);
  const verdict = await judge(graded);
  const proven = new Set(verdict.proof.map(({ test }) => test?.id));
  return verdict.isReady && wanted.proof.every(({ test }) => proven.has(test?.id));
}

/** Tries commits one after another, under one budget. */
export class Attempts {
  /** Also of an attempt that was cut short, and so has no result. */
  spentUsd = 0;
  #heldUsd = 0;

  constructor(
    private readonly terminal: Terminal,
    private readonly project: LocalProject,
    private readonly connect: Connect,
    private readonly budgetUsd: number,
  ) {}

  /** A string says why the commit is no fair test. The grader's copy knows the answer, so the agent gets another. */
  try(commit: PastCommit): Promise<Attempt | string> {
    const job = localJob(this.project, { start: commit.parent });
    return withScratchCopy(this.terminal, this.project, { commit: commit.parent }, (runtime) =>
      withCleanup(async (defer) => {
        const workspace = await openWorkspace(runtime, job, { tree: commit.parent }, defer);
        const { worktree } = runtime;
        const { store } = worktree;
        if (!hasChecks(workspace)) return 'it has no checks';
        const judge = async (tree: string): Promise<Verdict> =>
          verdictOf({ evidence: await examine(worktree, workspace, job.task, tree, true), withheld: [] });
        await fetchCommit(store.git, this.project, commit.sha);
        const wanted = await judge(await store.treeOf(commit.sha));
        const unfair = whyUnfair(wanted);
        if (unfair) return unfair;
        const { proposal, seconds, transcript } = await this.#attempt(commit);
        return {
          commit: commit.sha,
          subject: oneLine(commit.message.split('\n')[0] ?? '', 70),
          resolved: await grade({ store, checks: workspace.checkCommands, judge, wanted }, commit, proposal),
          used_fallback: proposal.notes.model !== job.settings.model,
          stop_reason: proposal.stop.reason,
          cost_usd: proposal.notes.costUsd,
          seconds,
          transcript_path: transcript,
        };
      }),
    ).catch((error: unknown) => {
      if (error instanceof SetupFailed) return oneLine(error.message, 120);
      throw error;
    });
  }

  /** Throws if the attempt says nothing about the agent: it was cancelled, never began, or had less than a run's cap. */
  #attempt({ parent, message }: PastCommit): Promise<AgentRun> {
    const { settings, rootGuidance } = this.project;
    const [spentBefore, heldBefore] = [this.spentUsd, this.#heldUsd];
    const capUsd = Math.min(settings.max_cost_usd, this.budgetUsd - spentBefore - heldBefore);
    const listener: Listener = (event) => {
      if (event.type !== 'spent') return;
      this.spentUsd = spentBefore + event.totalUsd;
      this.#heldUsd = heldBefore + (event.heldUsd ?? 0);
    };
    const task = { request: 'eval', title: 'Attempt', instruction: message, start: parent };

    return withScratchCopy(this.terminal, this.project, { commit: parent, listener, keep: true }, async (runtime) => {
      const started = performance.now();
      const job = localJob({ ...this.project, settings: { ...settings, max_cost_usd: capUsd, prove: false } }, task);
      // Only a task's `unless` can leave no proposal.
      const proposal = (await solve(
        runtime,
        job,
        { promptContext: NO_CONTEXT, rootGuidance },
        this.connect,
      )) as Proposal;
      const { stop, notes } = proposal;
      runtime.cancelled.throwIfAborted();
      if (stop.reason === 'max_cost' && capUsd < settings.max_cost_usd) {
        throw new UserError('The budget is spent. Raise --budget to attempt more.');
      }
      if (stop.reason !== 'finished' && notes.turns === 0) throw new UserError(stop.detail);
      return { proposal, seconds: (performance.now() - started) / 1000, transcript: runtime.folder.transcript };
    });
  }
}
