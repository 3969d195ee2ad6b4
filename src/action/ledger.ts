// What the repository's runs have spent today. It is a commit message on a ref that is no branch, so it needs no
// service, starts no workflow, and the server lets only one of two writers move it.
import pRetry from 'p-retry';
import * as z from 'zod';
import { GitError } from '../git/git.js';
import { UserError } from '../text/errors.js';
import type { Repo } from './connections.js';

export const LEDGER_REF = 'refs/patchbay/spending';
const VERSION = 1;
/** Each round has a winner, so this is also about how many runs can start in the same second. */
const RETRIES = 20;

const entrySchema = z.object({
  run: z.string(),
  usd: z.number().nonnegative(),
  /** The last UTC day on which it counts. */
  until: z.iso.date(),
  /** Until a run reports its cost, `usd` is all that it may spend. */
  isSettled: z.boolean(),
});
export type LedgerEntry = z.infer<typeof entrySchema>;
const ledgerSchema = z.object({ version: z.literal(VERSION), runs: z.array(entrySchema) });

export const dayOf = (time: number): string => new Date(time).toISOString().slice(0, 10);

export function parseLedger(text: string): LedgerEntry[] {
  try {
    return ledgerSchema.parse(JSON.parse(text)).runs;
  } catch {
    throw new UserError(
      `max_daily_cost_usd cannot be held: ${LEDGER_REF} is damaged, or a newer Patchbay wrote it. ` +
        `Upgrade, or start the count again with \`git push origin :${LEDGER_REF}\`.`,
    );
  }
}

export async function readLedger({ remote, store }: Repo): Promise<{ tip?: string; today: LedgerEntry[] }> {
  const tip = await remote.resolve(LEDGER_REF);
  if (!tip) return { today: [] };
  await remote.ensureCommit(tip);
  return { tip, today: parseLedger(await store.messageOf(tip)).filter(({ until }) => until >= dayOf(Date.now())) };
}

class LostRace extends Error {}

/** Sets one run's entry to what `decide` makes of the others, and decides again if another run wrote first. */
export function writeEntry(
  repo: Repo,
  run: string,
  decide: (others: LedgerEntry[]) => Omit<LedgerEntry, 'run'> | undefined,
): Promise<{ own?: Omit<LedgerEntry, 'run'>; others: LedgerEntry[] }> {
  const { remote, store } = repo;
  const attempt = async (): ReturnType<typeof writeEntry> => {
    const { tip, today } = await readLedger(repo);
    const others = today.filter((entry) => entry.run !== run);
    const own = decide(others);
    if (!own) return { others };
    const text = JSON.stringify({ version: VERSION, runs: [...others, { run, ...own }] });
    const commit = await store.commit(await store.git.text(['mktree'], { input: '' }), tip ? [tip] : [], text);
    await remote.pushRef(commit, LEDGER_REF, tip).catch(async (error: unknown) => {
      const isLocked = error instanceof GitError && /cannot lock ref|failed to update ref/.test(error.output);
      throw isLocked || (await remote.resolve(LEDGER_REF)) !== tip
        ? new LostRace('Too many runs wrote at once.')
        : error;
    });
    return { own, others };
  };
  const shouldRetry = ({ error }: { error: Error }): boolean => error instanceof LostRace;
  return pRetry(attempt, { retries: RETRIES, minTimeout: 100, maxTimeout: 2000, randomize: true, shouldRetry });
}
