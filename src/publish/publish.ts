// route → branch → pull request → replies. It never reads the workspace, and a second call changes nothing.
import type { KindName } from '../engine/task.js';
import type { Remote } from '../git/remote.js';
import type { Store } from '../git/store.js';
import type { GitHub } from '../github/client.js';
import { isHarness } from '../github/markers.js';
import { getPull, type Pull } from '../github/pulls.js';
import type { OpenThread } from '../journal/events.js';
import type { Inspected } from '../proposal/inspect.js';
import { pullNotOpened, pushFailed } from '../report/publish-errors.js';
import type { PublishResult } from '../report/publish-result.js';
import { describedVerdict, isReadyToMerge, splitBody, type BodyFacts } from '../report/pull-body.js';
import { redBranchText } from '../report/red-branch.js';
import { alreadyOnBranch, alreadyRejected, mergeByHand, NO_PULL_TO_UPDATE } from '../report/routing.js';
import { protectedPaths } from '../settings/protected-paths.js';
import type { Settings } from '../settings/schema.js';
import type { Destination } from '../task/assignment.js';
import { issueOfBranch } from '../task/branches.js';
import { writeAgentBranch, type BranchContext } from './agent-branch.js';
import { bodyFacts, filesSince } from './body-facts.js';
import { BranchWriter, commitByPush, type WrittenCommit } from './branch-writer.js';
import { mustStayDraft } from './ci-result.js';
import { keepDiagnosis } from './diagnosis.js';
import { tryStep } from './optional-step.js';
import { openPull, wasOpenedFor, wasTold } from './pull-request.js';
import { refreshPull, type WantedState } from './pull-status.js';
import { updateOwnPull } from './pull-update.js';
import { answerThreads } from './replies.js';
import {
  branchRules,
  changeFacts,
  chooseRoute,
  isEmpty,
  pullToRead,
  type AgentBranchRoute,
  type PullBranchRoute,
  type Route,
} from './route.js';
import { commitByApi, pushOrSign } from './signing.js';

/** Where the work belongs, and under which settings. None of it comes from the proposal. */
export interface PublishTarget {
  kind: KindName;
  /** Of a review: see `Task`. */
  isFocused?: boolean;
  isRepair?: boolean;
  unless?: string;
  /** A push started the review, and nobody asked. */
  isOnPush?: boolean;
  /** The request had `--draft`. */
  isDraft?: boolean;
  /** The request is only what was written in review threads. */
  isInThreads?: boolean;
  settings: Settings;
  destination: Destination;
  defaultBranch: string;
  threads: OpenThread[];
}

interface PublishContext extends BranchContext {
  settings: Settings;
  runUrl: string;
  isRepair?: boolean;
  isDraftAsked?: boolean;
  /** In place of the route's. */
  purpose?: string;
  /** Each step adds what the user should know. */
  explanations: string[];
}

type Published = Omit<PublishResult, 'explanations'> & { wasProvisional?: boolean };

/** Never throws: if the work cannot be pushed, the result is a patch and the reason. */
export async function publish(
  { github, store, remote, runUrl }: { github: GitHub; store: Store; remote: Remote; runUrl: string },
  change: Inspected,
  { kind, settings, destination, defaultBranch, threads, isRepair, isDraft, isInThreads }: PublishTarget,
): Promise<PublishResult> {
  const sign = commitByApi(github, store, remote);
  const writeCommit = settings.sign_commits ? sign : pushOrSign(commitByPush(store, remote), sign);
  const writer = new BranchWriter(store, remote, writeCommit, change, protectedPaths(settings), settings);
  const rules = branchRules({ settings, defaultBranch });
  const explanations: string[] = [];
  const red = destination.kind === 'agent' &&
    destination.repairs && { ...destination.repairs, branch: destination.base };
  const purpose = red ? redBranchText(red.branch, red.url, change.proposal) : undefined;
  const context = {
    github,
    store,
    remote,
    writer,
    rules,
    change,
    settings,
    runUrl,
    isRepair,
    isDraftAsked: isDraft,
    purpose,
    explanations,
  };
  const published = { ...(await publishChange(context, destination)), explanations };
  if (red && change.files.length === 0 && change.proposal.stop.reason === 'finished')
    await tryStep('issue', explanations, async () =>
      explanations.push(await keepDiagnosis(github, red, change.proposal, runUrl)),
    );
  const updated = await updateItself(
    context,
    destination,
    published,
    kind === 'fix' && !isRepair && !threads.some(({ isOwed }) => isOwed),
  );
  const { pull } = destination;
  let isAnsweredInThreads = false;
  if (pull)
    await tryStep('replies', explanations, async () => {
      isAnsweredInThreads = await answerThreads(github, pull, { threads, isOnlyPlace: isInThreads }, change, {
        ...published,
        updated,
      });
    });
  return { ...published, updated, isAnsweredInThreads };
}

