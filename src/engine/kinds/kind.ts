import type { AgentResult } from '../../agent/loop.js';
import type { Proposal } from '../../proposal/proposal.js';
import type { Effect, Tool } from '../../tools/tool.js';
import type { Checkpoint } from '../run/checkpoint.js';
import type { Section } from '../prompt/prompt-context.js';
import type { Runtime } from '../run/runtime.js';
import type { Job } from '../task.js';
import type { StartingPoint, Workspace } from '../workspace/workspace.js';

/** A run whose workspace is ready. */
export interface OpenRun {
  runtime: Runtime;
  job: Job;
  workspace: Workspace;
  checkpoint: Checkpoint;
}

/** The same, with its model. */
export interface Session extends OpenRun {
  agent: {
    /** Lets the model work until it answers or meets a limit. `feedback` carries on the same conversation. */
    run(feedback?: string): Promise<AgentResult>;
    /** Gives the work to the fallback model, if there is one that has not had it. */
    handOver(why: 'failing'): Promise<boolean>;
  };
}

/** One kind of job: its prompt, its tools, and what follows an answer. */
export interface JobKind {
  /** The job as it is done, if this kind puts some of the settings aside. */
  job?: Job;
  /** The model is offered the tools that have one of these effects. */
  effects: readonly Effect[];
  /** Tools that only this kind has. */
  tools?(run: OpenRun): Tool[];
  /** In place of the system prompt for changing code. */
  system?: string;
  /** More of the maintainers' guidance, from the root. */
  guidanceFiles?: string[];
  /** What the job is about, whose folders' guidance is given at the start. */
  files?: string[];
  sections?: Section[];
  /** Ends the first message. */
  prompt?: string;
  startingPoint: StartingPoint;
  /** The checks will judge its work, so CI's jobs are tried on the base meanwhile. */
  runsChecks?: boolean;
  work(session: Session): Promise<Proposal['stop']>;
}

export const FINISHED = { reason: 'finished', detail: '' } as const;
