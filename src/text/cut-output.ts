import { keepEnds } from './clip.js';

/** A program's output in at most `limit` characters. Redact first: a cut could split a secret. */
export function cutOutput(text: string, limit: number): string {
  return keepEnds(text, limit);
}
