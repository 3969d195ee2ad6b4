// Another issue or pull request, as it stood when someone vouched for it.
import type { Section } from '../engine/prompt/prompt-context.js';
import { listComments, minimizedComments, type Comment } from '../github/comments.js';
import { getIssue, type IssueRecord, type Titled } from '../github/issues.js';
import { readMarker, reportsAmong, type Report } from '../github/markers.js';
import { mayAsk } from '../task/access.js';
import type { RequestContext } from '../task/assignment.js';
import { findCommand } from '../task/command.js';
import type { Issue } from '../task/request.js';
import { count, paragraphs } from '../text/format.js';
import { ParseAllowance } from '../text/markdown-cost.js';
import { commentsAtRequest, conversationSection, isAfter, issueSection, type RequestTime } from './conversation.js';

export interface FrozenIssue {
  issue: Issue;
  moment: RequestTime;
  section: Section;
}

const MAX_ASKERS = 5;
const BEGINNING = '2000-01-01T00:00:00Z';

export function titleAt({ title, createdAt, renames }: Titled, at: string): string {
  if (isAfter(createdAt, at)) return '';
  return renames.find((rename) => isAfter(rename.createdAt, at))?.previousTitle ?? title;
}

export function issueAt(record: IssueRecord, at: string): Issue {
  const { number, author, isPull, createdAt, editedAt = createdAt } = record;
  const body = isAfter(editedAt, at) ? '(Left out: this text was written or edited after the request.)' : record.body;
  return { number, author, isPull, title: titleAt(record, at), body };
}

/** A label leaves no comment, so its time comes from the report of the run that it started. */
async function lastRequestOn(
  { github, settings, request }: RequestContext,
  comments: Comment[],
  reports: Report[],
): Promise<RequestTime | undefined> {
  const moments: RequestTime[] = reports.flatMap(({ record }) => {
    const at = /^label:\d+:(.+)$/.exec(record.request)?.[1];
    return at && record.instruction && !isAfter(at, request.at) ? [{ at }] : [];
  });
  const allowance = new ParseAllowance();
  const refused = new Set<string>();
  for (const { id, user, body, created_at: at } of comments.toReversed()) {
    if (!user || refused.has(user.login) || isAfter(at, request.at) || readMarker(body)) continue;
    const verb = findCommand(body, settings.trigger_phrase, allowance)?.verb;
    // These ask for no work, and a stop may be because of what a stranger has just written.
    if (!verb || verb === 'help' || verb === 'stop') continue;
    const wasAccepted = reports.some(({ record }) => record.request === `comment:${id}` && record.instruction);
    const mayCheck = refused.size < MAX_ASKERS;
    if (wasAccepted || (mayCheck && (await mayAsk(github, user, settings.allowed_bots).catch(() => false)))) {
      // The cut is just after the request, which is part of what was asked.
      moments.push({ at, source: { kind: 'comment', id: id + 1 } });
      break;
    }
    refused.add(user.login);
  }
  return moments.toSorted((a, b) => Date.parse(a.at) - Date.parse(b.at)).at(-1);
}

/**
 * Without `vouchedAt`, the issue is frozen at the last request that a writer made on it, or else at its opening:
 * whoever reviews the agent's pull request has not read what a stranger added to the issue since.
 */
export async function frozenIssue(
  context: RequestContext,
  number: number,
  vouchedAt?: string,
): Promise<FrozenIssue | undefined> {
  const { github } = context;
  const [comments, minimized] = await Promise.all([listComments(github, number), minimizedComments(github, number)]);
  const reports = await reportsAmong(github, comments);
  const vouched = vouchedAt ? { at: vouchedAt } : await lastRequestOn(context, comments, reports);
  const record = await getIssue(github, number, vouched?.at ?? BEGINNING);
  if (!record) return undefined;
  const moment = vouched ?? { at: record.createdAt };
  const issue = issueAt(record, moment.at);
  const atRequest = commentsAtRequest(moment, comments, reports, minimized);
  const later = comments.filter(
    (comment) => isAfter(comment.created_at, moment.at) && !reports.some((report) => report.comment === comment),
  ).length;
  const render: Section['render'] = (characters, mayShow) => {
    const text = issueSection(issue).render(Math.floor(characters * (atRequest.comments.length ? 0.6 : 0.9)), mayShow);
    return paragraphs(
      text,
      conversationSection(atRequest, reports).render(Math.max(0, characters - text.length - 200), mayShow),
      later > 0 && `[Left out because they came after the request: ${count(later, 'comment')} on #${number}.]`,
    );
  };
  return { issue, moment, section: { weight: 2, render } };
}
