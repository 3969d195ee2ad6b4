import { keepEnds } from '../text/clip.js';
import { dollars } from '../text/format.js';

export function dayIsSpent(capUsd: number, heldUsd: number): string {
  const held = heldUsd > 0 ? ` ${dollars(heldUsd)} of it is set aside for runs that are under way or were killed.` : '';
  return (
    `Nothing is left of today's ${dollars(capUsd)} (\`max_daily_cost_usd\`), so no model was called.${held} ` +
    'Ask again after 00:00 UTC, or raise the cap.'
  );
}

export function ledgerNotWritten(ref: string, gitOutput: string): string {
  return (
    `max_daily_cost_usd cannot be held, because ${ref} could not be read or written, so no model was called. ` +
    `Give the job \`contents: write\`, or ask again.\n${keepEnds(gitOutput.trim(), 1000)}`
  );
}
