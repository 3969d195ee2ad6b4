// Closes a task's pull request once the base no longer needs it.
import type { Remote } from '../git/remote.js';
import type { GitHub } from '../github/client.js';
import { createComment } from '../github/comments.js';
import { writeMarker } from '../github/markers.js';
import { editPull, getPull, type Pull } from '../github/pulls.js';
import { proposalOf } from '../report/commit-message.js';
import { describedCommits, splitBody } from '../report/pull-body.js';
import { closedAsNeedless, needlessButKept, whyNeedless } from '../report/routing.js';
import { paragraphs, shortSha } from '../text/format.js';
import { tryStep } from './optional-step.js';

/** A commit that a person amended keeps its trailer, so the description must know each commit too. */
export async function hasOnlyOwnCommits(remote: Remote, pull: Pull): Promise<boolean> {
  const [base, head] = await Promise.all([remote.tipOf(pull.base.ref), remote.tipOf(pull.head.ref)]);
  const commits = base && head ? await remote.commitsSince(base, head) : undefined;
  const known = describedCommits(pull.body ?? '');
  return commits?.every(({ sha, message }) => proposalOf(message) && known.includes(shortSha(sha))) ?? false;
}

/** Returns what was done, in words. */
export async function closeAsNeedless(github: GitHub, remote: Remote, number: number, unless: string): Promise<string> {
  const pull = await getPull(github, number);
  const { record, text } = splitBody(pull.body);
  // A person may have pushed while the command ran.
  if (pull.state !== 'open' || !record || !(await hasOnlyOwnCommits(remote, pull)))
    return needlessButKept(number, unless, pull.base.ref);
  await editPull(github, number, {
    state: 'closed',
    body: paragraphs(writeMarker({ ...record, isNeedless: true }), text),
  });
  const explanations = [closedAsNeedless(number, unless, pull.base.ref)];
  await tryStep('closing', explanations, () => createComment(github, number, whyNeedless(unless, pull.base.ref)));
  return paragraphs(...explanations);
}
