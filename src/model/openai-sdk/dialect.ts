import { APIError } from 'openai/core/error';
import { EFFORTS, type Effort } from '../catalog.js';
import { statedWindow } from '../failures.js';

const MIN_LIMIT = 1024;
const LIMIT = /max_?(output|completion)?_?tokens/i;
/** A mark needs content in parts. Where only its `ttl` is refused, the conversation asks for the shorter one. */
const REFUSES_MARKS = /cache_control|content\b.{0,60}\bstring/i;

/**
 * The options that one model accepts. No server lists them, so they are learned from its refusals, which cost nothing.
 * Each lesson takes something away, so learning ends. The output limit itself is never dropped: the cap rests on it.
 */
export class Dialect {
  /** Some servers ignore the newer name, which would leave replies unbounded, so the older one is tried first. */
  limitName: 'max_tokens' | 'max_completion_tokens' = 'max_tokens';
  ceiling = Infinity;
  asksForUsage = true;
  asksForReasoning = true;
  takesCacheKey = true;
  takesCacheMarks = true;
  window: number | undefined;

  constructor(public effort: Effort | undefined) {}

  /** The output limit to try again with, if the error taught something. */
  learn(error: unknown, sentTokens: number): number | undefined {
    if (!(error instanceof APIError) || (error.status !== 400 && error.status !== 422)) return undefined;
    const text = `${error.param ?? ''} ${error.message}`;
    const half = sentTokens >= 2 * MIN_LIMIT ? Math.floor(sentTokens / 2) : undefined;
    if (text.includes('/v1/responses')) return undefined;
    this.window = statedWindow(text) ?? this.window;
    // The limit alone is more than the window, so the prompt was made for a far larger one, and must be made again.
    if (text.includes('max_model_len')) return undefined;
    // vLLM and OpenRouter want the prompt and the limit to fit the window together. That holds for this request alone.
    if (/context[ _](length|window|size)/i.test(text))
      return LIMIT.test(text) || /in the (completion|output)|output tokens/.test(text) ? half : undefined;

    if (this.limitName === 'max_tokens' && /use .?max_completion_tokens/i.test(text)) {
      this.limitName = 'max_completion_tokens';
    } else if (this.takesCacheKey && text.includes('prompt_cache_key')) {
      this.takesCacheKey = false;
    } else if (this.takesCacheMarks && REFUSES_MARKS.test(text) && !/\bttl\b/.test(text)) {
      this.takesCacheMarks = false;
    } else if (LIMIT.test(text) && /too large|at most|range|less than|above|exceed/i.test(text)) {
      this.ceiling = half ?? this.ceiling;
      return half;
    } else if (this.asksForUsage && /stream_options|include_usage/.test(text)) {
      this.asksForUsage = false;
    } else if (this.asksForReasoning && /^include|encrypted.content is not supported/i.test(text)) {
      this.asksForReasoning = false;
    } else if (this.effort && /effort|^reasoning\b|not support thinking/i.test(text)) {
      const isOnlyTooHigh = /value|'(max|xhigh)'/i.test(text);
      this.effort = isOnlyTooHigh ? EFFORTS[EFFORTS.indexOf(this.effort) - 1] : undefined;
    } else {
      return undefined;
    }
    return sentTokens;
  }
}
