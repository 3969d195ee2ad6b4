// The change as a patch: whole in a file, and in a form that still applies after it has been copied from a comment.
import { isUtf8 } from 'node:buffer';
import { patchCommand, type Store } from '../git/store.js';
import type { Redactor } from '../redact/redactor.js';
import type { Inspected } from './inspect.js';

export interface ShownPatch {
  text: string;
  /** Every file is in git's binary form, because a page would alter its text. */
  isEncoded: boolean;
}

type Change = Pick<Inspected, 'proposal' | 'tree'>;

/** No comment is longer. */
const MAX_BYTES = 4 * 65_536;
/** Markdown turns a carriage return into a line end, and a page drops or replaces other control characters. */
const ALTERED_BY_A_PAGE = /(?![\t\n])\p{Cc}/u;

/** From the starting commit, even for a merge: the conflict markers in a person's own merge would not match ours. */
const commandFor = ({ proposal, tree }: Change, ...options: string[]): string[] =>
  patchCommand(proposal.base, tree, '--binary', ...options);

export async function writePatch(store: Store, change: Change, file: string): Promise<void> {
  await store.git.bytes(commandFor(change), { outputFile: file });
}

/** Nothing if the patch is too long, or if it cannot be shown without a secret. */
export async function patchToShow(store: Store, change: Change, redactor: Redactor): Promise<ShownPatch | undefined> {
  // With less context, a secret near the edit may be out of sight. With none, `git apply` would refuse the patch.
  for (const context of ['-U3', '-U1']) {
    const patch = await store.git.bytes(commandFor(change, context), { maxBytes: MAX_BYTES });
    if (patch.length > MAX_BYTES) return undefined;
    // After its numbers, a hunk's header quotes an earlier line that applying does not need.
    const text = patch.toString().replace(/(?<=\n@@ [-+\d, ]+ @@)[^\n]*/g, '');
    if (redactor.find(text).length > 0) continue;
    const isPlain = isUtf8(patch) && !ALTERED_BY_A_PAGE.test(text);
    if ((!isPlain || /^GIT binary patch$/m.test(text)) && (await mayHoldSecret(store, change, redactor)))
      return undefined;
    return isPlain ? { text, isEncoded: false } : encodedPatch(store, change);
  }
  return undefined;
}

/** The binary form can hold whole files, where redaction would not see a secret that they already had. */
async function mayHoldSecret(store: Store, change: Change, redactor: Redactor): Promise<boolean> {
  const command = commandFor(change, '--text', '--no-renames', '-U1000000');
  const whole = await store.git.bytes(command, { maxBytes: 16 * MAX_BYTES });
  if (whole.length > 16 * MAX_BYTES) return true;
  return ['', '\n'].some((nul) => redactor.find(whole.toString().replaceAll('\0', nul)).length > 0);
}

async function encodedPatch(store: Store, change: Change): Promise<ShownPatch | undefined> {
  const config = [
    ['diff.default.binary', 'true'],
    ['core.quotePath', 'true'],
  ] as const;
  const patch = await store.git.bytes(commandFor(change, '--no-renames'), { config, maxBytes: MAX_BYTES });
  const text = patch.toString();
  const isIntact = patch.length <= MAX_BYTES && isUtf8(patch) && !ALTERED_BY_A_PAGE.test(text);
  return isIntact ? { text, isEncoded: true } : undefined;
}
