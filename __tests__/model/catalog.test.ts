import { expect, test } from '@jest/globals';
import { profilesOf } from '../../src/engine/conversation/models.js';
import { costOf, effortFor, profileOf } from '../../src/model/catalog.js';
import { loadSettings } from '../../src/settings/load.js';

const NONE = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

test.each([
  'claude-haiku-4-5-20251001',
  'claude-haiku-4-5@20251001',
  'global.anthropic.claude-haiku-4-5-20251001-v1:0',
])('knows %s', (id) => {
  expect(profileOf(id)).toEqual({ ...profileOf('claude-haiku-4-5'), id });
});

test('an unknown model needs a price', () => {
  expect(() => profileOf('claude-opus-5-99')).toThrow('is not known');
  expect(costOf(profileOf('other', { ...NONE, cacheWriteHour: 0, output: 3 }), { ...NONE, output: 1e6 })).toBeCloseTo(
    3,
  );
});

test('each kind of token has its own price', () => {
  expect(
    costOf(profileOf('claude-opus-5-6'), { input: 1e6, output: 1e6, cacheRead: 1e6, cacheWrite: 1e6 }),
  ).toBeCloseTo(4 + 20 + 0.2 + 5);
});

test('cached tokens count towards the price of a long prompt', () => {
  const outputCost = (cacheRead: number): number => {
    const profile = profileOf('claude-haiku-5-5');
    return costOf(profile, { ...NONE, cacheRead, output: 1e6 }) - costOf(profile, { ...NONE, cacheRead });
  };
  expect(outputCost(100_000)).toBeCloseTo(0.5);
  expect(outputCost(100_001)).toBeCloseTo(2.5);
});

test.each([
  ['claude-opus-5-6', 'xhigh'],
  ['claude-opus-4-6', 'high'],
  ['claude-haiku-4-5', undefined],
])('asked for xhigh, %s gets %s', (id, effort) => {
  expect(effortFor(profileOf(id), 'xhigh')).toBe(effort);
});

test.each([
  ['{input: 3, output: 15}', 6],
  ['{input: 3, output: 15, cache_write: 9}', 9],
  ['{input: 3, output: 15, cache_write_1h: 4}', 4],
])('at model_price %s, a million tokens cached for an hour cost $%d', (price, usd) => {
  const profile = profileOf('other', loadSettings(`model_price: ${price}`).model_price);
  expect(costOf(profile, { ...NONE, cacheWrite: 1e6, hourLongWrites: 1e6 })).toBeCloseTo(usd);
});

test("other vendors' models are known by their exact names only", () => {
  expect(profileOf('gpt-5-2025-08-07').price).toEqual(profileOf('gpt-5').price);
  expect(profileOf('gpt-5-pro').price.output).toBeGreaterThan(profileOf('gpt-5').price.output);
  expect(() => profileOf('claude-sonnet-4-5')).toThrow('is not known');
  expect(() => profileOf('gpt-5-mine')).toThrow('is not known');
});

test("another vendor's long prompt has its own price", () => {
  const rate = (input: number): number => costOf(profileOf('gemini-2.5-pro'), { ...NONE, input }) / input;

  expect(rate(300_000) / rate(100_000)).toBeCloseTo(2);
});

test("the fallback model has a price of its own, and never the first model's", () => {
  const file = 'model: mine\nmodel_price: {input: 0, output: 0}\nfallback_model: other\n';
  const priced = `${file}fallback_model_price: {input: 1, output: 2}`;

  expect(() => profilesOf(loadSettings(file))).toThrow('set fallback_model_price');
  expect(profilesOf(loadSettings(priced)).fallback?.price.output).toBe(2);
  expect(() => profilesOf(loadSettings(priced, { fallback_model: 'third' }))).toThrow('"third" is not known');
});
