// The harness merges. The model is needed only for what git could not settle, or for checks that then fail.
import type { Store } from '../../git/store.js';
import { hasConflictMarkers, keepsSeparator } from '../../proposal/conflict-markers.js';
import { markerlessConflicts, type MarkerlessConflict } from '../../proposal/markerless.js';
import { protectedPaths } from '../../settings/protected-paths.js';
import { UserError } from '../../text/errors.js';
import { ALL_EFFECTS } from '../../tools/tool.js';
import type { Files } from '../../workspace/files.js';
import { reviewByChecks, workUntilChecksPass } from '../checks/feedback.js';
import { FlakyTests } from '../checks/flaky-tests.js';
import { packageTools } from '../packages/packages.js';
import type { Job } from '../task.js';
import { FINISHED, type JobKind } from './kind.js';

/** Each file that conflicts, as git left it, with one character for each byte. */
type Conflicts = Map<string, string>;

const SIDES = { branch: 'as on this branch', base: 'as on the base', neither: 'as git left it' };

function promptFor(conflicts: string[], markerless: MarkerlessConflict[], ours: string, theirs: string): string {
  const task =
    conflicts.length === 0
      ? 'There was no conflict.'
      : `These files conflict: ${conflicts.join(', ')}. Between the markers, ${ours} is this branch and ${theirs} is the base. ` +
        'Keep what both sides meant, and remove every marker.';
  const states = markerless.map(
    ({ path, side, isPresent }) => `${path} (${isPresent ? '' : 'absent, '}${SIDES[side]})`,
  );
  const choice =
    states.length > 0
      ? `\nMarkers do not show the conflict in these, which are binary, or were deleted or moved on one side: ${states.join(', ')}. ` +
        "Leaving one as it is drops the other side's change. Decide each, and say why in your answer."
      : '';
  return `The harness has merged the base branch into these files.\n${task}${choice}`;
}

function unresolved(conflicts: Conflicts, files: Files): string[] {
  return [...conflicts].flatMap(([file, conflicted]) => {
    const text = files.kindOf(file) === 'file' ? files.read(file, false).toString('latin1') : '';
    return hasConflictMarkers(text) || keepsSeparator(conflicted, text) ? file : [];
  });
}

export async function merge({ task, settings }: Job, store: Store): Promise<JobKind> {
  const { start, merge: base = start } = task;
  const merged = await store.merge(start, base);
  const { tree, conflicts: paths } = merged;
  const blocked = paths.filter(protectedPaths(settings));
  if (blocked.length > 0)
    throw new UserError(`The merge conflicts in a protected file: ${blocked.join(', ')}. Merge it by hand.`);
  const conflicts: Conflicts = new Map();
  for (const path of paths) conflicts.set(path, (await store.fileAt(tree, path))?.toString('latin1') ?? '');
  const ours = (await store.differences(tree, start)).filter(({ path }) => conflicts.has(path));

  const flakyTests = new FlakyTests();
  return {
    effects: ALL_EFFECTS,
    prompt: promptFor(paths, await markerlessConflicts(store, merged, { branch: start, base, tree }), start, base),
    // `setup` could not read a manifest with markers in it, so it gets the branch's own side of each conflict.
    startingPoint: { tree, treeForSetup: await store.treeWith(tree, ours) },
    runsChecks: true,
    tools: (run) => [...packageTools(run), ...(task.flakyCommands ? [flakyTests.tool(run)] : [])],
    async work(session) {
      // Only the agent's own pull request has a fix to prove.
      const prove = settings.prove && task.mergeBase !== undefined;
      const check = reviewByChecks(session, { prove, evenIfUnchanged: true, flakyTests });
      const review = async (): Promise<string | undefined> => {
        const marked = unresolved(conflicts, session.workspace.files);
        if (marked.length > 0) return `Conflict markers remain in ${marked.join(', ')}. Resolve them.`;
        return check();
      };
      const feedback = conflicts.size === 0 ? await review() : undefined;
      if (conflicts.size === 0 && !feedback) return FINISHED;
      const result = await workUntilChecksPass(session, review, { firstFeedback: feedback });
      return result.reason === 'finished' ? FINISHED : result;
    },
  };
}
