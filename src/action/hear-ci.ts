// What an event of CI's changes before any repair, and with no model.
import { getPull } from '../github/pulls.js';
import { publishCiResult } from '../publish/ci-result.js';
import { closeDiagnosis } from '../publish/diagnosis.js';
import type { RequestContext } from '../task/assignment.js';
import type { CiVerdict } from '../task/ci-verdict.js';
import { isOwn } from '../task/pull-assignment.js';
import { messageOf } from '../text/errors.js';
import type { Connections } from './connections.js';
import { mayWrite } from './context.js';

export async function hearCi(
  { action, github, journal }: Connections,
  context: RequestContext,
): Promise<CiVerdict | undefined> {
  const { source, issue } = context.request;
  if (source.kind !== 'ci' || !mayWrite(action)) return undefined;
  const explanations: string[] = [];
  try {
    if (source.watchedBranch && !source.hasFailed) await closeDiagnosis(context, source.watchedBranch, source);
    if (!issue || !(await isOwn(context, await getPull(github, issue.number)))) return undefined;
    return await publishCiResult(context, issue.number, source, explanations);
  } catch (error) {
    // The repair is still worth making, and its report says this.
    if (!source.hasFailed) throw error;
    explanations.push(`CI's result could not be written into the description: ${messageOf(error)}`);
    return undefined;
  } finally {
    for (const text of explanations) journal.emit({ type: 'notice', text });
  }
}
