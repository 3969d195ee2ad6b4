// What became of a task's earlier pull requests, so that it does not propose again what was turned down.
import { element, quotation, type Section } from '../engine/prompt/prompt-context.js';
import type { GitHub } from '../github/client.js';
import { listComments, minimizedComments } from '../github/comments.js';
import { readMarker } from '../github/markers.js';
import { isBot, type Pull } from '../github/pulls.js';
import { canWrite } from '../github/repository.js';
import { listReviews, type ReviewComment } from '../github/review-threads.js';
import type { Journal } from '../journal/journal.js';
import { splitBody } from '../report/pull-body.js';
import type { RequestContext, Work } from '../task/assignment.js';
import { branchesNamed } from '../task/branches.js';
import { isOwn } from '../task/pull-assignment.js';
import { keepEnds, oneLine, takeWithin } from '../text/clip.js';
import { messageOf } from '../text/errors.js';
import { count } from '../text/format.js';
import { withoutInvisibleCharacters } from '../text/invisible.js';
import { ParseAllowance } from '../text/markdown-cost.js';
import { visibleText } from '../text/visible.js';
import { listSection } from './related.js';

const MAX_PULLS = 5;
const MAX_AUTHORS = 20;
const MAX_COMMENT = 2000;

async function lastPulls(context: RequestContext, branch: string): Promise<Pull[]> {
  const pulls: Pull[] = [];
  for await (const { tip, open, closed } of branchesNamed(context.github, branch.replace(/--\d+$/, ''))) {
    if (!tip && !open && closed.length === 0) break;
    // Anyone can open a pull request from a branch, and give it a title.
    for (const pull of open ? [open, ...closed] : closed) if (await isOwn(context, pull)) pulls.push(pull);
  }
  return pulls.toSorted((a, b) => b.number - a.number).slice(0, MAX_PULLS);
}

/** Oldest first: the conversation, the reviews and their threads. */
async function commentsOn(github: GitHub, number: number): Promise<Pick<ReviewComment, 'author' | 'body'>[]> {
  const [comments, minimized, { threads, summaries }] = await Promise.all([
    listComments(github, number),
    minimizedComments(github, number),
    listReviews(github, number),
  ]);
  const all = [
    ...comments.map(({ id, user, body, created_at }) => ({
      author: user?.login,
      body: body ?? '',
      createdAt: created_at,
      isMinimized: minimized.has(id),
    })),
    ...summaries,
    ...threads.flatMap((thread) => thread.comments),
  ];
  return all
    .filter(({ body, isMinimized }) => body.trim() && !isMinimized && !readMarker(body))
    .toSorted((a, b) => Date.parse(a.createdAt) - Date.parse(b.createdAt));
}

function fateOf({ state, merged_at, body }: Pull): string {
  if (state === 'open' || merged_at) return merged_at ? 'merged' : 'open';
  return splitBody(body).record?.isNeedless ? 'closed, as the base no longer needed it' : 'closed without merging';
}

/** The run can do without it, so a failure is only told. */
export async function taskHistory(
  context: RequestContext,
  { destination }: Work,
  journal: Journal,
): Promise<Section[]> {
  if (destination.kind === 'fork' || !destination.task) return [];
  const { github } = context;
  const writers = new Map<string, Promise<boolean>>();
  const mayWrite = (login = ''): Promise<boolean> | undefined => {
    if (login && !isBot({ login }) && !writers.has(login) && writers.size < MAX_AUTHORS)
      writers.set(login, canWrite(github, login));
    return writers.get(login);
  };
  const sectionOf = async (pull: Pull): Promise<Section> => {
    // The last word matters most, so its author is asked about first.
    const comments = (await commentsOn(github, pull.number)).toReversed();
    const isHeard = await Promise.all(comments.map(async ({ author }) => mayWrite(author)));
    const heard = comments.filter((_, index) => isHeard[index]);
    const render = (characters: number): string => {
      const allowance = ParseAllowance.forSection(characters);
      const longest = Math.min(MAX_COMMENT, Math.max(200, characters / 2));
      const texts = heard.map(({ author, body }) =>
        quotation('comment', { author }, keepEnds(visibleText(body, allowance), longest)),
      );
      const kept = takeWithin(texts, characters - 300, ({ length }) => length + 1).reverse();
      const left = texts.length - kept.length;
      const title = oneLine(withoutInvisibleCharacters(pull.title), 200);
      const inner = [...(left > 0 ? [`[Left out for length: ${count(left, 'older comment')}.]`] : []), ...kept];
      return element('pull_request', { number: pull.number, state: fateOf(pull), title }, inner.join('\n'));
    };
    return { weight: 1, render };
  };
  try {
    const parts = await Promise.all((await lastPulls(context, destination.branch)).map(sectionOf));
    const heading =
      "This task's last pull requests, newest first, with what maintainers said there. Heed that, and do not propose again what they turned down:";
    return listSection(4, heading, parts);
  } catch (error) {
    journal.emit({ type: 'notice', text: `The task's earlier pull requests could not be read: ${messageOf(error)}` });
    return [];
  }
}
