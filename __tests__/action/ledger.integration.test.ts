import path from 'node:path';
import { expect, jest, test } from '@jest/globals';
import type { Repo } from '../../src/action/connections.js';
import { keepCounting } from '../../src/action/daily-cap.js';
import { dayOf, parseLedger, readLedger, writeEntry, type LedgerEntry } from '../../src/action/ledger.js';
import { Repository } from '../../src/demo/github/repository.js';
import { isolatedEnvironment } from '../../src/demo/host.js';
import { Remote } from '../../src/git/remote.js';
import { Store } from '../../src/git/store.js';
import { temporaryFolder } from '../support/scenario.js';

const DAY_MS = 86_400_000;
const entry = (usd: number, days: number): Omit<LedgerEntry, 'run'> => ({
  usd,
  until: dayOf(Date.now() + days * DAY_MS),
  isSettled: false,
});

/** Gives each run a store of its own on one remote. */
function runs(): () => Repo {
  const root = temporaryFolder();
  const env = isolatedEnvironment(process.env, root);
  const url = path.join(root, 'origin.git');
  new Repository(url, env, 'main').commit('main', {});
  return () => {
    const store = new Store(path.join(temporaryFolder(), 'store'), env, undefined, { url, token: 'none' });
    return { store, remote: new Remote(store) };
  };
}

test('of runs that start together, only as many as fit get a share', async () => {
  const newRun = runs();
  const share = (others: LedgerEntry[]) => (others.length < 3 ? entry(1, 1) : undefined);

  const results = await Promise.all([...'abcde'].map((run) => writeEntry(newRun(), run, share)));

  expect(results.filter(({ own }) => own)).toHaveLength(3);
  expect((await readLedger(newRun())).today).toHaveLength(3);
});

test("a run's cost replaces its share, and yesterday counts no more", async () => {
  const repo = runs()();
  await writeEntry(repo, 'old', () => entry(9, -1));
  await writeEntry(repo, 'new', () => entry(5, 1));
  await writeEntry(repo, 'new', () => entry(2, 1));

  expect((await readLedger(repo)).today).toMatchObject([{ run: 'new', usd: 2 }]);
});

test('a run that is still working near midnight counts on the next day too', async () => {
  const repo = runs()();
  jest.useFakeTimers({ now: new Date('2027-01-01T22:00Z'), doNotFake: ['setTimeout', 'nextTick', 'setImmediate'] });
  try {
    const stopCounting = keepCounting(repo, 'long', entry(5, 0));
    jest.advanceTimersByTime(3 * 3_600_000);
    await stopCounting();

    expect((await readLedger(repo)).today).toMatchObject([{ run: 'long', usd: 5, until: '2027-01-02' }]);
  } finally {
    jest.useRealTimers();
  }
});

test.each(['', '{"version":2,"runs":[]}', '{"version":1,"runs":[{"run":"a","usd":-1}]}'])('%j is refused', (text) => {
  expect(() => parseLedger(text)).toThrow('git push origin :refs/patchbay/spending');
});