/** The words of a merge, a repair or an answer to a review describe only a part of the work. */
async function updateItself(
  context: PublishContext,
  destination: Destination,
  published: Published,
  isWholeWork: boolean,
): Promise<string[]> {
  const {
    github,
    change: { proposal },
    explanations,
    settings,
  } = context;
  const isAsked = Boolean(proposal.pullUpdate ?? proposal.replacesTitle);
  // Its words must not describe a change that went elsewhere.
  const number = published.result === 'answered' ? destination.pull : published.pull?.number;
  if (destination.kind !== 'agent' || !number || number !== (destination.pull ?? number)) {
    if (proposal.pullUpdate?.title ?? proposal.pullUpdate?.description) explanations.push(NO_PULL_TO_UPDATE);
    return [];
  }
  let updated: string[] = [];
  const options = {
    issue: issueOfBranch(destination.branch, settings),
    carriesOn: isWholeWork && Boolean(published.pull),
  };
  if (isAsked || published.wasProvisional)
    await tryStep(
      'update',
      explanations,
      async () => (updated = await updateOwnPull(github, number, proposal, options)),
    );
  return updated;
}

async function publishChange(context: PublishContext, destination: Destination): Promise<Published> {
  try {
    return await followRoute(context, await findRoute(context, destination));
  } catch (error) {
    return { ...asPatch(context, pushFailed(error as Error)), wasRefused: true };
  }
}

async function findRoute(
  { github, change, rules, isDraftAsked }: PublishContext,
  destination: Destination,
): Promise<Route> {
  const facts = { ...changeFacts(change), isDraftAsked };
  const number = pullToRead(destination, facts);
  if (!number) return chooseRoute(destination, facts, undefined, rules);
  const pull = await getPull(github, number).catch((error: unknown) => {
    // With nothing to push, the answer stands even if the pull request cannot be read.
    if (isEmpty(facts)) return undefined;
    throw error;
  });
  return chooseRoute(destination, facts, pull, rules);
}

async function followRoute(context: PublishContext, route: Route): Promise<Published> {
  const { change, explanations } = context;
  switch (route.kind) {
    case 'nothing':
      if (route.explanation) explanations.push(route.explanation);
      return { result: 'answered' };
    case 'patch':
      return asPatch(context, route.explanation);
    case 'pull-status': {
      const checked = { commit: change.proposal.base, wasRebased: false, isOurs: false, joinsAnotherRun: false };
      const facts = await bodyFacts(context, checked, route.pull.base.ref);
      return { result: 'answered', ...laterRound(route.pull, await updatePull(context, route.pull, facts, route)) };
    }
    case 'pull-branch':
      return toPullBranch(context, route);
    case 'agent-branch':
      return toAgentBranch(context, route);
  }
}

function asPatch({ change, explanations }: PublishContext, why: string): Published {
  explanations.push(why);
  if (change.proposal.merge) explanations.push(mergeByHand(change.proposal.merge));
  return { result: 'proposed' };
}

/** A commit that someone else made is never reported as this run's. */
function pushedTo({ explanations }: PublishContext, branch: string, written: WrittenCommit): Omit<Published, 'result'> {
  const { commit, wasRebased, isOurs } = written;
  if (!isOurs) explanations.push(alreadyOnBranch(branch));
  return { branch, wasRebased, commit: isOurs ? commit : undefined };
}

