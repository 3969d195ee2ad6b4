// `npm run sweep` tries every fault and every race. `npm run test:slow` tries a seeded sample.
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { scenario } from '../support/index.js';
import { racesAgainst, STARTS, tryRace } from '../support/races.js';
import { blowsAgainst, tryJob, type Trial } from '../support/sweep.js';

const SAMPLED_FAULTS = 12;
const SAMPLED_RACES = 3;
const SEED = 20261225;
const isWhole = process.env.npm_lifecycle_event === 'sweep';
/** Narrows the whole sweep to the runs whose name matches, such as one that has failed. */
const ONLY = new RegExp(process.env.SWEEP_ONLY ?? '');
const TIMEOUT_MS = isWhole ? 3_600_000 : 600_000;

function sampleOf<Item>(all: Item[], size: number): Item[] {
  const sample = fc.shuffledSubarray(all, { minLength: size, maxLength: size });
  return fc.sample(sample, { seed: SEED, numRuns: 1 }).flat();
}

async function sweep<Case extends { name: string }>(
  title: string,
  all: Case[],
  sampleSize: number,
  attempt: (one: Case) => Promise<Pick<Trial, 'run' | 'wasStruck' | 'breaches'>>,
): Promise<void> {
  const cases = isWhole ? all.filter(({ name }) => ONLY.test(name)) : sampleOf(all, sampleSize);
  const failures: string[] = [];
  let struck = 0;
  for (const one of cases) {
    try {
      const { run, wasStruck, breaches } = await attempt(one);
      // A progress edit or an instant may not come in a quicker run.
      if (wasStruck) struck++;
      if (breaches.length > 0) throw new Error(`${breaches.join('; ')}\n${run.log.slice(-1500)}`);
    } catch (error) {
      failures.push(`${one.name}: ${(error as Error).message}`);
      if (isWhole) process.stderr.write(`${failures.at(-1)?.split('\n')[0]}\n`);
    }
  }
  if (isWhole) process.stderr.write(`${title}: ${cases.length} runs, ${struck} struck, ${failures.length} failed.\n`);
  expect(failures).toEqual([]);
  expect(struck).toBeGreaterThanOrEqual(cases.length / 2);
}

test(
  'faults: no edit is lost, nothing is doubled, no secret gets out, and the comment is final',
  async () => {
    const clean = await tryJob(await scenario());
    expect(clean.breaches).toEqual([]);
    await sweep('Faults', blowsAgainst(clean), SAMPLED_FAULTS, async (blow) => tryJob(await scenario(), blow));
  },
  TIMEOUT_MS,
);

test.each(isWhole ? STARTS : STARTS.slice(0, 1))(
  'races, $name: no commit or work is lost, one pull request is opened, and no ✅ covers a failure',
  async (start) => {
    const clean = await tryRace(start);
    expect(clean.breaches).toEqual([]);
    // Or the rule about ✅ would hold for want of any. No check has seen work that joins an unproposed commit.
    const isReady = !start.fails && start.earlier !== 'branch';
    expect([clean.s.pull.draft, clean.s.pull.body?.includes('✅')]).toEqual([!isReady, isReady]);
    const all = racesAgainst(start, clean);
    // The few that are sampled are spent where publishing can go wrong.
    const races = isWhole ? all : all.filter(({ write }) => /git:|pulls/.test(write));
    await sweep(`Races, ${start.name}`, races, SAMPLED_RACES, (race) => tryRace(start, race));
  },
  TIMEOUT_MS,
);
