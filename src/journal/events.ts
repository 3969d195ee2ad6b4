import * as z from 'zod';

export const stopReasonSchema = z.enum(['finished', 'max_turns', 'max_cost', 'timeout', 'cancelled', 'error']);
export type StopReason = z.infer<typeof stopReasonSchema>;

export const todoSchema = z.object({ text: z.string(), status: z.enum(['pending', 'in_progress', 'done']) });
export type Todo = z.infer<typeof todoSchema>;

/** A call that an `ask` rule held back. `input` is its canonical JSON. */
export const approvalSchema = z.object({ id: z.string().regex(/^[\da-f]{8}$/), tool: z.string(), input: z.string() });
export type Approval = z.infer<typeof approvalSchema>;

/** A review thread that the run may answer, named by its first comment. The request calls for those that are owed. */
export interface OpenThread {
  id: number;
  comments: number[];
  isOwed: boolean;
}

export const threadReplySchema = z.object({ commentId: z.number(), body: z.string(), resolved: z.boolean() });
export type ThreadReply = z.infer<typeof threadReplySchema>;

const amount = z.number().nonnegative();
export const tokensSchema = z.object({ input: amount, cacheWrite: amount, cacheRead: amount, output: amount });
export type Tokens = z.infer<typeof tokensSchema>;

interface CommandRun {
  command: string;
  exitCode: number | null;
  output: string;
  ms: number;
}

/** Everything that happens in a run. `agent` is `main`, or the name of a subagent. */
export type RunEvent =
  | { type: 'started'; request: string; model: string; commit: string; sandboxed: boolean }
  /** To the fallback model. `text` says why, for the report. */
  | { type: 'handed_over'; model: string; text: string }
  | { type: 'phase'; text: string }
  | { type: 'message'; agent: string; role: 'system' | 'user' | 'assistant'; text: string }
  /** `heldUsd` is what replies that broke off may have cost beyond the total. */
  | { type: 'spent'; tokens: Tokens; totalUsd: number; heldUsd?: number; turns: number }
  | { type: 'tool_call'; agent: string; id: string; tool: string; input: unknown }
  | { type: 'tool_result'; agent: string; id: string; tool: string; text: string; isError: boolean; ms: number }
  | { type: 'refused'; call: string }
  | { type: 'approval_needed'; approval: Approval }
  | { type: 'todos'; todos: Todo[] }
  | { type: 'thread_reply'; reply: ThreadReply }
  | ({ type: 'command'; purpose: string } & CommandRun)
  /** For the log alone: a retry, a compaction. */
  | { type: 'detail'; text: string }
  /** For the maintainer: it goes into the report. */
  | { type: 'notice'; text: string }
  | { type: 'ended'; stopReason: StopReason; detail: string };

/** For a command of the maintainer's that the harness ran. */
export function commandEvent(purpose: string, { command, exitCode, output, ms }: CommandRun): RunEvent {
  return { type: 'command', purpose, command, exitCode, output, ms };
}
