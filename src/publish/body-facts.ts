// What a pull request's description says of the change.
import { changedFiles } from '../git/changed-files.js';
import type { Store } from '../git/store.js';
import { ACTIONS_BOT } from '../github/markers.js';
import { packageChanges } from '../project/packages/changes.js';
import type { Inspected } from '../proposal/inspect.js';
import type { BodyFacts } from '../report/pull-body.js';
import { SETTINGS_FILE, type Settings } from '../settings/schema.js';
import { changeFingerprint, type BranchContext } from './agent-branch.js';
import type { WrittenCommit } from './branch-writer.js';
import { whyCiHasNotStarted } from './ci-start.js';

interface FactsContext extends BranchContext {
  settings: Settings;
  runUrl: string;
}

/** The files of a whole pull request. A proposal's word for the merge base could hide some from the reviewer. */
export async function filesSince(
  { store, remote, change }: FactsContext,
  base: string,
  commit: string,
): Promise<Pick<BodyFacts, 'files' | 'packages' | 'mergeBase'>> {
  try {
    const tip = await remote.tipOf(base);
    const mergeBase = tip && (await remote.mergeBase(commit, tip));
    if (mergeBase)
      return {
        mergeBase,
        files: await changedFiles(store, mergeBase, commit),
        packages: await packageChanges(store, mergeBase, commit),
      };
  } catch {
    // The commit is pushed, so its verdict must still be written. The body says whose files it lists.
  }
  return filesOfRun(store, change);
}

async function filesOfRun(
  store: Store,
  { files, origin, tree }: Inspected,
): Promise<Pick<BodyFacts, 'files' | 'packages'>> {
  return { files, packages: await packageChanges(store, origin, tree) };
}

/** `base` is the pull request's base branch, if the body must cover more than this run's commit. */
export async function bodyFacts(
  context: FactsContext,
  written: WrittenCommit,
  base: string | undefined,
): Promise<BodyFacts> {
  const { github, store, change, settings, runUrl } = context;
  const whole = base
    ? await filesSince(context, base, written.commit)
    : { ...(await filesOfRun(store, change)), mergeBase: change.proposal.base };
  // Nothing is left of an earlier search's commands.
  const replacesAll =
    change.proposal.setup && whole.mergeBase && whole.files.every(({ path }) => path === SETTINGS_FILE);
  return {
    ...written,
    sharedHead: written.joinsAnotherRun && !replacesAll ? written.commit : undefined,
    proposal: change.proposal,
    ...whole,
    fingerprint: await changeFingerprint(context),
    ciNote:
      (await github.login()) === ACTIONS_BOT
        ? await whyCiHasNotStarted(store, change.tree, base ?? context.rules.baseBranches[1] ?? '', whole.files)
        : undefined,
    runUrl,
    triggerPhrase: settings.trigger_phrase,
  };
}
