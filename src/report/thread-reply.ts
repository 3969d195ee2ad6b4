import { writeMarker } from '../github/markers.js';
import type { Inspected } from '../proposal/inspect.js';
import { paragraphs } from '../text/format.js';
import { bullets } from '../text/markdown.js';
import { verdictOf, type Verdict } from '../verify/verdict/verdict.js';
import { agentReply } from './agent-words.js';
import { runWarnings } from './changed-files.js';
import type { PublishResult } from './publish-result.js';
import { footer } from './run-status.js';

const MAX_REPLY = 6000;

function caveat({ isReady, verification, fixesNothing }: Verdict): string {
  if (isReady) return '';
  if (fixesNothing) return ' Nothing that was failing was seen to pass there, so this thread stays open.';
  return ` The checks ${verification === 'failed' ? 'fail there' : 'cannot tell whether it works'}, so this thread stays open.`;
}

function changeStatus(
  { commit, pull }: PublishResult,
  number: number,
  { proposal, files }: Inspected,
  isWithheld: boolean,
): string {
  if (isWithheld) return 'The change to this file was withheld: see the comment on the pull request.';
  if (!commit)
    return files.length > 0 ? 'The change was not pushed: see the comment on the pull request.' : 'No change was made.';
  const place =
    pull?.number === number ? commit : `${commit}, which is not on this branch${pull ? ` but in #${pull.number}` : ''}`;
  return `This run's commit is ${place}.${caveat(verdictOf(proposal))}`;
}

interface ReplyFacts {
  /** The model's answer, if it gave one. */
  answer: string | undefined;
  pull: number;
  /** The thread's file was left out of the change. */
  isWithheld: boolean;
  /** The run has no comment of its own. */
  isWhole?: boolean;
}

export function threadReply(
  { answer, pull, isWithheld, isWhole }: ReplyFacts,
  change: Inspected,
  published: PublishResult,
): string {
  return paragraphs(
    writeMarker({
      kind: 'reply',
      proposal: change.proposal.id,
      request: isWhole ? change.proposal.request : undefined,
    }),
    agentReply(answer ?? '', MAX_REPLY) || 'The agent gave no answer to this thread, so it stays open.',
    isWhole && published.updated?.length
      ? `Updated ${published.updated.join(' and ')}.`
      : changeStatus(published, pull, change, isWithheld),
    isWhole && bullets(runWarnings(change.proposal)),
    isWhole && footer(change.proposal.notes, undefined),
  );
}
