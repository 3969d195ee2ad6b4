// Other vendors' prices. `npm run generate` takes prices.json from @pydantic/genai-prices (MIT).
import prices from './prices.json' with { type: 'json' };

/** US dollars for a million tokens. */
export type Rates = [input: number, output: number, cacheRead: number, cacheWrite: number];

/** The window is 0 where it is not known. A prompt longer than `above` has rates of its own. */
export type Row = [contextTokens: number, rates: Rates, above?: number, longRates?: Rates];

export const PRICE_TABLE = new Map(Object.entries(prices as unknown as Record<string, Row>));
