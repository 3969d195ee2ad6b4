// Writes CI's result into the agent's own pull request. GitHub cannot make a write depend on what was read, so this
// looks again after each, until nothing is left to change.
import type { GitHub } from '../github/client.js';
import { isHarness, type CiRecord, type PullRecord } from '../github/markers.js';
import { drafterOf, editPull, getPull, setDraft, type Pull } from '../github/pulls.js';
import { isJudgedByCi } from '../report/ci-result.js';
import { bodyWithCi, splitBody } from '../report/pull-body.js';
import type { CiSource } from '../task/ci-events.js';
import type { CiReader } from '../task/ci-state.js';
import { judgeCi, type CiVerdict } from '../task/ci-verdict.js';
import { tryStep } from './optional-step.js';

const MAX_ROUNDS = 4;

/** A draft is the harness's to undo only if it made it, and no person has made it one since. */
async function isOurDraft(github: GitHub, pull: Pull, { ci, standing }: PullRecord): Promise<boolean> {
  if (!pull.draft || !(ci?.isOurDraft ?? standing?.isReady === false)) return false;
  const drafter = await drafterOf(github, pull.number);
  return drafter === undefined || isHarness(github, drafter);
}

/** Whether a repair, which nobody asked for, must leave it a draft. */
export async function mustStayDraft(github: GitHub, pull: Pull): Promise<boolean> {
  const { record } = splitBody(pull.body);
  if (!pull.draft || !record?.standing) return false;
  return record.standing.staysDraft || !(await isOurDraft(github, pull, record).catch(() => false));
}

/** Returns whether it wrote anything. `madeDraft` counts where another run has since written over the record of that. */
async function bringUpToDate(
  reader: CiReader,
  pull: Pull,
  result: CiRecord,
  madeDraft: boolean,
  explanations: string[],
): Promise<boolean> {
  const { github } = reader;
  const { record, text } = splitBody(pull.body);
  if (!record) return false;
  const isOurs = madeDraft || (await isOurDraft(github, pull, record));
  const mayBeReady = (record.standing?.isReady ?? true) || isJudgedByCi(result, record.standing);
  const draft = result.result === 'red' || (Boolean(pull.draft) && !(isOurs && mayBeReady));
  const body = bodyWithCi(text, record, { ...result, isOurDraft: draft && (isOurs || !pull.draft) });
  // Nothing has been said of CI, and there is nothing to say yet.
  if (result.result === 'unfinished' && !record.ci) return false;
  if (body === pull.body && draft === Boolean(pull.draft)) return false;
  // The record says whose draft it is, so a run that is cut off between the two writes can be made good.
  if (draft) await editPull(github, pull.number, { body });
  if (draft !== Boolean(pull.draft))
    await tryStep(draft ? 'draft' : 'ready', explanations, () => setDraft(github, pull, draft));
  if (!draft) await editPull(github, pull.number, { body });
  return explanations.length === 0;
}

/** Nothing if the pull request has moved on from the commit. */
export async function publishCiResult(
  reader: CiReader,
  number: number,
  source: CiSource,
  explanations: string[],
): Promise<CiVerdict | undefined> {
  const read = async (): Promise<Pull | undefined> => {
    const pull = await getPull(reader.github, number);
    return pull.state === 'open' && pull.head.sha === source.sha ? pull : undefined;
  };
  let verdict: CiVerdict | undefined;
  let madeDraft = false;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const before = await read();
    if (!before) return undefined;
    verdict = await judgeCi(reader, before, source, splitBody(before.body).record);
    // Reading logs takes time, in which a person may edit the description or a repair may push.
    const pull = await read();
    if (!pull) return undefined;
    if (!(await bringUpToDate(reader, pull, verdict.record, madeDraft, explanations))) break;
    madeDraft ||= verdict.record.result === 'red' && !pull.draft;
  }
  return verdict;
}
