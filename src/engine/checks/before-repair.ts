// Before a repair calls the model: does the failure show here, and on a red branch, which commit brought it?
import { cutOutput } from '../../text/cut-output.js';
import { paragraphs, shortSha } from '../../text/format.js';
import type { CheckRun, Culprit } from '../../verify/evidence.js';
import { bisect, type Probe } from '../../verify/run/bisect.js';
import type { Check } from '../../verify/run/job-checks.js';
import { Reruns } from '../../verify/run/reruns.js';
import { newFindings } from '../../verify/verdict/lint-findings.js';
import { hasPassed, namedFailures } from '../../verify/verdict/runs.js';
import type { OpenRun } from '../kinds/kind.js';
import { diffSection } from '../prompt/diff-section.js';
import { quotation, type Section } from '../prompt/prompt-context.js';
import { hasChecks, runChecksOnce } from './examine.js';

const BISECT_LIMIT_MS = 15 * 60_000;
const MAX_OUTPUT = 4000;
const MAX_CHECKS = 3;

function sandboxSection(checks: readonly Check[]): Section {
  const failing = checks.filter(({ head }) => !hasPassed(head)).slice(0, MAX_CHECKS);
  const render = (characters: number): string => {
    if (checks.length === 0) return 'No check can run in this sandbox, so only CI shows the failure.';
    if (failing.length === 0)
      return 'The checks pass in this sandbox, so the failure does not show here. It may need another system, version or service, or be a flake.';
    const each = Math.max(500, Math.min(MAX_OUTPUT, characters / failing.length - 200));
    const logs = failing.map(({ head }) =>
      quotation('log', { command: head.command }, cutOutput(head.output.trim(), each)),
    );
    return paragraphs('The checks also fail in this sandbox. See whether that is the same failure:', ...logs);
  };
  return { weight: 3, render };
}

/** Tells commits apart by what the check fails at the tip and not at `green`. Nothing if there is no such thing. */
function probeFor(
  { runtime, workspace }: OpenRun,
  checks: Check[],
  check: Check,
): (green: string) => Promise<Probe | undefined> {
  const reruns = new Reruns(workspace.checks.runs, checks, []);
  const runAt = async (commit: string, text?: string): Promise<CheckRun | undefined> =>
    reruns.once(check, await runtime.worktree.asLaidOut(commit), `Bisect at ${shortSha(commit)}`, text);
  return async (green) => {
    const before = await runAt(green);
    if (!before) return undefined;
    const old = new Set(namedFailures(before).map(({ id }) => id));
    const broken = namedFailures(check.head).filter(({ id }) => !old.has(id));
    if (broken.length === 0) {
      const lines = newFindings(check.head.lines ?? [], before.lines ?? []);
      if (!hasPassed(before) && (check.head.tests ?? lines.length === 0)) return undefined;
      return async (commit) => {
        const run = await runAt(commit);
        if (!run || (run.problem && run.problem !== check.head.problem)) return 'unknown';
        return hasPassed(run) || (!hasPassed(before) && newFindings(run.lines ?? [], before.lines ?? []).length === 0)
          ? 'good'
          : 'bad';
      };
    }
    const [ids, focus] = [new Set(broken.map(({ id }) => id)), reruns.focus(check, broken)];
    const judge = (run: CheckRun | undefined): Awaited<ReturnType<Probe>> | undefined => {
      const own = run?.tests?.filter(({ id }) => ids.has(id)) ?? [];
      if (run && namedFailures(run).some(({ id }) => ids.has(id))) return 'bad';
      return own.some(({ status }) => status === 'passed') ? 'good' : undefined;
    };
    // A test may fail only after the others, and an older commit may not have it at all.
    const selection = focus && judge(await runAt(runtime.worktree.baseline, focus)) === 'bad' ? focus : undefined;
    return async (commit) => {
      const alone = selection && judge(await runAt(commit, selection));
      if (alone) return alone;
      const whole = await runAt(commit);
      const isCutShort =
        !whole?.tests ||
        whole.timedOut ||
        whole.stoppedEarly ||
        namedFailures(whole).some(({ status, id }) => status === 'not_loaded' && !old.has(id));
      return judge(whole) ?? (isCutShort ? 'unknown' : 'good');
    };
  };
}

async function findCulprit(run: OpenRun, checks: Check[]): Promise<Culprit> {
  const { runtime, job } = run;
  const { start, redBranch } = job.task;
  const failing = checks.filter(({ head }) => !hasPassed(head));
  if (failing.length === 0) return { kind: 'not seen' };
  const { store } = runtime.worktree;
  const green = redBranch?.lastGreen;
  if (!green || (await store.mergeBase(start, green).catch(() => undefined)) !== green) return { kind: 'no green run' };
  runtime.journal.emit({ type: 'phase', text: 'Looking for the commit that broke it.' });
  // Along first parents, since a merged branch's own commits need never have passed.
  const later = await store.git.text(['rev-list', '--first-parent', '--reverse', `${green}..${start}`]);
  const deadline = Date.now() + BISECT_LIMIT_MS;
  for (const check of later ? failing.slice(0, MAX_CHECKS) : []) {
    const probe = await probeFor(run, checks, check)(green);
    if (probe) return bisect([green, ...later.split('\n')], probe, () => Date.now() > deadline);
  }
  return { kind: 'fails when green' };
}

async function culpritSections({ runtime }: OpenRun, culprit: Culprit): Promise<Section[]> {
  const say = (text: string): Section => ({ weight: 1, render: () => text });
  if (culprit.kind === 'between') return [say(`It broke after ${culprit.good}, and no later than ${culprit.bad}.`)];
  if (culprit.kind !== 'found')
    return culprit.kind === 'not seen' ? [] : [say('No single commit could be found that broke it.')];
  const { store } = runtime.worktree;
  const { commit } = culprit;
  const [message, patch, files] = await Promise.all([
    store.messageOf(commit),
    store.patch(`${commit}^`, commit),
    store.differences(`${commit}^`, commit),
  ]);
  const about = quotation('comment', { commit }, message.slice(0, 1000));
  return [
    say(`Bisecting shows that commit ${commit} broke it. Keep what that commit meant to do.\n${about}`),
    diffSection(
      patch.toString(),
      files.map(({ path }) => path),
      'Changed by that commit',
    ),
  ];
}

/** What the model is told. Nothing if a red branch has moved on, and is green. */
export async function examineFailure(run: OpenRun): Promise<Section[] | undefined> {
  const { runtime, job, workspace, checkpoint } = run;
  const { start, redBranch, merge } = job.task;
  runtime.journal.emit({ type: 'phase', text: 'Running the checks.' });
  const checks = hasChecks(workspace) ? await runChecksOnce(runtime.worktree, workspace, job.task) : [];
  const merged = `CI tests the merge with the base, so the files are those of this branch merged with ${merge}.`;
  const sections = [...(merge ? [{ weight: 1, render: () => merged }] : []), sandboxSection(checks)];
  if (!redBranch) return sections;
  const culprit = await findCulprit(run, checks);
  // The tip has a run of its own, which will tell if it is red too.
  if (start !== redBranch.failed && (culprit.kind === 'not seen' || culprit.kind === 'fails when green'))
    return undefined;
  checkpoint.update({ culprit });
  return [...sections, ...(await culpritSections(run, culprit))];
}
