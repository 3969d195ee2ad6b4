// Looks for secrets a window at a time, since each reading of a file is a copy of it.
import type { ChangedFile } from '../git/changed-files.js';
import type { Redactor } from '../redact/redactor.js';

const WINDOW = 96 * 1024;
/** Longer than any token or key, in any encoding that the redactor knows. */
const OVERLAP = 24 * 1024;
const scratch = Buffer.alloc(WINDOW + OVERLAP);

/**
 * Overlapping parts of a file, which has one character for each byte. Without its NUL bytes, UTF-16 text reads like
 * any other. In a binary file they are what sets a token apart.
 */
function* readings(bytes: string): Generator<string> {
  for (const nul of bytes.includes('\0') ? ['', '\n'] : ['']) {
    let kept = 0;
    for (let start = 0, end: number; start < bytes.length; start = end) {
      // Half a line can look like a secret where the whole is a placeholder.
      const part = bytes.slice(start, start + WINDOW);
      const lineEnd = part.length < WINDOW ? -1 : part.lastIndexOf('\n');
      end = start + (lineEnd > WINDOW / 2 ? lineEnd + 1 : part.length);
      const filled = kept + scratch.write(bytes.slice(start, end).replaceAll('\0', nul), kept, 'latin1');
      yield scratch.toString('utf8', 0, filled);
      kept = scratch.copy(scratch, 0, Math.max(0, filled - OVERLAP), filled);
    }
  }
}

/** The kind of the first one. A secret that the file, or the one it was moved from, already held is not added. */
export function addedSecret(file: ChangedFile, earlier: string, redactor: Redactor): string | undefined {
  const kinds = new Map<string, string>();
  const search = (text: string): void => {
    for (const { value, kind } of redactor.find(text, file.path)) if (!kinds.has(value)) kinds.set(value, kind);
  };
  const excuse = (text: string): void => {
    for (const value of kinds.keys()) if (text.includes(value)) kinds.delete(value);
  };
  search(file.path);
  for (const text of readings(file.newText)) search(text);
  if (file.before) excuse(file.path);
  if (kinds.size > 0) for (const text of readings(earlier)) excuse(text);
  return [...kinds.values()][0];
}
