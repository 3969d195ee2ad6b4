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

/** A stop that came while the job was waiting for a runner counts. When the job is run again, it no longer does. */
function lastIgnoredId({ request, reports }: RequestContext, comments: Comment[], isRerun: boolean): number {
  const wasTried = isRerun || reports.some(({ record }) => record.request === request.key);
  return request.source.kind === 'comment' && !wasTried ? request.source.id : (comments.at(-1)?.id ?? 0);
}

async function waitForStop(context: RequestContext, issue: number, after: number, over: AbortSignal): Promise<string> {
  const { github, settings, request } = context;
  const poll = commentPoller(github, issue, request.at);
  const allowance = new ParseAllowance();
  const strangers = new Set<string>();
  const findAsker = async (): Promise<string | undefined> => {
    for (const { id, user, body } of await poll()) {
      if (id <= after || !user || strangers.has(user.login) || !/stop/i.test(body ?? '') || readMarker(body)) continue;
      if (findCommand(body, settings.trigger_phrase, allowance)?.verb === 'stop') {
        if (await mayAsk(github, user, settings.allowed_bots)) return user.login;
        strangers.add(user.login);
      }
      after = id;
    }
    return undefined;
  };
  for (;;) {
    await sleep(PAUSE_MS, undefined, { signal: over });
    // What could not be read now is read next time.
    const asker = await findAsker().catch(() => undefined);
    if (asker) return asker;
  }
}

/** Gives `work` a signal that aborts when someone who may ask says stop on the request's thread. */
export async function untilStopped<Result>(
  context: RequestContext,
  comments: Comment[],
  isRerun: boolean,
  work: (stopped: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const [stop, over] = [new AbortController(), new AbortController()];
  const { issue } = context.request;
  if (issue) {
    waitForStop(context, issue.number, lastIgnoredId(context, comments, isRerun), over.signal).then(
      (login) => stop.abort(new Stopped('cancelled', stoppedBy(login))),
      () => undefined,
    );
  }
  try {
    return await work(stop.signal);
  } finally {
    over.abort();
  }
}
