import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { Budget, Stopped, worstPromptCost } from '../../src/model/budget.js';

const RATES = { input: 4e-6, cacheWrite: 5e-6, cacheRead: 2e-7, output: 2e-5 };
const budgetOf = (limits = {}, signal = new AbortController().signal): Budget =>
  new Budget({ max_turns: 100, max_cost_usd: 1, timeout_minutes: 30, ...limits }, signal);

test('the cap holds when requests run together and each costs its worst', async () => {
  const property = fc.asyncProperty(fc.array(fc.nat(100_000), { minLength: 1 }), async (prompts) => {
    const budget = budgetOf();
    const request = async (prompt: number): Promise<void> => {
      const reservation = await budget.reserve(RATES, prompt, 16_000);
      reservation.settle(worstPromptCost(RATES, prompt) + reservation.maxTokens * RATES.output, 'answered');
    };
    await Promise.allSettled(prompts.map(request));
    expect(budget.spentUsd).toBeGreaterThan(0);
    expect(budget.spentUsd).toBeLessThanOrEqual(1 + 1e-9);
  });
  await fc.assert(property, { seed: 1 });
});

test('shrinks the reply to fit, and stops when no useful one would', async () => {
  expect((await budgetOf().reserve(RATES, 100_001, 64_000)).maxTokens).toBe(24_999);
  await expect(budgetOf().reserve(RATES, 199_000, 64_000)).rejects.toMatchObject({ reason: 'max_cost' });
});

test.each([
  ['answered', 1, true],
  ['unbilled', 0, true],
  ['unreported', 1, false],
  ['broken', 0, false],
] as const)('a request that was %s takes %i turns; its reservation returns: %s', async (outcome, turns, returns) => {
  const budget = budgetOf();
  (await budget.reserve(RATES, 0, 64_000)).settle(0, outcome);
  expect([budget.turns, budget.affordable(RATES, 0) > 40_000]).toEqual([turns, returns]);
});

test('two requests cannot share the last turn', async () => {
  const budget = budgetOf({ max_turns: 1 });
  const first = await budget.reserve(RATES, 0, 2000);
  const second = budget.reserve(RATES, 0, 2000);
  first.settle(0, 'answered');
  await expect(second).rejects.toMatchObject({ reason: 'max_turns' });
});

test('the clock runs only during timed work', async () => {
  const budget = budgetOf({ timeout_minutes: 0.0001 });
  expect(budget.remainingMs).toBeCloseTo(6);
  await budget.timed(() => once(budget.signal, 'abort'));
  await expect(budget.reserve(RATES, 0, 2000)).rejects.toMatchObject({ reason: 'timeout' });
});

test('the clock stands while any check runs, and then goes on', async () => {
  const budget = budgetOf({ timeout_minutes: 0.0001 });
  await budget.timed(async () => {
    const slowCheck = budget.untimed(async () => {
      const left = budget.remainingMs;
      await sleep(30);
      expect([budget.remainingMs, budget.signal.aborted]).toEqual([left, false]);
    });
    await Promise.all([budget.untimed(() => sleep(1)), slowCheck]);
    await once(budget.signal, 'abort');
  });
});

test('nothing is reserved after a cancellation', async () => {
  const budget = budgetOf({}, AbortSignal.abort(new Stopped('cancelled', 'Cancelled.')));
  await expect(budget.reserve(RATES, 0, 2000)).rejects.toMatchObject({ reason: 'cancelled' });
});
