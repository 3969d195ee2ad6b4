import { NO_CONTEXT } from '../engine/prompt/prompt-context.js';
import { inspectorOf } from '../engine/checks/finding-proofs.js';
import { solve } from '../engine/solve.js';
import { inspectSetup } from '../proposal/inspect.js';
import { saveProposal } from '../proposal/proposal.js';
import { DEFAULT_TITLES } from '../report/requests.js';
import { isReady } from '../report/verdict-text.js';
import type { RawInputs } from '../settings/load.js';
import { paragraphs, shortSha } from '../text/format.js';
import { leaveOnBranch } from './branch.js';
import { modelAccess } from './model-access.js';
import { defaultBranch, localJob, openProject, type LocalProject } from './project.js';
import { describe, runFacts } from './run.js';
import { withScratchCopy } from './scratch-copy.js';
import { askingAt, EXIT_CANCELLED, printJson, progress, type Terminal } from './terminal.js';

/** The user's own copy of the branch, or else origin's. */
async function tipOf({ git, checkout }: LocalProject, branch: string | undefined): Promise<string> {
  for (const ref of branch ? [`refs/heads/${branch}`, `refs/remotes/origin/${branch}`] : []) {
    const commit = await git.text(['rev-parse', '--quiet', '--verify', ref], { accept: [1] });
    if (commit) return commit;
  }
  return checkout.head;
}

export async function setup(
  terminal: Terminal,
  { hints, json }: { hints: string; json: boolean },
  inputs: RawInputs,
): Promise<number> {
  const project = await openProject(terminal, inputs);
  const { settings, rootGuidance } = project;
  const baseBranch = await defaultBranch(project.git);
  const start = await tipOf(project, baseBranch);
  const instruction = paragraphs('Find the commands that install and test this project.', hints);
  const job = localJob({ settings, baseBranch }, { kind: 'setup', start, title: DEFAULT_TITLES.setup, instruction });
  const connect = await modelAccess(terminal, inputs, settings);
  terminal.err(`Working on a copy of ${baseBranch ?? 'HEAD'}, at ${shortSha(start)}.`);

  // With this machine's packages in the copy, an install that brings none would seem to work.
  const copy = { commit: start, listener: progress((line) => terminal.err(line)), keep: true, bare: true };
  return withScratchCopy(terminal, project, copy, async (runtime) => {
    const { folder, worktree } = runtime;
    const approve = askingAt(terminal, runtime.cancelled);
    const proposal = await solve(runtime, job, { promptContext: NO_CONTEXT, rootGuidance, approve }, connect);
    if (!proposal) throw new Error('Unreachable: only a task with `unless` has nothing to do.');
    saveProposal(folder.proposal, proposal);
    const change = await inspectSetup(proposal, inspectorOf({ runtime, job }));
    const branch = change.files.length > 0 ? await leaveOnBranch(project, worktree.store, change, 'setup') : undefined;
    if (json)
      printJson(terminal, { ...runFacts(change, branch, folder), settings: proposal.setup?.accepted?.settings });
    else terminal.out(`\n${describe(change, branch, folder)}`);
    return proposal.stop.reason === 'cancelled' ? EXIT_CANCELLED : isReady(proposal) ? 0 : 1;
  });
}
