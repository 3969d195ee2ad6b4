// The description and draft state of the agent's own pull request. GitHub cannot make either write depend on the head,
// so a run looks at the branch after it has written, and takes back what another run's push has made untrue.
import type { Remote } from '../git/remote.js';
import type { GitHub } from '../github/client.js';
import { editPull, getPull, setDraft, type Pull } from '../github/pulls.js';
import { proposalOf } from '../report/commit-message.js';
import { describedCommits, isReadyToMerge, splitBody, updatedPullBody, type BodyFacts } from '../report/pull-body.js';
import { uncheckedTogether } from '../report/routing.js';
import { shortSha } from '../text/format.js';
import { tryStep } from './optional-step.js';

interface StatusContext {
  github: GitHub;
  remote: Remote;
  explanations: string[];
}

export interface WantedState {
  /** What the route asks for. Work that shares the branch with another run's is a draft all the same. */
  isDraft: boolean;
  /** This run has just opened the pull request, with its own account. */
  isNew?: boolean;
}

/** What was pushed after this run's commit. */
interface Later {
  head: string;
  hasRun: boolean;
  /** The short names of the commits that no run has pushed on top of. A verdict on one of them is current. */
  current: string[];
}

async function pushedSince({ remote, explanations }: StatusContext, pull: Pull, commit: string): Promise<Later> {
  let later: Later = { head: commit, hasRun: false, current: [] };
  await tryStep('head', explanations, async () => {
    const head = (await remote.tipOf(pull.head.ref)) ?? commit;
    const commits = (await remote.commitsSince(commit, head)) ?? [];
    const newestRun = commits.findIndex(({ message }) => proposalOf(message));
    const current = newestRun < 0 ? commits : commits.slice(0, newestRun + 1);
    later = { head, hasRun: newestRun >= 0, current: current.map(({ sha }) => shortSha(sha)) };
  });
  return later;
}

async function withDraft({ github, explanations }: StatusContext, pull: Pull, draft: boolean): Promise<Pull> {
  if (Boolean(pull.draft) === draft) return pull;
  const isSet = await tryStep(draft ? 'draft' : 'ready', explanations, () => setDraft(github, pull, draft));
  return isSet ? { ...pull, draft } : pull;
}

async function write(context: StatusContext, pull: Pull, facts: BodyFacts, isDraft = true): Promise<Pull> {
  const { github, explanations } = context;
  const body = updatedPullBody(pull.body ?? '', facts);
  if (body === undefined) return pull;
  if (facts.sharedHead) explanations.push(uncheckedTogether(facts.sharedHead));
  if (body !== pull.body) await tryStep('description', explanations, () => editPull(github, pull.number, { body }));
  return withDraft(
    context,
    { ...pull, body },
    isDraft || !isReadyToMerge(facts) || splitBody(body).record?.ci?.result === 'red',
  );
}

/** Brings the pull request up to date with a run. `factsAt` gives its account of a head that another run has pushed. */
export async function refreshPull(
  context: StatusContext,
  known: Pull,
  facts: BodyFacts,
  { factsAt, isDraft, isNew }: WantedState & { factsAt: (head: string) => Promise<BodyFacts> },
): Promise<Pull> {
  const read = (fallback: Pull): Promise<Pull> => getPull(context.github, known.number).catch(() => fallback);
  const isCurrent = (pull: Pull, { current }: Later): boolean =>
    current.includes(describedCommits(pull.body ?? '').at(-1) ?? '');

  let pull = known;
  if (!isNew) {
    const before = await pushedSince(context, known, facts.commit);
    pull = await read(known);
    if (isCurrent(pull, before)) return pull;
    // An account of a shared head claims nothing, so no later push can make it untrue.
    if (before.hasRun) return write(context, pull, await factsAt(before.head));
    pull = await write(context, pull, facts, isDraft);
  }

  const after = await pushedSince(context, pull, facts.commit);
  if (!after.hasRun) return pull;
  pull = await read(pull);
  if (!isCurrent(pull, after)) return write(context, pull, await factsAt(after.head));
  // The other run's description is the last, but our "ready" may have come after its "draft".
  return isReadyToMerge(facts) && !isNew ? withDraft(context, pull, true) : pull;
}
