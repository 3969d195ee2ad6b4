// Requests that concern a pull request: commands, reviews and failed CI runs.
import type { Task } from '../engine/task.js';
import type { GitHub } from '../github/client.js';
import { isHarness, readMarker } from '../github/markers.js';
import { getPull, isBot, isFork, openPullFrom, type Pull } from '../github/pulls.js';
import { branchTip } from '../github/repository.js';
import { listReviews, threadId, type ReviewComment, type ReviewThread } from '../github/review-threads.js';
import { splitBody } from '../report/pull-body.js';
import * as answers from '../report/requests.js';
import type { TriggerSettings } from '../settings/load.js';
import { UserError } from '../text/errors.js';
import { paragraphs } from '../text/format.js';
import { visibleText } from '../text/visible.js';
import { decline, declineWithComment, type Assignment, type Destination, type RequestContext } from './assignment.js';
import { findCommand } from './command.js';
import { commandAsMeant } from './named-task.js';
import { REPAIR_PULL, repairOfPull } from './repair.js';
import { hasLabel, isOnAgentBranch, issueOf, type Request, type RequestSource } from './request.js';
import { threadsThatAsk, wasAnsweredInThreads } from './threads.js';

const ADDRESS_REVIEW = 'Address this review.';

export async function isOwn({ github, settings }: RequestContext, pull: Pull): Promise<boolean> {
  if (!isOnAgentBranch(pull, settings)) return false;
  return isBot(pull.user) || (readMarker(pull.body)?.kind === 'pull' && (await isHarness(github, pull.user)));
}

export async function destinationOf(context: RequestContext, pull: Pull): Promise<Destination> {
  if (isFork(pull)) return { kind: 'fork', pull: pull.number, base: pull.base.ref };
  const kind = (await isOwn(context, pull)) ? 'agent' : 'person';
  return { kind, branch: pull.head.ref, base: pull.base.ref, pull: pull.number };
}

/** A failed run does not always name its pull request, so it is found by its branch. */
export async function withIssue(
  github: GitHub,
  request: Request,
  settings: TriggerSettings,
): Promise<Request | undefined> {
  const { source } = request;
  if (source.kind !== 'ci' || source.watchedBranch) return request;
  for (const branch of source.branches) {
    const pull = await openPullFrom(github, branch);
    if (pull?.head.sha === source.sha && (isOnAgentBranch(pull, settings) || hasLabel(pull, settings)))
      return { ...request, issue: issueOf(pull, true) };
  }
  return undefined;
}

export const flakyCommandsOf = (pull: Pull, { kind }: Destination): string[] | undefined =>
  kind === 'agent' ? splitBody(pull.body).record?.flakyCommands : undefined;

export function belongsToRequest({ source }: Request, comment: ReviewThread['comments'][number]): boolean {
  if (source.kind === 'review') return comment.review === source.id;
  return (
    source.kind === 'review_comment' &&
    (comment.id === source.id || (comment.review !== undefined && comment.review === source.review))
  );
}

export async function mergeInto({ github }: RequestContext, pull: Pull): Promise<Partial<Task>> {
  if (isFork(pull))
    throw new UserError(
      "Patchbay does not push to forks, so it cannot merge into this branch. Use GitHub's Update branch button.",
    );
  const merge = await branchTip(github, pull.base.ref);
  if (!merge)
    throw new UserError(`The base branch, ${pull.base.ref}, no longer exists. Give the pull request another base.`);
  return { kind: 'merge', merge, title: answers.DEFAULT_TITLES.merge(pull.base.ref, pull.head.ref) };
}

/** Words that were edited in after the request are not the asker's, whoever's name is on them. */
export function isUnedited({ at }: Request, { editedAt, isMinimized }: ReviewComment): boolean {
  return !isMinimized && !(editedAt && Date.parse(editedAt) > Date.parse(at));
}

