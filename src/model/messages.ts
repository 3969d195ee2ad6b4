// What the engine says to a model and hears back, whichever protocol carries it.
import type { BilledTokens, CacheLifetime } from './catalog.js';

export interface Text {
  type: 'text';
  text: string;
}

export interface Image {
  type: 'image';
  mediaType: 'image/png' | 'image/jpeg' | 'image/gif' | 'image/webp';
  base64: string;
}

export interface Call {
  id: string;
  name: string;
  input: unknown;
}

export interface ToolResult {
  text: string;
  isError: boolean;
}

export type ResultBlock = ToolResult & { type: 'result'; callId: string };

export type Block = Text | Image | ResultBlock;

export interface UserTurn {
  role: 'user';
  content: Block[];
}

export interface ModelTurn {
  role: 'assistant';
  text: string;
  calls: Call[];
  /** The reply in its protocol's own form, with reasoning and unknown fields, to be sent back as it came. */
  echo?: unknown;
}

export type Turn = UserTurn | ModelTurn;

export interface ToolDefinition {
  name: string;
  description?: string;
  input_schema: { type: 'object'; properties?: unknown; required?: string[]; [keyword: string]: unknown };
}

export interface Prompt {
  system: string;
  tools?: ToolDefinition[];
  turns: readonly Turn[];
  /** Unset for a prompt that will not be sent again. */
  cache?: CacheLifetime;
}

export type Ending = 'answer' | 'calls' | 'pause' | 'output_limit' | 'window' | 'malformed' | 'refusal' | 'unknown';

export interface Reply {
  turn: ModelTurn;
  ending: Ending;
  /** The server's own word for the ending, or for a refusal its category. */
  reason: string | undefined;
  /** Whether the input of a call ended in the middle, whatever the ending says. */
  hasBrokenCall: boolean;
  tokens: BilledTokens;
  /** False if the server did not say what the reply cost. */
  isMetered: boolean;
  /** What the server says that it charged. A router's price depends on the host that it chose. */
  statedUsd?: number;
  /** The context window, if the server named it while it refused a longer limit. */
  statedWindow?: number;
}

/** Takes the place of an empty reply, which servers refuse in a request. */
export const NO_ANSWER = '(No answer.)';

export const textBlock = (text: string): Text => ({ type: 'text', text: text.toWellFormed() });

/** Asks Claude to cache the prompt up to the block that this is spread into. */
export function cacheMark(lifetime: CacheLifetime): { cache_control: { type: 'ephemeral'; ttl?: '1h' } } {
  return { cache_control: { type: 'ephemeral', ...(lifetime === '1h' && { ttl: lifetime }) } };
}

/** Servers refuse half of a surrogate pair, even one that they sent. */
export function wellFormed<Value>(value: Value): Value {
  const fix = (_key: string, part: unknown): unknown => (typeof part === 'string' ? part.toWellFormed() : part);
  return JSON.parse(JSON.stringify(value), fix) as Value;
}

/** A call's input from its streamed text, or undefined if that broke off. */
export function parseInput(text: string): unknown {
  try {
    return text.trim() ? wellFormed<unknown>(JSON.parse(text)) : {};
  } catch {
    return undefined;
  }
}
