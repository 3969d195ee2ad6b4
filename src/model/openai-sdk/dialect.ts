import { APIError } from 'openai/core/error';
import { EFFORTS, type Effort } from '../catalog.js';

const SHORTEST_LIMIT = 1024;
const LIMIT = /max_?(output|completion)?_?tokens/i;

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

  constructor(public effort: Effort | undefined) {}

  /** The output limit to try again with, if the error taught something. */
  learn(error: unknown, sentTokens: number): number | undefined {
    if (!(error instanceof APIError) || (error.status !== 400 && error.status !== 422)) return undefined;
    const text = `${error.param ?? ''} ${error.message}`;
    const half = sentTokens >= 2 * SHORTEST_LIMIT ? Math.floor(sentTokens / 2) : undefined;
    if (text.includes('/v1/responses')) return undefined;
    // vLLM and OpenRouter want the prompt and the limit to fit the window together. That holds for this request alone.
    if (/context[ _](length|window|size)/i.test(text))
      return LIMIT.test(text) || /in the (completion|output)|output tokens/.test(text) ? half : undefined;

    if (this.limitName === 'max_tokens' && /use .?max_completion_tokens/i.test(text)) {
      this.limitName = 'max_completion_tokens';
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