async function updatePull(context: PublishContext, pull: Pull, own: BodyFacts, wanted: WantedState): Promise<Pull> {
  const isDraftAsked = Boolean(context.isDraftAsked ?? (pull.draft && splitBody(pull.body).record?.isDraftAsked));
  const isHeld = isDraftAsked || (Boolean(context.isRepair) && (await mustStayDraft(context.github, pull)));
  const facts = isHeld ? { ...own, mustStayDraft: true, isDraftAsked } : own;
  const factsAt = async (head: string): Promise<BodyFacts> => ({
    ...facts,
    mergeBase: undefined,
    ...(await filesSince(context, pull.base.ref, head)),
    sharedHead: head,
  });
  return refreshPull(context, pull, facts, { ...wanted, isDraft: wanted.isDraft || isHeld, factsAt });
}

async function toPullBranch(context: PublishContext, route: PullBranchRoute): Promise<Published> {
  const { github, writer } = context;
  const written = await writer.append(route.branch);
  if (!written) return toAgentBranch(context, route.onConflict);
  const pushed = pushedTo(context, route.branch, written);
  const facts = await bodyFacts(context, written, route.isOwn ? route.pull.base.ref : undefined);
  const pull = route.isOwn ? await updatePull(context, route.pull, facts, route) : route.pull;
  const isNews = written.isOurs && facts.ciNote && !route.isOwn && !(await wasTold(github, pull.number, facts.ciNote));
  return {
    result: written.isOurs ? 'updated' : 'answered',
    ...pushed,
    ...(route.isOwn ? laterRound(route.pull, pull) : { pull: linkTo(pull) }),
    ciNote: isNews ? facts.ciNote : undefined,
  };
}

async function toAgentBranch(context: PublishContext, route: AgentBranchRoute): Promise<Published> {
  const { github, settings, explanations } = context;
  if (route.explanation) explanations.push(route.explanation);
  const attempt = await writeAgentBranch(context, route);
  if (attempt.kind === 'rejected') {
    explanations.push(alreadyRejected(attempt.pull.number));
    return { result: 'skipped' };
  }

  const { written } = attempt;
  const { name: branch, open, tip } = attempt.branch;
  const isFirstCommit = !tip && written.isOurs && !written.wasRebased && !context.change.proposal.merge;
  const base = isFirstCommit ? undefined : (open?.base.ref ?? route.base);
  const facts = {
    ...(await bodyFacts(context, written, base)),
    purpose: context.purpose ?? route.purpose,
    mustStayDraft: route.isBeside ?? context.isDraftAsked,
    isDraftAsked: context.isDraftAsked,
  };
  const pushed = pushedTo(context, branch, written);
  let pull: Pull;
  try {
    const newPull = { branch, base: route.base, draft: route.isDraft || !isReadyToMerge(facts) };
    pull = open ?? (await openPull(github, newPull, facts, settings, explanations));
  } catch (error) {
    explanations.push(pullNotOpened(github.webUrl, route.base, branch, error));
    return { result: written.isOurs ? 'pushed' : 'answered', ...pushed, wasRefused: true };
  }
  const isOpener = wasOpenedFor(pull, facts.proposal);
  // A person may have opened it meanwhile, and their description is never edited.
  if (isOpener || (await isHarness(github, pull.user)))
    pull = await updatePull(context, pull, facts, { isDraft: route.isDraft, isNew: isOpener && !open });
  return { result: isOpener ? 'opened' : written.isOurs ? 'updated' : 'answered', ...pushed, pull: linkTo(pull) };
}

function laterRound(before: Pull, after: Pull): Pick<Published, 'pull' | 'verdict' | 'wasProvisional'> {
  return {
    pull: linkTo(after),
    verdict: { before: describedVerdict(before.body), now: describedVerdict(after.body) },
    wasProvisional: splitBody(after.body).record?.provisionalTitle !== undefined,
  };
}

function linkTo({ number, html_url, draft }: Pull): PublishResult['pull'] {
  return { number, url: html_url, draft: Boolean(draft) };
}
