import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from '@jest/globals';
import { inspectCheckout } from '../../src/git/checkout.js';
import { OlderCommits, type HistoryLimits } from '../../src/git/history.js';
import { Remote } from '../../src/git/remote.js';
import { Store } from '../../src/git/store.js';
import { writeGitView } from '../../src/workspace/git-view.js';
import { Worktree } from '../../src/workspace/worktree.js';
import { committed, git, PLAIN_ENV } from '../support/plain-git.js';
import { scratchFolders } from '../support/scratch.js';

const folder = scratchFolders();
const origin = committed(folder({ 'a.txt': 'a\n' }));
for (let number = 2; number <= 8; number++) git(origin, 'commit', '--allow-empty', `--message=${number}`);
const url = pathToFileURL(origin).href;

interface Case extends Partial<HistoryLimits> {
  cloneDepth?: number;
  address?: string;
  before?: (store: Store, head: string) => unknown;
}

test.each<[string, Case, number | number[]]>([
  ['is fetched to the last depth', {}, 5],
  ['is whole where that is less', { depths: [50] }, 8],
  // The limit may be noticed during the first fetch, or after it.
  ['stops growing at the size limit', { bytes: 1 }, [1, 3]],
  ['stays as it was if the fetch fails', { address: `${url}-gone` }, 1],
  ["is never less than the clone's", { cloneDepth: 7 }, 7],
  ["is never less than the store's", { before: (store, head) => new Remote(store).mergeBase(head, head) }, 8],
  ["needs no lock of the store's", { before: (s) => fs.writeFileSync(path.join(s.directory, 'shallow.lock'), '') }, 5],
])('the history in a view %s', async (_, { cloneDepth = 1, address = url, before, ...limits }, commits) => {
  const [clone, view] = [folder(), folder()];
  git(clone, 'clone', `--depth=${cloneDepth}`, url, '.');
  git(clone, 'update-ref', 'refs/remotes/origin/release', 'HEAD');
  const checkout = await inspectCheckout(clone, PLAIN_ENV);
  const { head } = checkout;
  const store = new Store(folder(), PLAIN_ENV, checkout, { url: address, token: 'fake' });
  await before?.(store, head);
  const history = new OlderCommits(store, { depths: [3, 5], ms: 60_000, bytes: 1e6, ...limits });
  writeGitView(new Worktree(store, checkout), view, {
    commit: head,
    target: { branch: 'release/2', commit: head },
    history,
    submodules: [],
    placeOf: (real) => real,
    isSecret: () => false,
  });

  await history.fetch([head], new AbortController().signal);

  expect([commits].flat()).toContain(
    Number(git(clone, `--git-dir=${view}`, 'rev-list', '--count', 'origin/release/2')),
  );
  expect(Number(git(clone, 'rev-list', '--count', 'HEAD'))).toBe(cloneDepth);
});
