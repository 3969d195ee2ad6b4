// Takes a finding from the model, or says why not.
import { hunksOf, type LineRange } from '../../git/hunks.js';
import type { Store } from '../../git/store.js';
import type { Proposal } from '../../proposal/proposal.js';
import { overlap, placesOf, textAt, wasRaised, withSuggestion } from '../../proposal/quote.js';
import {
  isSameTest,
  MAX_FINDING_SIZE,
  MAX_FINDINGS,
  NO_FINDINGS,
  toPost,
  type ReviewFinding,
} from '../../proposal/review.js';
import { keepStart, oneLine } from '../../text/clip.js';
import { UserError } from '../../text/errors.js';
import { paragraphs } from '../../text/format.js';
import { REPORT_FINDING, reportFinding, type FindingInput } from '../../tools/builtin/report-finding.js';
import type { Tool } from '../../tools/tool.js';
import { FINISHED, type OpenRun, type Session } from '../kinds/kind.js';
import { quotation, type Section } from '../prompt/prompt-context.js';
import { inspectorOf, prove, type Proven } from './finding-proofs.js';
import type { EarlierFinding, Task } from '../task.js';

const ON_BASE = {
  passes: 'It passes on the base, so this is a regression.',
  fails: 'It fails on the base too, so the review will say that this change may not be the cause.',
  unknown: 'It could not run on the base, as happens with new code.',
};

/** A line end around the quote would bring another line into the finding. */
function tidied({ path, quote, body, suggestion, proof }: FindingInput): ReviewFinding {
  for (const [name, text = ''] of Object.entries({ quote, body, suggestion, command: proof })) {
    const longest = MAX_FINDING_SIZE[name as keyof typeof MAX_FINDING_SIZE];
    if (text.length > longest) throw new UserError(`The ${name} is longer than ${longest} characters. Shorten it.`);
  }
  const [exact, replacement] = [quote, suggestion].map((text) => text?.replaceAll('\r\n', '\n'));
  const ends = new RegExp(`^\\n{0,${/^\n*/.exec(exact ?? '')?.[0].length}}|\\n+$`, 'g');
  return { path, body, quote: exact?.replace(ends, '') ?? '', suggestion: replacement?.replace(ends, '') };
}

async function locate(
  { runtime, job }: OpenRun,
  { path, quote }: ReviewFinding,
): Promise<{ text: string; place: LineRange }> {
  const { store } = runtime.worktree;
  const text = await textAt(store, job.task.start, path);
  if (text === undefined) throw new UserError(`${path} is not a file of the commit under review.`);
  const [place, ...more] = placesOf(text, quote);
  if (!place) throw new UserError(`The quote is not in ${path} as it was committed. Copy it exactly.`);
  if (more.length > 0) {
    const lines = [place, ...more].map(({ first }) => first).join(', ');
    throw new UserError(`The quote is at lines ${lines}. Include more of the text around it.`);
  }
  if (await wasRaised(store, job.task.start, { path, text, place }, job.task.review?.earlier ?? []))
    throw new UserError(`An earlier ${job.task.kind} raised this code, so it is not raised again.`);
  return { text, place };
}

/**
 * What was last reviewed, as it would be on today's base, so that the base's own lines are not taken for the author's.
 * Where the two conflict, all of the author's change to that file is new.
 */
export async function lastReviewed(
  store: Store,
  { review: { since, sinceBase } = { earlier: [] }, mergeBase }: Task,
): Promise<string | undefined> {
  if (!since || !sinceBase || !mergeBase || sinceBase === mergeBase) return since;
  const { tree, conflicts } = await store.replayWithConflicts(sinceBase, since, mergeBase);
  return store.treeWith(
    tree,
    (await store.differences(tree, mergeBase)).filter(({ path }) => conflicts.includes(path)),
  );
}

/** Otherwise each push would bring new opinions on code that has been reviewed. */
async function refuseOpinionOnOldCode({ runtime, job }: OpenRun, path: string, place: LineRange): Promise<void> {
  const { store } = runtime.worktree;
  const reviewed = await lastReviewed(store, job.task);
  if (!reviewed) return;
  const hunks = await hunksOf(store, reviewed, job.task.start, path);
  if (!hunks.some((hunk) => overlap(hunk, place)))
    throw new UserError('This code has not changed since the last review, so only a finding with a proof is taken.');
}

