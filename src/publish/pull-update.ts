// Changes the agent's own pull request itself: its title, its summaries, and whether it closes its issue.
import { titledAnswer } from '../engine/conversation/answer.js';
import type { GitHub } from '../github/client.js';
import { isHarness, writeMarker, type PullRecord } from '../github/markers.js';
import { editPull, getPull, type Pull } from '../github/pulls.js';
import type { Proposal } from '../proposal/proposal.js';
import { titleOf } from '../report/commit-message.js';
import { splitBody } from '../report/pull-body.js';
import { withIssueLine, withOneSummary } from '../report/pull-summaries.js';
import { UserError } from '../text/errors.js';
import { paragraphs } from '../text/format.js';
import type { PullUpdate } from '../tools/builtin/update-pull-request.js';

const REMEMBERED_UPDATES = 10;

/** What the model asked for. A draft that stopped at a limit also takes the words of the run that finishes it. */
function wantedOf(proposal: Proposal, pull: Pull, record: PullRecord | undefined, finishes: boolean): PullUpdate {
  const { title, summary, isTitled, replacesTitle, files, pullUpdate } = proposal;
  // A title that a person has given it stays.
  const takesTitle = replacesTitle ?? (finishes && isTitled && pull.title === record?.provisionalTitle);
  const words = files.length > 0 ? summary : (titledAnswer(summary)?.summary ?? summary);
  return { ...(takesTitle && { title }), ...(finishes && { description: words }), ...pullUpdate };
}

/** Returns what has changed, in words that follow "Updated". */
export async function updateOwnPull(
  github: GitHub,
  number: number,
  proposal: Proposal,
  { issue, carriesOn }: { issue?: number; carriesOn: boolean },
): Promise<string[]> {
  const pull = await getPull(github, number);
  const { record, text: before } = splitBody(pull.body);
  if (pull.state !== 'open' || !(await isHarness(github, pull.user)))
    throw new UserError('It is closed, or not its own.');
  // Published again, it would undo what a later run or a person has written.
  if (record?.updatedBy?.includes(proposal.id)) return [];
  const finishes = record?.provisionalTitle !== undefined && carriesOn && proposal.stop.reason === 'finished';
  const wanted = wantedOf(proposal, pull, record, finishes);
  if (Object.keys(wanted).length === 0) return [];

  const known: PullRecord = record ?? { kind: 'pull', proposal: '', changes: [] };
  const { description, closes_issue: closes } = wanted;
  const described = description
    ? withOneSummary(before, known, description)
    : { text: before, summaries: known.summaries };
  const text = issue && closes !== undefined ? withIssueLine(described.text, issue, closes) : described.text;
  const title = wanted.title ? titleOf({ title: wanted.title }) : pull.title;
  const marker = writeMarker({
    ...known,
    summaries: described.summaries,
    updatedBy: [...(known.updatedBy ?? []), proposal.id].slice(-REMEMBERED_UPDATES),
    provisionalTitle: finishes ? undefined : known.provisionalTitle,
  });
  await editPull(github, number, { body: paragraphs(marker, text), ...(title !== pull.title && { title }) });
  return [
    title !== pull.title && 'the title',
    described.text !== before && 'the description',
    text !== described.text &&
      (closes ? 'its link to the issue, which it now closes' : 'its link to the issue, which now stays open'),
  ].flatMap((change) => change || []);
}
