import { randomUUID } from 'node:crypto';
import type { Approval } from '../journal/events.js';
import type { Journal } from '../journal/journal.js';
import { canonicalJson, sha256 } from '../text/digest.js';
import { UserError } from '../text/errors.js';

/** Decides a call that an `ask` rule has held back. It throws, with what the model should do, unless the call may run. */
export type Approver = (tool: string, input: unknown) => void | Promise<void>;

/** A maintainer must see all of what is approved, and the comment must hold it twice. */
const MAX_REQUESTS = 12_000;

/** Nobody is there to ask during a job, so the call waits for a later run that is `granted` exactly it, once. */
export function approvalByComment(journal: Journal, granted: Approval | undefined): Approver {
  const salt = randomUUID();
  let unused = granted;
  return (tool, value) => {
    const input = canonicalJson(value);
    if (unused?.tool === tool && unused.input === input) {
      unused = undefined;
      return;
    }
    const id = sha256(`${salt} ${tool} ${input}`).slice(0, 8);
    const others = journal.summary.approvals.filter((approval) => approval.id !== id);
    const size = [input, ...others.map((approval) => approval.input)].reduce(
      (sum, text) => sum + Buffer.byteLength(JSON.stringify(text)) + 200,
      0,
    );
    if (size > MAX_REQUESTS)
      throw new UserError('This call needs approval, and is too long to put before a maintainer. Make it smaller.');
    journal.emit({ type: 'approval_needed', approval: { id, tool, input } });
    throw new UserError(
      "This call needs a maintainer's approval, which has been asked for. Do not repeat it. Do what you can without it, then say in your answer why you need it.",
    );
  };
}
