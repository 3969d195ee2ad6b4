// Reviews the commits that the current branch has and its base lacks. It writes nothing to the repository.
import { NO_CONTEXT, quotation, type Section } from '../engine/prompt/prompt-context.js';
import { inspectorOf } from '../engine/checks/finding-proofs.js';
import { solve } from '../engine/solve.js';
import type { Job } from '../engine/task.js';
import { gitIn } from '../git/checkout.js';
import type { Connect } from '../model/protocol.js';
import { placeFindings, type PlacedFinding } from '../proposal/place-findings.js';
import { findingText, reviewHeadline, runAccount } from '../report/review.js';
import type { RawInputs } from '../settings/load.js';
import { keepStart } from '../text/clip.js';
import { UserError } from '../text/errors.js';
import { paragraphs, shortSha } from '../text/format.js';
import { modelAccess } from './model-access.js';
import { localJob, openProject, type LocalProject } from './project.js';
import { fetchCommit, withScratchCopy } from './scratch-copy.js';
import { askingAt, costLine, EXIT_CANCELLED, printJson, printSkipped, progress, type Terminal } from './terminal.js';

const MAX_MESSAGES = 20;

async function mergeBaseWith({ git, checkout, settings }: LocalProject, given: string | undefined): Promise<string> {
  const usual = settings.base_branch ? [settings.base_branch] : ['HEAD', 'main', 'master'];
  const names = given ? [given] : usual.flatMap((name) => [`origin/${name}`, ...(name === 'HEAD' ? [] : [name])]);
  for (const name of names) {
    const tip = await git.text(['rev-parse', '-q', '--verify', '--end-of-options', `${name}^{commit}`], {
      accept: [1],
    });
    if (!tip) continue;
    const base = await git.text(['merge-base', tip, checkout.head], { accept: [1] });
    if (!base) throw new UserError(`HEAD and ${name} have no history in common. In a shallow clone, fetch more of it.`);
    if (base !== checkout.head) return base;
    throw new UserError(`HEAD has no commit that ${name} lacks. Commit your work on a branch, or name an older base.`);
  }
  throw new UserError(
    `There is no ${names.join(' or ')} to compare with. Name the base, as in: patchbay review develop`,
  );
}

function factsOf({ path, lines, quote, body, replacement, proof }: PlacedFinding): object {
  return {
    path,
    start_line: lines?.first,
    line: lines?.last,
    quote,
    body,
    reproduced: Boolean(proof),
    suggestion: replacement,
    proof: proof && { command: proof.command, patch: proof.patch, output: proof.output, on_base: proof.onBase },
  };
}

export async function review(
  terminal: Terminal,
  { base, json }: { base?: string; json: boolean },
  inputs: RawInputs,
): Promise<number> {
  const project = await openProject(terminal, inputs);
  const { settings, git } = project;
  const start = project.checkout.head;
  const mergeBase = await mergeBaseWith(project, base);
  const connect = await modelAccess(terminal, inputs, settings);
  const messages = await git.text(['log', `-${MAX_MESSAGES}`, '--format=%B', `${mergeBase}..${start}`]);
  const sections = [{ weight: 1, render: (room: number) => quotation('commit', {}, keepStart(messages.trim(), room)) }];
  const job = localJob(project, { kind: 'review', start, mergeBase, instruction: 'Review this branch.' });
  terminal.err(
    `Reviewing ${shortSha(mergeBase)}..${shortSha(start)}. Uncommitted changes are neither seen nor touched.`,
  );

  return printFindings(terminal, project, job, { connect, sections, json });
}

/** Runs a review or a hunt. */
export function printFindings(
  terminal: Terminal,
  project: LocalProject,
  job: Job,
  { connect, sections = [], json }: { connect: Connect; sections?: Section[]; json: boolean },
): Promise<number> {
  const { rootGuidance } = project;
  const { start, mergeBase } = job.task;
  const copy = { commit: start, listener: progress((line) => terminal.err(line)), keep: true };
  return withScratchCopy(terminal, project, copy, async (runtime) => {
    const { folder, worktree } = runtime;
    if (mergeBase) await fetchCommit(gitIn(worktree.root, terminal.env), project, mergeBase);
    const input = {
      promptContext: { ...NO_CONTEXT, sections },
      rootGuidance,
      approve: askingAt(terminal, runtime.cancelled),
    };
    const proposal = await solve(runtime, job, input, connect);
    if (!proposal) return printSkipped(terminal, job, json);
    const { stop, summary, notes } = proposal;
    const inspector = inspectorOf({ runtime, job });
    const placed = await placeFindings(inspector, { commit: start, mergeBase }, proposal.review?.findings ?? [], []);
    const hasFailed = stop.reason === 'error' && placed.findings.length === 0;
    if (json) {
      printJson(terminal, {
        result: hasFailed ? 'failed' : 'reviewed',
        stop_reason: stop.reason,
        detail: stop.detail,
        commit_sha: start,
        base_sha: mergeBase,
        summary,
        findings: placed.findings.map(factsOf),
        cost_usd: notes.costUsd,
        turns: notes.turns,
        transcript_path: folder.transcript,
      });
    } else {
      const findings = placed.findings.map((finding) => findingText(finding, 'terminal'));
      const headline = !hasFailed && reviewHeadline(proposal, placed);
      const stopped = stop.detail && `Stopped early: ${stop.detail}`;
      terminal.out(`\n${paragraphs(stopped, headline, ...findings, runAccount(proposal), costLine(notes, folder))}`);
    }
    return stop.reason === 'cancelled' ? EXIT_CANCELLED : stop.reason === 'finished' ? 0 : 1;
  });
}
