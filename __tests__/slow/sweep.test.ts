// `npm run sweep` tries every fault. `npm run test:slow` tries a seeded sample.
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { scenario } from '../support/index.js';
import { blowsAgainst, tryJob } from '../support/sweep.js';

const SAMPLE_SIZE = 12;
const SEED = 20261225;
const isWhole = process.env.npm_lifecycle_event === 'sweep';

test(
  'whatever fails, no edit is lost, nothing is doubled, no secret gets out, and the comment is final',
  async () => {
    const clean = await tryJob(await scenario());
    expect(clean.breaches).toEqual([]);
    const all = blowsAgainst(clean);
    const sample = fc.shuffledSubarray(all, { minLength: SAMPLE_SIZE, maxLength: SAMPLE_SIZE });
    const blows = isWhole ? all : fc.sample(sample, { seed: SEED, numRuns: 1 }).flat();

    const failures: string[] = [];
    let struck = 0;
    for (const blow of blows) {
      try {
        const { run, wasStruck, breaches } = await tryJob(await scenario(), blow);
        // A progress edit or an instant may not come in a quicker run.
        if (wasStruck) struck++;
        if (breaches.length > 0) throw new Error(`${breaches.join('; ')}\n${run.log.slice(-1500)}`);
      } catch (error) {
        failures.push(`${blow.name}: ${(error as Error).message}`);
      }
    }
    if (isWhole) process.stderr.write(`${blows.length} runs, ${struck} met their fault, ${failures.length} failed.\n`);
    expect(failures).toEqual([]);
    expect(struck).toBeGreaterThan(blows.length / 2);
  },
  isWhole ? 3_600_000 : 600_000,
);