async function whyNotOffered(run: OpenRun, finding: ReviewFinding, proven?: Proven): Promise<string | undefined> {
  if (finding.suggestion === undefined) return undefined;
  const { objection } = await withSuggestion(inspectorOf(run), run.job.task.start, finding);
  if (objection) return `The suggestion is not offered, because ${objection}.`;
  const output = await proven?.failureWith(finding);
  return output === undefined
    ? undefined
    : `The suggestion is not offered: the proof does not pass with it.\n${output}`;
}

/** Returns what the model is told. */
async function recordFinding(run: OpenRun, input: FindingInput): Promise<string> {
  const { checkpoint, workspace } = run;
  const finding = tidied(input);
  const { text, place } = await locate(run, finding);
  const review = checkpoint.draft.review ?? NO_FINDINGS;
  const isSame = ({ path, quote }: ReviewFinding): boolean =>
    path === finding.path &&
    (quote.includes(finding.quote) || finding.quote.includes(quote)) &&
    placesOf(text, quote).some((other) => overlap(other, place));
  const replaced = review.findings.filter(isSame);
  if (review.findings.length - replaced.length >= MAX_FINDINGS) throw new UserError('That is enough. Answer now.');
  const { proof: command } = input;
  if (!command && replaced.some(({ proof }) => proof))
    throw new UserError('You have reported this code with a proof. To replace that finding, give the proof again.');
  if (!command) await refuseOpinionOnOldCode(run, finding.path, place);

  const { proven, refusal } = await workspace.untimed(async () => {
    const result = command ? await prove(run, command) : undefined;
    return { proven: result, refusal: await whyNotOffered(run, finding, result) };
  });
  const isHunt = run.job.task.kind === 'hunt';
  if (isHunt && review.findings.some((other) => !replaced.includes(other) && isSameTest(other.proof, proven?.proof)))
    throw new UserError('Another finding has this proof. Give each a test in a file of its own.');
  const recorded = { ...finding, proof: proven?.proof, ...(refusal && { suggestion: undefined }) };
  const findings = [...review.findings.filter((other) => !replaced.includes(other)), recorded];
  checkpoint.update({ review: { ...review, findings } });
  await checkpoint.save();
  return paragraphs(
    proven
      ? `Recorded as reproduced.${proven.proof.onBase ? ` ${ON_BASE[proven.proof.onBase]}` : ''}`
      : 'Recorded as not reproduced.',
    replaced.length > 0 && 'It replaces your earlier finding on this code.',
    isHunt && !proven && 'Without a proof it is not filed.',
    !isHunt &&
      !toPost(findings).includes(recorded) &&
      'It will not be posted: the review has its limit of such findings.',
    refusal ?? (proven && finding.suggestion !== undefined && 'The proof passes with the suggestion.'),
    proven?.proof.output,
  );
}

export function findingTools(run: OpenRun): Tool[] {
  // Without it nothing would ever be found.
  if (!run.workspace.permissions.isOffered(REPORT_FINDING))
    throw new UserError(
      `permissions: a rule denies ${REPORT_FINDING}, which a ${run.job.task.kind} needs. Add a rule that allows it.`,
    );
  return [reportFinding((finding) => recordFinding(run, finding))];
}

/** Nothing that the model wrote is kept but its findings. */
export async function lookForDefects({ agent, runtime, checkpoint }: Session): Promise<Proposal['stop']> {
  const result = await agent.run();
  await runtime.worktree.switchTo(runtime.worktree.baseline);
  if (result.reason !== 'finished') return result;
  checkpoint.update({ summary: result.answer });
  return FINISHED;
}

export function earlierSection(earlier: readonly EarlierFinding[]): Section {
  return {
    weight: 1,
    render(characters, mayShow) {
      const lines = earlier
        .filter(({ path }) => mayShow(path))
        .map(({ path, quote, title }) => `${path}: ${oneLine(quote, 160)}${title ? ` (${oneLine(title, 120)})` : ''}`);
      const list = quotation('review', {}, keepStart(lines.join('\n'), characters));
      return lines.length > 0 ? `Earlier runs raised this code. Do not raise it again:\n${list}` : '';
    },
  };
}
