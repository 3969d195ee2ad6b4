import type { Proposal } from '../proposal/proposal.js';
import type { Outputs } from '../settings/schema.js';

/** How the job ended. */
export interface Outcome {
  outputs: Outputs & {
    result: 'skipped' | 'refused' | 'answered' | 'opened' | 'updated' | 'pushed' | 'proposed' | 'reviewed' | 'failed';
  };
  /** A line or a few for the job log. */
  message: string;
  /** Markdown for the comment and the job summary. */
  report?: string;
  /** In place of that for the comment, where the rest is said elsewhere. Empty if all of it is. */
  comment?: string;
}

/** What a step returns when the job has nothing more to do. */
export interface Done {
  kind: 'done';
  outcome: Outcome;
}

export interface Proposed {
  kind: 'proposal';
  proposal: Proposal;
  /** Why the change may be shown as a patch, but not pushed. */
  whyNotPushed?: string;
}

export type ProposalResult = Proposed | Done;

export function done(result: Outcome['outputs']['result'], message: string, report?: string): Done {
  return { kind: 'done', outcome: { outputs: { result }, message, report } };
}

export function hasFailed({ outputs }: Outcome): boolean {
  return outputs.result === 'failed' || outputs.stop_reason === 'error';
}
