// `/agent stop`. The running job reads the thread itself, since the comment's own job may wait minutes for a runner.
import { setTimeout as sleep } from 'node:timers/promises';
import { commentPoller, type Comment } from '../github/comments.js';
import { readMarker } from '../github/markers.js';
import { Stopped } from '../model/budget.js';
import { stoppedBy } from '../report/requests.js';
import { mayAsk } from '../task/access.js';
import type { RequestContext } from '../task/assignment.js';
import { findCommand } from '../task/command.js';
import { ParseAllowance } from '../text/markdown-cost.js';

const PAUSE_MS = 7000;

const leaveForNextLook = (): void => undefined;

/** A stop that came while the job was waiting for a runner counts. When the job is run again, it no longer does. */
function lastIgnoredId({ request, reports }: RequestContext, comments: Comment[], isRerun: boolean): number {
  const wasTried = isRerun || reports.some(({ record }) => record.request === request.key);
  if (!wasTried && request.source.kind === 'comment') return request.source.id;
  return comments.findLast(({ created_at }) => wasTried || Date.parse(created_at) <= Date.parse(request.at))?.id ?? 0;
}

/** Returns what finds the login of someone who may ask, and has said stop in a comment later than `after`. */
function stopFinder(
  { github, settings }: RequestContext,
  after: number,
): (comments: Comment[]) => Promise<string | undefined> {
  const allowance = new ParseAllowance();
  const strangers = new Set<string>();
  return async (comments) => {
    for (const { id, user, body } of comments) {
      if (id <= after || !user || strangers.has(user.login) || !/stop/i.test(body ?? '') || readMarker(body)) continue;
      if (findCommand(body, settings.trigger_phrase, allowance)?.verb === 'stop') {
        if (await mayAsk(github, user, settings.allowed_bots)) return user.login;
        strangers.add(user.login);
      }
      after = id;
    }
    return undefined;
  };
}

/** Gives `work` a signal that aborts when someone who may ask says stop on the request's thread. */
export async function untilStopped<Result>(
  context: RequestContext,
  comments: Comment[],
  isRerun: boolean,
  work: (stopped: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const [stop, over] = [new AbortController(), new AbortController()];
  const { issue, at } = context.request;
  const findAsker = stopFinder(context, lastIgnoredId(context, comments, isRerun));
  const look = async (listing: Comment[]): Promise<void> => {
    const login = await findAsker(listing);
    if (login) stop.abort(new Stopped('cancelled', stoppedBy(login)));
  };
  const watch = async (poll: () => Promise<Comment[]>): Promise<void> => {
    while (!stop.signal.aborted) {
      await sleep(PAUSE_MS, undefined, { signal: over.signal });
      await poll().then(look).catch(leaveForNextLook);
    }
  };

  await look(comments).catch(leaveForNextLook);
  if (issue) watch(commentPoller(context.github, issue.number, at)).catch(() => undefined);
  try {
    return await work(stop.signal);
  } finally {
    over.abort();
  }
}