function titleAndInstruction({ kind }: RequestSource, pull: Pull, words: string): Pick<Task, 'title' | 'instruction'> {
  if (kind === 'ci') return { title: answers.DEFAULT_TITLES.repair, instruction: REPAIR_PULL };
  if (kind === 'review')
    return { title: answers.DEFAULT_TITLES.review, instruction: paragraphs(ADDRESS_REVIEW, words) };
  return { title: answers.DEFAULT_TITLES.update(pull.head.ref), instruction: words };
}

export async function assignOnPull(context: RequestContext, number: number): Promise<Assignment> {
  const { github, settings, request } = context;
  const { source } = request;
  const [pull, reviews] = await Promise.all([getPull(github, number), listReviews(github, number)]);
  const destination = await destinationOf(context, pull);
  const isWatched = destination.kind === 'agent' || hasLabel(pull, settings);

  // With a personal token the harness's own replies arrive as a review by someone who may ask.
  const isAsked = (comment: ReviewThread['comments'][number]): boolean =>
    belongsToRequest(request, comment) && !readMarker(comment.body);
  const owed = await threadsThatAsk(context, reviews.threads, isAsked);
  const inline = owed.flatMap(({ comments }) => comments.filter(isAsked));
  const withCommand = inline.find(
    (comment) => isUnedited(request, comment) && findCommand(comment.body, settings.trigger_phrase),
  );
  const command = request.command ?? commandAsMeant(findCommand(withCommand?.body, settings.trigger_phrase), settings);
  // A task's settings are chosen before the threads are read, so it is left to the event of the comment that names it.
  if (command?.verb === 'run') return decline('skipped', answers.TASK_RUNS_ELSEWHERE);
  const open = reviews.threads.filter((thread) => !thread.isResolved || (command && owed.includes(thread)));
  const asksForWork =
    source.kind !== 'review' || source.requestsChanges || owed.some((thread) => open.includes(thread));
  if (!command && !(isWatched && asksForWork)) return decline('skipped', answers.NOTHING_ASKED);
  if (pull.state !== 'open') {
    return decline('skipped', answers.PULL_IS_CLOSED, command && answers.REOPEN_PULL);
  }
  const { base = pull.base.ref } = command?.options ?? {};
  if (base !== pull.base.ref) return declineWithComment('answered', answers.baseOfPullStays(pull.base.ref, base));
  // Publishing again is harmless.
  if (context.inputs?.mode?.trim() !== 'publish' && (await wasAnsweredInThreads(context, owed)))
    return decline('skipped', answers.ALREADY_HANDLED);
  const repair = source.kind === 'ci' ? await repairOfPull(context, source, pull, destination) : undefined;
  if (repair?.kind === 'decline') return repair;

  // Whichever event of a review comes first, the request holds both the review's text and its command.
  const summary = reviews.summaries.find(
    (comment) => source.kind === 'review_comment' && comment.id === source.review && isUnedited(request, comment),
  );
  const texts = [summary?.body, request.text, !request.command && withCommand?.body];
  const words = paragraphs(...texts.map((text) => text && visibleText(text)));
  const task: Task = {
    kind: 'fix',
    request: request.key,
    ...titleAndInstruction(source, pull, words),
    start: pull.head.sha,
    isRepair: source.kind === 'ci',
    isFromFork: destination.kind === 'fork',
    flakyCommands: flakyCommandsOf(pull, destination),
    threads: open.map((thread) => ({
      id: threadId(thread),
      comments: thread.comments.map(({ id }) => id),
      isOwed: owed.includes(thread),
    })),
    ...(command?.verb === 'merge' && (await mergeInto(context, pull))),
  };
  const { record, testsMerge } = repair ?? {};
  const hasOwnWords = source.kind === 'review' ? source.requestsChanges || request.text.trim() : summary?.body.trim();
  const isPlain = !command || command.verb === 'fix';
  const threadComment = isPlain && !hasOwnWords ? inline.at(-1)?.id : undefined;
  return {
    kind: 'work',
    task,
    destination,
    command,
    record,
    testsMerge,
    threadComment,
    reviews: { ...reviews, threads: open },
  };
}
