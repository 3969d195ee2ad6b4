import { diffSection } from '../engine/prompt/diff-section.js';
import type { PromptContext, Section } from '../engine/prompt/prompt-context.js';
import { minimizedComments, type Comment } from '../github/comments.js';
import { changedPaths, diffOf, getPull } from '../github/pulls.js';
import type { Reviews } from '../github/review-threads.js';
import type { Journal } from '../journal/journal.js';
import { imageSkipped } from '../report/missing-context.js';
import type { RequestContext, Work } from '../task/assignment.js';
import { issueOf, type Request } from '../task/request.js';
import { oneLine } from '../text/clip.js';
import { ParseAllowance } from '../text/markdown-cost.js';
import { visibleText } from '../text/visible.js';
import { commentsAtRequest, conversationSection, issueSection, type CommentsAtRequest } from './conversation.js';
import { failingChecks } from './failing-checks.js';
import { imagesIn, type Post } from './images.js';
import { reviewsAtRequest, reviewSection } from './pull-request.js';
import { related } from './related.js';
import { taskHistory } from './task-history.js';

const RECENT_COMMENTS = 5;

async function visibleComments(
  { github, request, reports }: RequestContext,
  comments: Comment[],
): Promise<CommentsAtRequest> {
  const atRequest = commentsAtRequest(request, comments, reports, new Set());
  const hasOthers = atRequest.comments.some((comment) => !reports.some((report) => report.comment === comment));
  if (!request.issue || !hasOthers) return atRequest;
  return commentsAtRequest(request, comments, reports, await minimizedComments(github, request.issue.number));
}

async function pullSections(
  context: RequestContext,
  { destination, task }: Work,
  journal: Journal,
): Promise<Section[]> {
  const { github } = context;
  const number = destination.pull;
  if (task.redBranch) return [await failingChecks(context, task.redBranch.failed, journal)];
  if (!number) return [];
  // A review makes its own diff, of the very commit that it reads.
  if (task.kind === 'review') return [await failingChecks(context, task.start, journal)];
  // Where the request is on the pull request, the event has its description.
  const lacksDescription = destination.kind === 'agent' && context.request.issue?.number !== number;
  const [diff, checks, own] = await Promise.all([
    diffOf(github, number),
    failingChecks(context, task.start, journal),
    lacksDescription ? getPull(github, number).catch(() => undefined) : undefined,
  ]);
  const paths = diff === undefined ? await changedPaths(github, number).catch(() => []) : [];
  return [...(own ? [issueSection(issueOf(own, true))] : []), checks, diffSection(diff, paths)];
}

function branchSection({ request, settings }: RequestContext, { destination, command }: Work): Section {
  const name = (branch = ''): string => JSON.stringify(oneLine(branch, 200));
  const { pull, base } = destination;
  const which = pull
    ? `The files are those of pull request #${pull}, which is aimed at the branch ${name(base)}.`
    : `The files are those of the branch ${name(base)}.`;
  const other = `If another branch is meant, change nothing, and say that \`${settings.trigger_phrase} ${command?.verb === 'plan' ? 'plan' : 'fix'} --base NAME\` on an issue asks for it.`;
  return { weight: 0.1, render: () => (request.actor ? `${which} ${other}` : which) };
}

function ownPost({ source, text, issue }: Request): Post[] {
  if (source.kind === 'comment') return [{ body: text, apiPath: `issues/comments/${source.id}` }];
  return source.kind === 'review' ? [{ body: text, apiPath: `pulls/${issue?.number}/reviews/${source.id}` }] : [];
}

/** Where images are looked for. Only the first few are sent, so the nearest to the request come first. */
function postsOf(request: Request, reviews: Reviews | undefined, conversation: Comment[]): Post[] {
  const { issue } = request;
  const inline = reviews?.threads.toReversed().flatMap(({ comments }) => comments) ?? [];
  return [
    ...ownPost(request),
    ...inline.slice(0, 50).map(({ id, body }) => ({ body, apiPath: `pulls/comments/${id}` })),
    ...(reviews?.summaries ?? [])
      .slice(-20)
      .toReversed()
      .map(({ id, body }) => ({ body, apiPath: `pulls/${issue?.number}/reviews/${id}` })),
    ...(issue ? [{ body: issue.body, apiPath: `issues/${issue.number}` }] : []),
    ...conversation
      .slice(-20)
      .reverse()
      .map(({ id, body }) => ({ body: body ?? '', apiPath: `issues/comments/${id}` })),
  ];
}

/** What GitHub knows about a request, as it stood when the request was made. */
export async function gather(
  context: RequestContext,
  work: Work,
  comments: Comment[],
  journal: Journal,
): Promise<PromptContext> {
  const { github, request, reports } = context;
  const { issue } = request;
  const [atRequest, onPull, nearby, history] = await Promise.all([
    visibleComments(context, comments),
    pullSections(context, work, journal),
    related(context, work, journal),
    taskHistory(context, work, journal),
  ]);
  const reviews = work.reviews && reviewsAtRequest(work.reviews, request);
  const posts = postsOf(request, reviews, atRequest.comments);
  const images = await imagesIn(github, posts, (why) => journal.emit({ type: 'notice', text: imageSkipped(why) }));
  const recent = atRequest.comments
    .slice(-RECENT_COMMENTS)
    .reverse()
    .map(({ body }) => body ?? '');
  const allowance = new ParseAllowance();
  return {
    sections: [
      branchSection(context, work),
      ...(issue ? [issueSection(issue)] : []),
      ...(reviews ? [reviewSection(reviews, work.task)] : []),
      ...history,
      ...onPull,
      ...nearby.sections,
      conversationSection(atRequest, reports),
    ],
    images,
    mentions: [
      ...(reviews?.threads.map(({ path }) => `/${path}`) ?? []),
      ...[issue?.title ?? '', issue?.body ?? '', ...nearby.mentions, ...recent].map((text) =>
        visibleText(text, allowance),
      ),
    ].join('\n'),
  };
}
