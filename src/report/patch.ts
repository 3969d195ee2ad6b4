import type { ShownPatch } from '../proposal/patch.js';
import { paragraphs, shortSha } from '../text/format.js';
import { code, fenced, section } from '../text/markdown.js';

/** `file only` is a patch that was written, and cannot be shown intact. */
export type ReportedPatch = ShownPatch | 'file only';

const IN_A_FILE =
  'The patch does not fit in a comment, or would not apply once secrets were redacted from it. ' +
  "The step's `proposal_path` output names a file that holds the whole change, with " +
  '`change.patch` beside it. Upload that folder as an artifact in a later step.';
const ENCODED =
  "It is in git's binary form, because a comment would alter its line ends or other bytes. " +
  'Read the change with `git diff` once it is applied.';

export const patchBlock = ({ text }: ShownPatch): string => fenced(text, 'diff');

/** `merge` is the commit that the change merges, if any. */
export function patchSection(patch: ReportedPatch, merge: string | undefined, room: number): string | undefined {
  const first =
    merge &&
    `The patch is the whole merge. Before you apply it, run ${code(`git merge ${shortSha(merge)} -s ours --no-commit`)}.`;
  const save = 'Save this as `change.patch`, and run `git apply change.patch`.';
  const inline = patch !== 'file only' && paragraphs(first, save, patch.isEncoded && ENCODED, patchBlock(patch));
  return section('Patch', inline && inline.length <= room ? inline : paragraphs(IN_A_FILE, first));
}
