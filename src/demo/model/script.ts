// What a scripted model is told to do.
import type { MessagesRequest } from './request.js';

export interface ToolCall {
  name: string;
  input: Record<string, unknown>;
}

/** One reply of the model. */
export interface Turn {
  text?: string;
  calls?: ToolCall[];
  /** `tool_use` or `end_turn`, by the content, unless given. With `max_tokens`, the last call is cut short. */
  stopReason?: string;
  stopDetails?: Record<string, unknown>;
  /** Cuts the last call short under any stop reason, as a gateway may. */
  isCutOff?: boolean;
  /** Tokens to bill, up to the request's `max_tokens`. The size of the content, unless given. */
  outputTokens?: number;
  /** Ends the stream before its stop reason: with an error event, a reset, a clean close, or never. */
  interruption?: 'overloaded' | 'drop' | 'close' | 'hang';
}

/** An HTTP error in place of a reply. */
export interface Failure {
  status: number;
  type: string;
  message: string;
  errorCode?: string;
  headers?: Record<string, string>;
}

/** Chooses a reply once the request is known. The run waits for it, so it can also act in mid-run. */
export type Responder = (request: MessagesRequest) => Turn | Failure | Promise<Turn | Failure>;

/** A step for each request in order, or one responder for them all. */
export type Script = (Turn | Failure | Responder)[] | Responder;

export function use(name: string, input: ToolCall['input'], text?: string): Turn {
  return { text, calls: [{ name, input }] };
}

export function answer(text: string): Turn {
  return { text };
}
