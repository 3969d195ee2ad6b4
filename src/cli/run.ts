import { NO_CONTEXT } from '../engine/prompt/prompt-context.js';
import { inspectorOf } from '../engine/checks/finding-proofs.js';
import type { RunFolder } from '../engine/run/run-folder.js';
import { solve } from '../engine/solve.js';
import type { Job } from '../engine/task.js';
import { inspect, type Inspected } from '../proposal/inspect.js';
import { saveProposal } from '../proposal/proposal.js';
import { reviewWarnings } from '../report/changed-files.js';
import { DEFAULT_TITLES } from '../report/requests.js';
import { offerOfSetup } from '../report/setup-offer.js';
import { isReady, verdictText } from '../report/verdict-text.js';
import type { RawInputs } from '../settings/load.js';
import { configuredTask } from '../task/named-task.js';
import { oneLine } from '../text/clip.js';
import { UserError } from '../text/errors.js';
import { count, paragraphs, shortSha } from '../text/format.js';
import { verdictOf } from '../verify/verdict/verdict.js';
import { leaveOnBranch, type LocalBranch } from './branch.js';
import { modelAccess } from './model-access.js';
import { localJob, openProject, type LocalProject } from './project.js';
import { printFindings } from './review.js';
import { withScratchCopy } from './scratch-copy.js';
import { askingAt, costLine, EXIT_CANCELLED, printJson, printSkipped, progress, type Terminal } from './terminal.js';

export interface RunOptions {
  prompt?: string;
  task?: string;
  json: boolean;
}

export function describe({ proposal, files }: Inspected, branch: LocalBranch | undefined, folder: RunFolder): string {
  const { title, summary, stop, notes } = proposal;
  const isJudged = branch !== undefined || proposal.evidence.checks.length > 0;
  return paragraphs(
    stop.detail && `Stopped early: ${stop.detail}`,
    (isJudged || proposal.setup !== undefined) && verdictText(proposal),
    isJudged && offerOfSetup(proposal, 'run `patchbay setup`'),
    reviewWarnings(proposal, files, false),
    branch && title,
    summary,
    branch
      ? `${count(files.length, 'file')} changed, on the new branch ${branch.name}. To see it: git show ${shortSha(branch.commit)}`
      : 'Nothing was changed.',
    costLine(notes, folder),
  );
}

export function runFacts({ proposal, files }: Inspected, branch: LocalBranch | undefined, folder: RunFolder): object {
  const { title, summary, stop, notes, withheld } = proposal;
  return {
    result: branch ? 'committed' : stop.reason === 'error' ? 'failed' : 'answered',
    stop_reason: stop.reason,
    detail: stop.detail,
    verification: verdictOf(proposal).verification,
    title,
    summary,
    branch: branch?.name,
    commit_sha: branch?.commit,
    files: files.map(({ path }) => path),
    withheld,
    cost_usd: notes.costUsd,
    turns: notes.turns,
    transcript_path: folder.transcript,
    proposal_path: folder.proposal,
  };
}

function jobFrom({ prompt, task: name }: RunOptions, project: LocalProject): Job {
  const start = project.checkout.head;
  if (prompt?.trim()) return localJob(project, { start, title: oneLine(prompt, 70), instruction: prompt });
  if (!name) {
    throw new UserError('Say what to do, as in: patchbay run "fix the failing test". Or name a task with --task.');
  }
  const task = configuredTask(name, project.settings);
  return localJob(project, {
    kind: task.filesIssues ? 'hunt' : 'fix',
    start,
    title: DEFAULT_TITLES.task(name),
    instruction: task.prompt,
    unless: task.unless,
  });
}

export async function run(terminal: Terminal, options: RunOptions, inputs: RawInputs): Promise<number> {
  const project = await openProject(terminal, inputs, options.prompt?.trim() ? undefined : options.task);
  const { settings, rootGuidance } = project;
  const job = jobFrom(options, project);
  const { task } = job;
  const connect = await modelAccess(terminal, inputs, settings);
  terminal.err(`Working on a copy of ${shortSha(task.start)}. Uncommitted changes are neither seen nor touched.`);

  if (task.kind === 'hunt') return printFindings(terminal, project, job, { connect, json: options.json });
  const copy = { commit: task.start, listener: progress((line) => terminal.err(line)), keep: true };
  return withScratchCopy(terminal, project, copy, async (runtime) => {
    const { folder, worktree } = runtime;
    const approve = askingAt(terminal, runtime.cancelled);
    const proposal = await solve(runtime, job, { promptContext: NO_CONTEXT, rootGuidance, approve }, connect);
    if (!proposal) return printSkipped(terminal, job, options.json);
    const change = await inspect(proposal, inspectorOf({ runtime, job }));
    saveProposal(folder.proposal, change.proposal);
    const title = options.task ? `task ${options.task}` : proposal.title;
    const branch = change.files.length > 0 ? await leaveOnBranch(project, worktree.store, change, title) : undefined;
    if (options.json) printJson(terminal, runFacts(change, branch, folder));
    else terminal.out(`\n${describe(change, branch, folder)}`);
    return proposal.stop.reason === 'cancelled' ? EXIT_CANCELLED : isReady(proposal) ? 0 : 1;
  });
}
