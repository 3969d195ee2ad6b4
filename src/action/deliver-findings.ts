// Delivers a review, a hunt or a reproduction. Nothing here can push, whatever files the proposal holds.
import { applyChange } from '../proposal/change.js';
import { inspect, type Inspector } from '../proposal/inspect.js';
import { placeFindings } from '../proposal/place-findings.js';
import { saveProposal, type Proposal } from '../proposal/proposal.js';
import { NO_FINDINGS } from '../proposal/review.js';
import { onlyTests, patchOfTests } from '../proposal/scratch-tests.js';
import { fileFindings } from '../publish/hunt.js';
import type { PublishTarget } from '../publish/publish.js';
import { publishReview, type PostedReview } from '../publish/review.js';
import { briefReport } from '../report/comment.js';
import { huntHeadline } from '../report/hunt.js';
import { reproductionHeadline, testAndOutput, type ShownTest } from '../report/reproduction.js';
import { listedFindings, reviewHeadline, reviewNotPosted } from '../report/review.js';
import { protectedPaths } from '../settings/protected-paths.js';
import { messageOf } from '../text/errors.js';
import { paragraphs } from '../text/format.js';
import { reproductionOf } from '../verify/verdict/reproduction.js';
import type { Connections, Repo } from './connections.js';
import { mayWrite } from './context.js';
import type { Outcome } from './outcome.js';
import type { SavedState } from './saved-state.js';

const ROOM_FOR_FINDINGS = 35_000;

interface Delivered {
  result: 'reviewed' | 'answered' | 'failed';
  /** Before and after the model's account. */
  intro?: string;
  rest?: string;
  /** What was proved could not be filed. */
  isLost?: boolean;
}

/** Never from the proposal, whose word for it could put a comment on any line. */
async function mergeBaseOf({ remote }: Repo, commit: string, base: string | undefined): Promise<string | undefined> {
  const tip = base && (await remote.tipOf(base));
  return tip && remote.mergeBase(commit, tip);
}

async function deliverReview(
  { action, github }: Connections,
  state: SavedState,
  repo: Repo,
  inspector: Inspector,
  proposal: Proposal,
  { destination: { pull = 0, base }, isFocused, isOnPush }: PublishTarget,
): Promise<Delivered> {
  const { stop, base: commit, review: { findings, fixed } = NO_FINDINGS } = proposal;
  if ((stop.reason === 'error' || stop.reason === 'cancelled') && findings.length + fixed.length === 0)
    return { result: stop.reason === 'error' ? 'failed' : 'answered' };

  const unposted = async (...explanations: string[]): Promise<PostedReview> => ({
    placed: await placeFindings(inspector, { commit }, findings, []),
    isPosted: false,
    explanations,
  });
  const mergeBase = await mergeBaseOf(repo, commit, base).catch(() => undefined);
  const { placed, isPosted, url, explanations } = mayWrite(action)
    ? await publishReview(github, inspector, proposal, { pull, mergeBase, isFocused, isOnPush }).catch(
        (error: unknown) => unposted(reviewNotPosted(messageOf(error))),
      )
    : await unposted();
  if (isPosted && stop.reason === 'finished' && !isFocused) state.updateRecord({ reviewed: commit });
  const link = url && placed.findings.length > 0 ? ` [See the review](${url}).` : '';
  return {
    result: isPosted || !mayWrite(action) ? 'reviewed' : 'answered',
    intro: paragraphs(reviewHeadline(proposal, placed) + link, ...explanations),
    rest: isPosted ? undefined : listedFindings(placed.findings, ROOM_FOR_FINDINGS).text,
  };
}

async function deliverHunt(
  { action, github }: Connections,
  inspector: Inspector,
  proposal: Proposal,
  { settings }: PublishTarget,
): Promise<Delivered> {
  if (proposal.stop.reason === 'error' && !proposal.review?.findings.length) return { result: 'failed' };
  const options = { settings, runUrl: action.runUrl, mayFile: mayWrite(action) };
  const { filed, others, known, hasFailed, explanations } = await fileFindings(github, inspector, proposal, options);
  return {
    result: 'reviewed',
    intro: paragraphs(huntHeadline(proposal, filed, others.length, known), ...explanations),
    rest: listedFindings(others, ROOM_FOR_FINDINGS).text,
    isLost: hasFailed,
  };
}

async function testOf(inspector: Inspector, { base, files }: Proposal): Promise<ShownTest> {
  const { store } = inspector;
  const tree = await onlyTests(store, base, await applyChange(store, base, files));
  return patchOfTests(inspector, base, tree).then(
    (patch) => ({ patch }),
    (error: unknown) => ({ problem: messageOf(error) }),
  );
}

async function deliverReproduction(state: SavedState, inspector: Inspector, proposal: Proposal): Promise<Delivered> {
  if (proposal.stop.reason === 'error' && proposal.files.length === 0) return { result: 'failed' };
  const test = await testOf(inspector, proposal);
  const result = reproductionOf(proposal.evidence);
  const command = result.isReproduced && result.failures[0]?.check.head.command;
  if (command && test.patch) state.updateRecord({ test: { command, patch: test.patch, tests: [] } });
  return {
    result: 'answered',
    intro: reproductionHeadline(proposal, result, test, state.current.triggerPhrase),
    rest: testAndOutput(proposal, result, test),
  };
}

export async function deliverFindings(
  connections: Connections,
  state: SavedState,
  repo: Repo,
  proposal: Proposal,
  target: PublishTarget,
): Promise<Outcome> {
  const { action, folder, journal } = connections;
  const { redactor } = journal;
  const { stop, notes } = proposal;
  const inspector = { store: repo.store, redactor, isProtected: protectedPaths(target.settings) };
  const { kind } = target;
  // The file is uploaded as an artifact, so it holds no more than a push could.
  const screened =
    kind !== 'reproduce' ? { ...proposal, files: [], withheld: [] } : (await inspect(proposal, inspector)).proposal;
  saveProposal(folder.proposal, screened);
  state.updateRecord({ todos: notes.todos, approvals: notes.approvals });

  const deliver = (): Promise<Delivered> => {
    if (kind === 'review') return deliverReview(connections, state, repo, inspector, screened, target);
    return kind === 'hunt'
      ? deliverHunt(connections, inspector, screened, target)
      : deliverReproduction(state, inspector, proposal);
  };
  const { result, intro, rest, isLost } = await deliver();
  const { issue, triggerPhrase } = state.current;
  const context = { triggerPhrase, hasIssue: issue !== undefined, runUrl: action.runUrl };
  return redactor.redactData<Outcome>({
    outputs: {
      result,
      stop_reason: isLost ? 'error' : stop.reason,
      cost_usd: notes.costUsd.toFixed(4),
      proposal_path: folder.proposal,
    },
    message: `${stop.detail}\nResult: ${result}.`.trim(),
    report: briefReport(screened, { intro, rest }, context),
  });
}
