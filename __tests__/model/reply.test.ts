import type { Usage } from '@anthropic-ai/sdk/resources/messages';
import { expect, test } from '@jest/globals';
import { costOf, profileOf } from '../../src/model/catalog.js';
import { tokensOf } from '../../src/model/anthropic/reply.js';

const split = (short: number, long: number): Usage['cache_creation'] => ({
  ephemeral_5m_input_tokens: short,
  ephemeral_1h_input_tokens: long,
});

test.each([
  ['5m', null, 5],
  ['1h', null, 8],
  ['1h', split(0, 0), 8],
  ['1h', split(1e6, 0), 5],
  ['1h', split(5e5, 5e5), 6.5],
  ['5m', split(0, 1e6), 8],
] as const)('a million tokens, written for %s and reported as %j, cost $%d', (asked, cache_creation, usd) => {
  const usage = { cache_creation_input_tokens: 1e6, cache_creation } as Usage;

  expect(costOf(profileOf('claude-opus-5-6'), tokensOf({ usage }, asked))).toBeCloseTo(usd);
});
