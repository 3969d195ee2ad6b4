import { minimizedComments, type Comment } from '../github/comments.js';
import { diffOf } from '../github/pulls.js';
import type { Journal } from '../journal/journal.js';
import type { RequestContext } from '../task/assign.js';
import type { Request } from '../task/request.js';
import type { Work } from '../task/task.js';
import { visibleText } from '../text/visible.js';
import { conversation, freeze, openingPost, type Frozen } from './conversation.js';
import { failingChecks } from './failing-checks.js';
import { imagesIn, type Post } from './images.js';
import type { PromptContext, Section } from '../engine/prompt-context.js';
import { diffSection, frozenReviews, reviewSection } from './pull-request.js';

const RECENT_COMMENTS = 5;

async function frozenThread({ github, request, reports }: RequestContext, comments: Comment[]): Promise<Frozen> {
  const frozen = freeze(request, comments, reports, new Set());
  const hasOthers = frozen.comments.some((comment) => !reports.some((report) => report.comment === comment));
  if (!request.thread || !hasOthers) return frozen;
  return freeze(request, comments, reports, await minimizedComments(github, request.thread.number));
}

async function pullSections(
  { github, request }: RequestContext,
  { destination, task }: Work,
  journal: Journal,
): Promise<Section[]> {
  const number = destination.pull;
  if (!number) return [];
  const onMissing = (why: string): void => {
    const text = `CI logs could not be read (${why}). The job needs the permissions actions: read, checks: read and, for CI outside Actions, statuses: read.`;
    journal.emit({ type: request.source.kind === 'ci' ? 'notice' : 'detail', text });
  };
  const [diff, checks] = await Promise.all([
    diffOf(github, number),
    failingChecks(github, request.source, task.start, (text) => journal.redactor.redact(text), onMissing),
  ]);
  const query = { ...github.repo, pull_number: number, per_page: 100 };
  const files = diff === undefined ? await github.api.paginate(github.api.pulls.listFiles, query).catch(() => []) : [];
  return [
    checks,
    diffSection(
      diff,
      files.map(({ filename }) => filename),
    ),
  ];
}

function ownPost({ source, text, thread }: Request): Post[] {
  if (source.kind === 'comment') return [{ body: text, route: `issues/comments/${source.id}` }];
  return source.kind === 'review' ? [{ body: text, route: `pulls/${thread?.number}/reviews/${source.id}` }] : [];
}

/** What GitHub knows about a request, as it stood when the request was made. */
export async function gather(
  situation: RequestContext,
  work: Work,
  comments: Comment[],
  journal: Journal,
): Promise<PromptContext> {
  const { github, request, reports } = situation;
  const { thread } = request;
  const [frozen, onPull] = await Promise.all([
    frozenThread(situation, comments),
    pullSections(situation, work, journal),
  ]);
  const reviews = work.reviews && frozenReviews(work.reviews, request);
  const inline = reviews?.threads.toReversed().flatMap(({ comments }) => comments) ?? [];
  const posts: Post[] = [
    ...ownPost(request),
    ...inline.slice(0, 50).map(({ id, body }) => ({ body, route: `pulls/comments/${id}` })),
    ...(reviews?.summaries ?? [])
      .toReversed()
      .map(({ id, body }) => ({ body, route: `pulls/${thread?.number}/reviews/${id}` })),
    ...(thread ? [{ body: thread.body, route: `issues/${thread.number}` }] : []),
    ...frozen.comments
      .slice(-20)
      .reverse()
      .map(({ id, body }) => ({ body: body ?? '', route: `issues/comments/${id}` })),
  ];
  const images = await imagesIn(github, posts, (why) =>
    journal.emit({ type: 'notice', text: `An image was not shown to the model: ${why}.` }),
  );
  const recent = frozen.comments
    .slice(-RECENT_COMMENTS)
    .reverse()
    .map(({ body }) => body ?? '');
  return {
    sections: [
      ...(thread ? [openingPost(thread)] : []),
      ...(reviews ? [reviewSection(reviews, work.task)] : []),
      ...onPull,
      conversation(frozen, reports),
    ],
    images,
    mentions: [
      ...(reviews?.threads.map(({ path }) => `/${path}`) ?? []),
      ...[thread?.title ?? '', thread?.body ?? '', ...recent].map(visibleText),
    ].join('\n'),
  };
}
