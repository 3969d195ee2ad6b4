import type { Tokens } from '../journal/events.js';
import { UserError } from '../text/errors.js';
import { PRICE_TABLE, type Rates } from './price-table.js';

export type Effort = 'low' | 'medium' | 'high' | 'xhigh' | 'max';

/** US dollars for a million tokens of each kind. */
export type Price = Tokens;

export type CacheLifetime = '5m' | '1h';

/** `cacheWrite` is for the five-minute cache. */
export type PriceList = Price & { cacheWriteHour: number };

/** `hourLongWrites` is the part of `cacheWrite` that went to the one-hour cache. */
export type BilledTokens = Tokens & { hourLongWrites?: number };

export interface ModelProfile {
  id: string;
  price: PriceList;
  /** The prices once the prompt is longer than this. */
  longPrompt?: { above: number; price: PriceList };
  adaptiveThinking: boolean;
  efforts: readonly Effort[];
  contextTokens: number;
  outputTokens: number;
}

export const PRICES_AS_OF = '2026-12-25';
export const EFFORTS: readonly Effort[] = ['low', 'medium', 'high', 'xhigh', 'max'];
const BEFORE_XHIGH = { efforts: EFFORTS.filter((effort) => effort !== 'xhigh') };
const NO_THINKING = { adaptiveThinking: false, efforts: [], contextTokens: 200_000 };

const UNKNOWN_LIMITS = { ...NO_THINKING, outputTokens: 16_000 };

function claudePrice(input: number, output: number, cacheRead: number): PriceList {
  return { input, output, cacheRead, cacheWrite: input * 1.25, cacheWriteHour: input * 2 };
}

function model(
  input: number,
  output: number,
  cacheRead: number,
  more?: Partial<ModelProfile>,
): Omit<ModelProfile, 'id'> {
  const price = claudePrice(input, output, cacheRead);
  return { price, adaptiveThinking: true, efforts: EFFORTS, contextTokens: 1_000_000, outputTokens: 128_000, ...more };
}

export const CATALOG = new Map([
  ['claude-opus-5-6', model(4, 20, 0.2)],
  ['claude-opus-5-5', model(4, 20, 0.2)],
  ['claude-sonnet-5-6', model(2, 10, 0.1)],
  ['claude-sonnet-5-5', model(2, 10, 0.1)],
  ['claude-fable-5-2', model(8, 40, 0.2)],
  ['claude-fable-5-1', model(10, 50, 0.25)],
  ['claude-fable-5', model(10, 50, 1)],
  ['claude-haiku-5-5', model(0.1, 0.5, 0.01, { longPrompt: { above: 100_000, price: claudePrice(0.5, 2.5, 0.05) } })],
  ['claude-opus-5', model(5, 25, 0.5)],
  ['claude-opus-4-8', model(5, 25, 0.5)],
  ['claude-opus-4-7', model(5, 25, 0.5)],
  ['claude-sonnet-5', model(2, 10, 0.2)],
  ['claude-opus-4-6', model(5, 25, 0.5, BEFORE_XHIGH)],
  ['claude-sonnet-4-6', model(3, 15, 0.3, BEFORE_XHIGH)],
  ['claude-haiku-4-5', model(1, 5, 0.1, { ...NO_THINKING, outputTokens: 64_000 })],
]);

/** Without a cloud's prefix, date or version, as in `global.anthropic.claude-haiku-4-5-20251001-v1:0`. */
function familyOf(id: string): string {
  return id.replace(/^.*(?=claude-)/, '').replace(/([-@]\d{8})?(-v\d+(:\d+)?)?$/, '');
}

/** The table has no price for the cache writes of some older Claude models, which are asked to cache all the same. */
function priceListOf(name: string, [input, output, cacheRead, listedWrite]: Rates): PriceList {
  const cacheWrite = name.includes('claude') ? Math.max(listedWrite, input * 1.25) : listedWrite;
  return { input, output, cacheRead, cacheWrite, cacheWriteHour: Math.max(cacheWrite, input * 2) };
}

/** Only an exact name counts, with or without its date: `gpt-5-pro` costs twelve times what `gpt-5` does. */
function fromPriceTable(id: string): Omit<ModelProfile, 'id'> | undefined {
  const name = id.toLowerCase().replace(/^models\//, '');
  const row = PRICE_TABLE.get(name) ?? PRICE_TABLE.get(name.replace(/-\d{4}-\d\d-\d\d$/, ''));
  if (!row) return undefined;
  const [contextTokens, rates, above, longRates] = row;
  return {
    ...UNKNOWN_LIMITS,
    contextTokens: contextTokens || NO_THINKING.contextTokens,
    price: priceListOf(name, rates),
    longPrompt: above && longRates ? { above, price: priceListOf(name, longRates) } : undefined,
  };
}

export const isPriced = (id: string): boolean => CATALOG.has(familyOf(id)) || fromPriceTable(id) !== undefined;

/** `setting` is where the name came from. Its price is the setting of that name with `_price`. */
export function profileOf(id: string, price?: PriceList, setting = 'model'): ModelProfile {
  const known = CATALOG.get(familyOf(id)) ?? fromPriceTable(id);
  if (price) return { ...(known ?? UNKNOWN_LIMITS), id, price, longPrompt: undefined };
  if (known) return { ...known, id };
  throw new UserError(
    `${setting}: the price of "${id}" is not known, so max_cost_usd could not be held. Fix the name, or set ${setting}_price, ` +
      `such as \`${setting}_price: {input: 3, output: 15}\` in US dollars a million tokens. ` +
      `Known: ${[...CATALOG.keys()].join(', ')}, and the models of OpenAI, Google, DeepSeek and OpenRouter.`,
  );
}

/** The highest effort that the model has, up to the one asked for. */
export function effortFor(profile: ModelProfile, wanted: Effort): Effort | undefined {
  return EFFORTS.slice(0, EFFORTS.indexOf(wanted) + 1).findLast((effort) => profile.efforts.includes(effort));
}

export function promptSize(tokens: Tokens): number {
  return tokens.input + tokens.cacheWrite + tokens.cacheRead;
}

/** Dollars for one token of each kind, with a prompt of this size. */
export function ratesFor(profile: ModelProfile, promptTokens: number, lifetime: CacheLifetime = '5m'): Price {
  const { longPrompt } = profile;
  const { price } = longPrompt && promptTokens > longPrompt.above ? longPrompt : profile;
  const { input, cacheRead, output } = price;
  const cacheWrite = lifetime === '1h' ? price.cacheWriteHour : price.cacheWrite;
  return { input: input / 1e6, cacheWrite: cacheWrite / 1e6, cacheRead: cacheRead / 1e6, output: output / 1e6 };
}

export function costOf(profile: ModelProfile, { hourLongWrites = 0, ...tokens }: BilledTokens): number {
  const rates = ratesFor(profile, promptSize(tokens), '5m');
  const surcharge = hourLongWrites * (ratesFor(profile, promptSize(tokens), '1h').cacheWrite - rates.cacheWrite);
  return (Object.keys(rates) as (keyof Tokens)[]).reduce((usd, kind) => usd + tokens[kind] * rates[kind], surcharge);
}
