// How well would the agent have done on this repository's own past? Each commit's tests are the hidden grader.
import { NO_MATERIAL } from '../context/material.js';
import type { StopReason } from '../journal/events.js';
import type { MessagesApi } from '../model/client.js';
import { applyChange } from '../publish/change.js';
import type { Proposal } from '../publish/proposal.js';
import { solve } from '../run/solve.js';
import { openWorkbench, type Site, type Workbench } from '../run/workbench.js';
import type { RawInputs } from '../settings/load.js';
import { oneLine } from '../text/clip.js';
import { count, dollars, duration, shortSha } from '../text/format.js';
import { messageOf, Problem } from '../text/problem.js';
import { verificationOf } from '../verify/evidence.js';
import { isCheckConfiguration, isTestFile } from '../verify/file-kinds.js';
import { connectFrom } from './model-access.js';
import { pastCommits, type PastCommit } from './past-commits.js';
import { openProject, type LocalProject } from './project.js';
import { fetchCommit, withScratchCopy } from './scratch-copy.js';
import type { Terminal } from './terminal.js';

export interface EvalOptions {
  commits: number;
  search: number;
  budgetUsd: number;
  json: boolean;
  inputs: RawInputs;
}

interface Trial {
  commit: string;
  subject: string;
  resolved: boolean;
  stop_reason: StopReason;
  cost_usd: number;
  seconds: number;
  transcript_path: string;
}

class Evaluation {
  constructor(
    private readonly terminal: Terminal,
    private readonly project: LocalProject,
    private readonly api: MessagesApi,
  ) {}

  /** A string says why the commit is no fair test. The grader's copy knows the answer, so the agent gets another. */
  judge(commit: PastCommit, capUsd: number): Promise<Trial | string> {
    return withScratchCopy(this.terminal, this.project, { commit: commit.parent }, async (site) => {
      const bench = await openWorkbench(site, this.project.settings, { start: commit.parent });
      try {
        const unfit = await this.#unfitness(site, bench, commit);
        if (unfit) return unfit;
        const started = performance.now();
        const { proposal, transcript } = await this.#attempt(commit, capUsd);
        const seconds = (performance.now() - started) / 1000;
        const { stop, notes } = proposal;
        site.cancelled.throwIfAborted();
        if (stop.reason === 'error' && notes.turns === 0) throw new Problem(stop.detail);
        if (stop.reason === 'max_cost' && notes.turns === 0) return 'the budget is spent';
        const resolved = await this.#grade(site, bench, commit, proposal);
        const subject = oneLine(commit.message.split('\n')[0] ?? '', 70);
        return {
          commit: commit.sha,
          subject,
          resolved,
          stop_reason: stop.reason,
          cost_usd: notes.costUsd,
          seconds,
          transcript_path: transcript,
        };
      } finally {
        await bench.close();
      }
    });
  }

  async #unfitness({ worktree, cancelled }: Site, bench: Workbench, { sha }: PastCommit): Promise<string | undefined> {
    if (bench.checks.length === 0) return 'it has no checks';
    try {
      await bench.prepare();
    } catch (error) {
      cancelled.throwIfAborted();
      return oneLine(messageOf(error), 120);
    }
    await fetchCommit(worktree.store.git, this.project, sha);
    const verification = verificationOf(await bench.checker.examine(await worktree.store.treeOf(sha), true));
    if (verification === 'fail_then_pass') return undefined;
    return verification === 'failed' ? 'its checks fail here' : 'its tests pass without its change';
  }

  #attempt({ parent, message }: PastCommit, capUsd: number): Promise<{ proposal: Proposal; transcript: string }> {
    const { settings, guidance } = this.project;
    const task = {
      request: 'eval',
      intent: 'change',
      title: 'Evaluation',
      instruction: message,
      start: parent,
    } as const;
    return withScratchCopy(this.terminal, this.project, { commit: parent, keep: true }, async (site) => {
      const proposal = await solve(
        site,
        { ...settings, max_cost_usd: capUsd, prove: false },
        { task, material: NO_MATERIAL, guidance },
        () => Promise.resolve(this.api),
      );
      return { proposal: proposal as Proposal, transcript: site.folder.transcript };
    });
  }

  /** The agent's own tests are set aside, and so is any change to the checks that the real commit did not need. */
  async #grade(
    { worktree: { store } }: Site,
    { checker, checks }: Workbench,
    { sha, parent }: PastCommit,
    { files }: Proposal,
  ): Promise<boolean> {
    const real = await store.differences(parent, sha);
    const counts = (path: string): boolean =>
      !isTestFile(path) && (!isCheckConfiguration(path, checks) || real.some((d) => d.path === path));
    const attempted = await applyChange(
      store,
      parent,
      files.filter(({ path }) => counts(path)),
    );
    const graded = await store.treeWith(
      attempted,
      real.filter(({ path }) => isTestFile(path)),
    );
    return verificationOf(await checker.examine(graded, false)) === 'passed';
  }
}

export async function evaluate(terminal: Terminal, options: EvalOptions): Promise<number> {
  const project = await openProject(terminal, options.inputs);
  const evaluation = new Evaluation(terminal, project, await connectFrom(terminal, options.inputs, project.settings));
  const cancelled = terminal.cancelled();
  const trials: Trial[] = [];
  const total = (field: 'cost_usd' | 'seconds'): number => trials.reduce((sum, trial) => sum + trial[field], 0);
  let ending = '';

  for (const commit of await pastCommits(project, options.search)) {
    if (trials.length >= options.commits || ending) break;
    const capUsd = Math.min(project.settings.max_cost_usd, options.budgetUsd - total('cost_usd'));
    const trial = await evaluation.judge(commit, capUsd).catch((error: unknown) => {
      if (!cancelled.aborted && trials.length === 0) throw error;
      return (ending = messageOf(error));
    });
    if (typeof trial === 'string') {
      terminal.err(`${shortSha(commit.sha)}  skipped: ${trial}`);
      if (trial === 'the budget is spent') ending = 'The budget is spent.';
      continue;
    }
    trials.push(trial);
    const stopped = trial.stop_reason === 'finished' ? '' : ` (${trial.stop_reason})`;
    terminal.err(
      `${shortSha(commit.sha)}  ${trial.resolved ? 'resolved' : 'not resolved'}${stopped}, ${dollars(trial.cost_usd)}, ${duration(trial.seconds * 1000)}: ${trial.subject}`,
    );
  }
  if (trials.length === 0) {
    throw new Problem(
      ending ||
        `None of the newest ${options.search} commits changes source and tests so that the checks go from failing to passing. Raise --search, or try \`patchbay doctor\`.`,
    );
  }
  const resolved = trials.filter((trial) => trial.resolved).length;
  const summary = {
    version: 1,
    model: project.settings.model,
    attempted: trials.length,
    resolved,
    cost_usd: total('cost_usd'),
    seconds: total('seconds'),
    trials,
  };
  const text = `Resolved ${resolved} of ${count(trials.length, 'commit')} (${Math.round((100 * resolved) / trials.length)}%) with ${summary.model}, for ${dollars(summary.cost_usd)} in ${duration(summary.seconds * 1000)}. ${ending}`;
  terminal.out(options.json ? JSON.stringify(summary) : text.trim());
  return 0;
}
