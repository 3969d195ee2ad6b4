// What a push with GITHUB_TOKEN does to CI. Runs for a pull request are held, none is made for a push, and other
// services build as always.
import type { Store } from '../git/store.js';
import { Documents, workflowFiles } from '../project/ci/documents.js';
import { triggerOf } from '../project/ci/triggers.js';
import { filesAt } from '../project/files.js';
import { CI_DOES_NOT_START, CI_WAITS } from '../report/run-status.js';
import { entriesOf, valueAt } from '../text/manifests.js';

/** `base` is the branch that the pull request is aimed at. */
export async function whyCiHasNotStarted(
  store: Store,
  tree: string,
  base: string,
  changed: readonly { path: string }[],
): Promise<string | undefined> {
  const files = await filesAt(store, tree);
  const documents = new Documents(files);
  const eventOf = async (file: string): Promise<string | undefined> => {
    const workflow = await documents.load(file);
    const on = valueAt(workflow, 'on');
    // A merge queue's run comes later.
    const events =
      typeof on === 'object' && !Array.isArray(on) ? entriesOf(on) : [on].flat().map((name) => [name, null]);
    const { event, runsFor } =
      triggerOf({ on: Object.fromEntries(events.filter(([name]) => name !== 'merge_group')) as unknown }, base) ?? {};
    if (runsFor?.(changed.map(({ path }) => path)) === false) return undefined;
    // One that runs only for pushes to certain branches would not have run for this one with any token.
    return event === 'push' && valueAt(workflow, 'on.push.branches') && !triggerOf(workflow, 'any/branch')
      ? undefined
      : event;
  };
  // The commit is pushed by now, so a blob that cannot be fetched must not keep its description from being written.
  const events = await Promise.all(workflowFiles(files).map((file) => eventOf(file).catch(() => undefined)));
  if (events.includes('pull_request')) return CI_WAITS;
  return events.includes('push') ? CI_DOES_NOT_START : undefined;
}
