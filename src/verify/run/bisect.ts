// Finds the commit at which something began to fail.
import type { Culprit } from '../evidence.js';

/** `unknown` is for a commit that cannot be tested, as one that does not build. */
export type Probe = (commit: string) => Promise<'good' | 'bad' | 'unknown'>;

/** `commits` go from a good one to a bad one. */
export async function bisect(commits: readonly string[], probe: Probe, isOutOfTime: () => boolean): Promise<Culprit> {
  let [good, bad] = [0, commits.length - 1];
  const at = (index: number): string => commits[index] ?? '';
  const untestable = new Set<number>();
  while (bad - good > 1) {
    const middle = (good + bad) / 2;
    const [next] = Array.from({ length: bad - good - 1 }, (_, index) => good + 1 + index)
      .filter((index) => !untestable.has(index))
      .sort((a, b) => Math.abs(a - middle) - Math.abs(b - middle));
    if (next === undefined || isOutOfTime()) return { kind: 'between', good: at(good), bad: at(bad) };
    const result = await probe(at(next));
    if (result === 'good') good = next;
    else if (result === 'bad') bad = next;
    else untestable.add(next);
  }
  // A test that fails by chance leads the search to any commit.
  const isSteady = (await probe(at(bad))) === 'bad' && (await probe(at(good))) === 'good';
  return isSteady ? { kind: 'found', commit: at(bad) } : { kind: 'unsteady' };
}
