// The wait that a server asks for. In mid-stream there are no headers, and Gemini never sends this one.

const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
const AMOUNT = /(\d+(?:\.\d+)?) ?(ms|milliseconds?|s|sec(?:ond)?s?|m|min(?:ute)?s?|h|hours?)(?![a-z])/gi;
/** OpenAI's "try again in 1m2.5s", Azure's "retry after 20 seconds", Gemini's "retry in 55.9s" and its `retryDelay`. */
const PHRASE = new RegExp(`(?:(?:try again|retry) (?:in|after) |retry_?delay\\W{1,8})(?:${AMOUNT.source} ?)+`, 'gi');

function millisecondsOf(phrase: string): number {
  return [...phrase.toLowerCase().matchAll(AMOUNT)].reduce((sum, [, number, unit = '']) => {
    return sum + Number(number) * (UNIT_MS[/^(ms|milli)/.test(unit) ? 'ms' : unit.charAt(0)] ?? 0);
  }, 0);
}

function inHeaders(headers: Headers | undefined): number[] {
  const after = headers?.get('retry-after') ?? '';
  const exact = Number.parseFloat(headers?.get('retry-after-ms') ?? '');
  if (exact >= 0) return [exact];
  const wait = /^[\d.]+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - Date.now();
  return Number.isNaN(wait) ? [] : [Math.max(0, wait)];
}

/** The longest, where there are several: `retryDelay` is rounded down. */
export function statedWaitMs(headers: Headers | undefined, body: string): number | undefined {
  const waits = [...inHeaders(headers), ...(body.match(PHRASE) ?? []).map(millisecondsOf)];
  return waits.length > 0 ? Math.max(...waits) : undefined;
}
