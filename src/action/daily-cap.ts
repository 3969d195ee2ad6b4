// `max_daily_cost_usd`. A run sets aside all that it may spend before it starts, and gives back the rest at its end.
import { GitError } from '../git/git.js';
import type { RunSummary } from '../journal/summary.js';
import type { Proposal } from '../proposal/proposal.js';
import { dayIsSpent, ledgerNotWritten } from '../report/daily-cap.js';
import type { Settings } from '../settings/schema.js';
import { sha256 } from '../text/digest.js';
import { messageOf, UserError } from '../text/errors.js';
import { Queue } from '../text/promises.js';
import type { Connections, Repo } from './connections.js';
import { mayWrite } from './context.js';
import { dayOf, LEDGER_REF, readLedger, writeEntry, type LedgerEntry } from './ledger.js';
import type { Done } from './outcome.js';

export interface Allowance {
  kind: 'allowance';
  /** Unset if there is no daily cap. */
  usd?: number;
  /** Never throws: if it fails, the day goes on counting all that was set aside. */
  settle(): Promise<void>;
}

const LEAST_USD = 0.001;
/** How far ahead a running job's share counts. So one that is working at midnight counts on both days. */
const LEASE_MS = 30 * 60_000;

const sumOf = (entries: LedgerEntry[]): number => entries.reduce((sum, { usd }) => sum + usd, 0);
const billedUsd = ({ costUsd, heldUsd = 0 }: RunSummary): number => costUsd + heldUsd;

function refusal(capUsd: number, others: LedgerEntry[]): Done {
  const text = dayIsSpent(capUsd, sumOf(others.filter(({ isSettled }) => !isSettled)));
  const outputs = { result: 'refused', stop_reason: 'max_cost', cost_usd: '0.0000' } as const;
  return { kind: 'done', outcome: { outputs, message: text, report: text } };
}

async function record({ journal }: Connections, repo: Repo, run: string, usd: number): Promise<void> {
  await writeEntry(repo, run, () => ({ usd, until: dayOf(Date.now()), isSettled: true })).catch((error: unknown) =>
    journal.emit({ type: 'detail', text: `Could not record the cost in ${LEDGER_REF}: ${messageOf(error)}` }),
  );
}

/** Checks stop the run's clock, so it can last any time. Returns what ends the renewals. */
export function keepCounting(repo: Repo, run: string, share: Omit<LedgerEntry, 'run'>): () => Promise<unknown> {
  const writes = new Queue();
  let counted = share.until;
  const renew = async (): Promise<void> => {
    const until = dayOf(Date.now() + LEASE_MS);
    if (until !== counted) await writeEntry(repo, run, () => ({ ...share, until }));
    counted = until;
  };
  // What fails is tried again at the next tick, of which several come before midnight.
  const timer = setInterval(() => void writes.run(renew).catch(() => undefined), LEASE_MS / 6).unref();
  return () => writes.run(() => Promise.resolve(clearInterval(timer)));
}

export async function reserveAllowance(
  connections: Connections,
  repo: Repo,
  settings: Settings,
  run: string,
): Promise<Allowance | Done> {
  const { max_daily_cost_usd: capUsd, max_cost_usd } = settings;
  const unrecorded = { kind: 'allowance', settle: () => Promise.resolve() } as const;
  if (capUsd === undefined) return unrecorded;

  const share = (others: LedgerEntry[]): Omit<LedgerEntry, 'run'> | undefined => {
    const left = capUsd - sumOf(others);
    return left < LEAST_USD
      ? undefined
      : { usd: Math.min(max_cost_usd, left), until: dayOf(Date.now() + LEASE_MS), isSettled: false };
  };
  // Even with nothing left such a job makes a proposal, since only through one can it tell the thread.
  if (!mayWrite(connections.action)) return { ...unrecorded, usd: share((await readLedger(repo)).today)?.usd ?? 0 };

  const { own, others } = await writeEntry(repo, run, share).catch((error: unknown) => {
    throw error instanceof GitError ? new UserError(ledgerNotWritten(LEDGER_REF, error.output)) : error;
  });
  if (!own) return refusal(capUsd, others);
  const stopCounting = keepCounting(repo, run, own);
  const settle = (): Promise<void> =>
    stopCounting().then(() => record(connections, repo, run, billedUsd(connections.journal.summary)));
  return { kind: 'allowance', usd: own.usd, settle };
}

/**
 * A job that only proposes cannot write, so the job that publishes counts for it, and once however often it runs.
 * That job's own caps say nothing of what the first could spend.
 */
export async function countProposal(
  connections: Connections,
  repo: Repo,
  { max_daily_cost_usd }: Settings,
  { request, notes, hasDailyCap }: Proposal,
): Promise<void> {
  if (max_daily_cost_usd === undefined && !hasDailyCap) return;
  const id = sha256(JSON.stringify([request, notes])).slice(0, 12);
  const run = `${connections.action.env.GITHUB_RUN_ID}:proposal:${id}`;
  await record(connections, repo, run, billedUsd(notes));
}
