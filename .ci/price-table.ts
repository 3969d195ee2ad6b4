// A snapshot of other vendors' prices, from the maintained table in @pydantic/genai-prices.
import { findProvider, type MatchLogic, type ModelInfo, type ModelPrice } from '@pydantic/genai-prices';
import type { Rates, Row } from '../src/model/price-table.js';

const VENDORS = ['openai', 'google', 'deepseek', 'openrouter'];
/** Prices that ended before this day are left out. It is fixed, so that generating gives the same file every day. */
const TODAY = '2026-12-29';

function exactNames(match: MatchLogic): string[] {
  if ('or' in match) return match.or.flatMap(exactNames);
  return 'equals' in match ? [match.equals] : [];
}

/** Today's prices, those that are announced, and those for some hours of the day. */
function pricesOf({ prices }: ModelInfo): ModelPrice[] {
  if (!Array.isArray(prices)) return [prices];
  const current = prices.findLastIndex(
    ({ constraint }) => constraint?.type === 'start_date' && constraint.start_date <= TODAY,
  );
  return prices.slice(Math.max(0, current)).map((conditional) => conditional.prices);
}

/** The highest of the prices, since a cap must hold whichever applies. */
function ratesOf(prices: ModelPrice[], isLong: boolean): Rates {
  const highest = (key: string, otherwise: number): number => {
    const each = prices.map(({ [key]: price = otherwise }) => {
      if (typeof price === 'number') return price;
      return Math.max(price.base, ...(isLong ? price.tiers.map((tier) => tier.price) : []));
    });
    return Math.max(...each);
  };
  const input = highest('input_mtok', 0);
  const output = Math.max(highest('output_mtok', 0), highest('output_reasoning_mtok', 0));
  return [input, output, highest('cache_read_mtok', input), highest('cache_write_mtok', input)];
}

function rowOf(model: ModelInfo): Row | undefined {
  const prices = pricesOf(model);
  if (prices.some(({ input_mtok, output_mtok }) => input_mtok === undefined || output_mtok === undefined))
    return undefined;
  const tiers = prices.flatMap(Object.values).flatMap((price) => (typeof price === 'object' ? price.tiers : []));
  const above = Math.min(...tiers.map(({ start }) => start));
  const window = model.context_window ?? 0;
  const rates = ratesOf(prices, false);
  return tiers.length > 0 ? [window, rates, above, ratesOf(prices, true)] : [window, rates];
}

export function priceTable(): string {
  const rows = new Map<string, Row>();
  for (const model of VENDORS.flatMap((providerId) => findProvider({ providerId })?.models ?? [])) {
    const row = rowOf(model);
    const names = [model.id, ...exactNames(model.match)].map((name) => name.toLowerCase());
    // Google's list has Claude too, whose prices and limits the catalog keeps.
    for (const name of names) if (row && !rows.has(name) && !name.startsWith('claude')) rows.set(name, row);
  }
  return JSON.stringify(Object.fromEntries([...rows].sort(([a], [b]) => (a < b ? -1 : 1))));
}
