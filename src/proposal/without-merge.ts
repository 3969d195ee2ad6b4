// A repair is made on the merge with the base, which CI tests. That merge is not always wanted in the branch.
import type { Store } from '../git/store.js';
import { applyChange, describeChange } from './change.js';
import type { Proposal } from './proposal.js';

/** The same edits to the branch alone. Nothing if they need what the base has. */
export async function withoutMerge(store: Store, proposal: Proposal): Promise<Proposal | undefined> {
  const { merge, ...rest } = proposal;
  if (!merge || proposal.files.length === 0) return rest;
  const { tree: merged } = await store.merge(proposal.base, merge);
  const tree = await store.replay(merged, await applyChange(store, merged, proposal.files), proposal.base);
  if (!tree) return undefined;
  const { files, withheld } = await describeChange(store, proposal.base, tree);
  return { ...rest, files, withheld: [...proposal.withheld, ...withheld] };
}
