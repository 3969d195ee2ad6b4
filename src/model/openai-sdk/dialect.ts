import { APIError } from 'openai/core/error';
import { EFFORTS, type Effort } from '../catalog.js';

const SHORTEST_CEILING = 1024;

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

  /** Whether the error taught something, so that the request is worth sending again. */
  learn(error: unknown, sentTokens: number): boolean {
    if (!(error instanceof APIError) || (error.status !== 400 && error.status !== 422)) return false;
    const text = `${error.param ?? ''} ${error.message}`;
    if (/\/v1\/responses|context[ _](length|window|size)/i.test(text)) return false;
    if (this.limitName === 'max_tokens' && /use .?max_completion_tokens/i.test(text)) {
      this.limitName = 'max_completion_tokens';
    } else if (
      /max_?(output|completion)?_?tokens/i.test(text) &&
      /too large|at most|range|less than|above|exceed/i.test(text)
    ) {
      const half = Math.floor(sentTokens / 2);
      if (half < SHORTEST_CEILING) return false;
      this.ceiling = half;
    } else if (this.asksForUsage && /stream_options|include_usage/.test(text)) {
      this.asksForUsage = false;
    } else if (this.asksForReasoning && /^include|encrypted.content is not supported/i.test(text)) {
      this.asksForReasoning = false;
    } else if (this.effort && /effort|^reasoning\b|not support thinking/i.test(text)) {
      const isOnlyTooHigh = /value|'(max|xhigh)'/i.test(text);
      this.effort = isOnlyTooHigh ? EFFORTS[EFFORTS.indexOf(this.effort) - 1] : undefined;
    } else {
      return false;
    }
    return true;
  }
}
