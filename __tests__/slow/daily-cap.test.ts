import { expect, test } from '@jest/globals';
import { LEDGER_REF, parseLedger } from '../../src/action/ledger.js';
import type { Responder } from '../../src/demo/model/script.js';
import { readMarker } from '../../src/github/markers.js';
import { FINISH, FIX, READ_TOKEN, scenario, settingsFile, use, type Run, type Scenario } from '../support/index.js';

const files = settingsFile({ max_daily_cost_usd: 1.5, max_cost_usd: 1 });
let searches = 0;
const spendAll: Responder = () => ({ ...use('search', { pattern: `x${searches++}` }), outputTokens: 1e6 });
const ledgerOf = ({ repository }: Scenario) => parseLedger(repository.git('log', '-1', '--format=%B', LEDGER_REF));
const costOf = (runs: Run[]): number => runs.reduce((usd, { outputs }) => usd + Number(outputs.cost_usd), 0);

test('runs at the same time share the cap, and give back what they did not use', async () => {
  const s = await scenario({ files });

  const runs = await Promise.all([1, 2, 3].map(() => s.run(spendAll)));

  expect(costOf(runs)).toBeGreaterThan(1);
  expect(costOf(runs)).toBeLessThanOrEqual(1.5);
  expect(ledgerOf(s).reduce((sum, { usd }) => sum + usd, 0)).toBeCloseTo(costOf(runs), 3);
  expect(s.forge.comments.map(({ body }) => body).join()).toContain("left of today's cap (max_daily_cost_usd)");
});

test('a killed run counts in full, and with nothing left no model is called', async () => {
  const s = await scenario({ files: settingsFile({ max_daily_cost_usd: 1 }) });
  await s.run([FIX, () => (s.job?.signal('SIGKILL'), FINISH)]);

  const next = await s.run([]);

  expect([next.outputs.result, next.outputs.stop_reason, next.model.requests]).toEqual(['refused', 'max_cost', []]);
  expect(readMarker(next.comment)).toMatchObject({ instruction: '' });
  expect(next.comment).toMatch(/max_daily_cost_usd.*\$1\.00 of it is set aside/);
});

test('a job that cannot write the count calls no model', async () => {
  const s = await scenario({ files });

  const run = await s.run([], { token: READ_TOKEN });

  expect([run.outputs.result, run.model.requests]).toEqual(['failed', []]);
  expect(run.log).toContain('contents: write');
});

test('between two jobs, the one that publishes counts, once', async () => {
  const s = await scenario({ files });
  const event = s.events.comment();
  const proposed = await s.run([FIX, FINISH], { event, token: READ_TOKEN, inputs: { mode: 'propose' } });
  const inputs = { mode: 'publish', proposal_path: proposed.outputs.proposal_path ?? '' };

  for (let times = 0; times < 2; times++) await s.run([], { event, inputs, env: { GITHUB_RUN_ID: '7' } });
  const next = await s.run([], { token: READ_TOKEN, inputs: { mode: 'propose', max_daily_cost_usd: '0.002' } });

  expect(proposed.writes).toEqual([]);
  expect(ledgerOf(s)).toMatchObject([{ usd: expect.closeTo(costOf([proposed]), 3) }]);
  expect([next.outputs.stop_reason, next.model.requests]).toEqual(['max_cost', []]);
  expect(next.summary).toContain('max_daily_cost_usd');
});

test("the second job's own cap does not cut the count, which includes replies of unknown cost", async () => {
  const s = await scenario({ files });
  const event = s.events.comment();
  const script = [{ ...FIX, interruption: 'drop' as const }, FIX, FINISH];
  const proposed = await s.run(script, { event, token: READ_TOKEN, inputs: { mode: 'propose' } });
  const inputs = { mode: 'publish', proposal_path: proposed.outputs.proposal_path ?? '', max_cost_usd: '0.001' };

  await s.run([], { event, inputs });

  expect(ledgerOf(s)[0]?.usd).toBeGreaterThan(costOf([proposed]) + 0.5);
});

test('a cap that only the first job has is counted by the second', async () => {
  const s = await scenario();
  const event = s.events.comment();
  const capped = { mode: 'propose', max_daily_cost_usd: '20' };
  const proposed = await s.run([FIX, FINISH], { event, token: READ_TOKEN, inputs: capped });

  await s.run([], { event, inputs: { mode: 'publish', proposal_path: proposed.outputs.proposal_path ?? '' } });

  expect(ledgerOf(s)).toMatchObject([{ usd: expect.closeTo(costOf([proposed]), 3) }]);
});
