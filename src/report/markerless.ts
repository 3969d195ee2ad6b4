// How a merge settles the conflicts that left no markers. Its diff does not show that one side was dropped.
import type { MarkerlessConflict } from '../proposal/markerless.js';
import { withoutClosingKeywords } from '../text/defuse.js';
import { bullets, code, section } from '../text/markdown.js';

function outcome({ side, isPresent }: MarkerlessConflict): string {
  if (side === 'neither') return isPresent ? "is neither side's version" : 'is left out';
  const [kept, dropped] = side === 'branch' ? ['this branch', 'the base'] : ['the base', 'this branch'];
  return `is ${isPresent ? 'as' : 'absent, as'} on ${kept}, and what ${dropped} did to it is dropped`;
}

export function markerlessSection(conflicts: readonly MarkerlessConflict[]): string | undefined {
  if (conflicts.length === 0) return undefined;
  const items = conflicts.map((conflict) => `${code(conflict.path, 120)} ${outcome(conflict)}.`);
  const intro = '⚠️ git could not combine the two sides of these files. Check each. In the result:';
  return section('Conflicts without markers', withoutClosingKeywords(`${intro}\n\n${bullets(items, 50)}`));
}

/** For a pull request's description, where the run has no comment. */
export function markerlessNotice(conflicts: readonly MarkerlessConflict[]): string {
  const paths = conflicts.map(({ path }) => path).join(', ');
  return `The merge settled conflicts without markers, and the job summary says how: ${paths}.`;
}
