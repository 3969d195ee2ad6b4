import type { AgentResult } from '../../agent/loop.js';
import type { Proposal } from '../../proposal/proposal.js';
import type { Effect } from '../../tools/tool.js';
import type { Checkpoint } from '../checkpoint.js';
import type { Runtime } from '../runtime.js';
import type { Job } from '../task.js';
import type { StartingPoint, Workspace } from '../workspace.js';

/** A run whose workspace and model are ready. */
export interface Session {
  runtime: Runtime;
  job: Job;
  workspace: Workspace;
  checkpoint: Checkpoint;
  /** Lets the model work until it answers or meets a limit. `feedback` carries on the same conversation. */
  runAgent(feedback?: string): Promise<AgentResult>;
}

/** One kind of job: its prompt, its tools, and what follows an answer. */
export interface JobKind {
  /** The model is offered the tools that have one of these effects. */
  effects: readonly Effect[];
  /** Ends the first message. */
  prompt?: string;
  startingPoint: StartingPoint;
  work(session: Session): Promise<Proposal['stop']>;
}

export const FINISHED = { reason: 'finished', detail: '' } as const;
