import type { Store } from '../../git/store.js';
import type { Job, KindName } from '../task.js';
import { fix } from './fix.js';
import { hunt } from './hunt.js';
import type { JobKind } from './kind.js';
import { merge } from './merge.js';
import { plan } from './plan.js';
import { reproduce } from './reproduce.js';
import { review } from './review.js';
import { setup } from './setup.js';

export const KINDS: Record<KindName, (job: Job, store: Store) => JobKind | Promise<JobKind>> = {
  fix,
  plan,
  merge,
  review,
  reproduce,
  setup,
  hunt,
};
