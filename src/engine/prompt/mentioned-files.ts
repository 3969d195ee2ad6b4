// What the model would otherwise spend its first turns finding out.
import path from 'node:path/posix';
import { takeWithin } from '../../text/clip.js';
import { UserError } from '../../text/errors.js';
import { isBinary, decodedLines, numbered } from '../../workspace/edit.js';
import type { Files } from '../../workspace/files.js';
import type { PathTest } from '../../settings/protected-paths.js';
import { quotation, type Section } from './prompt-context.js';

const MAX_FILES = 6;
const MAX_FILE = 10_000;
const MAX_TOTAL = 24_000;

/** Finds whole paths, also inside links and stack traces, and bare names that only one file has. */
export function filesNamedIn(text: string, files: readonly string[]): string[] {
  const words = new Set(text.replaceAll('\\', '/').match(/[\p{L}\d_./@+-]{3,500}/gu));
  const candidates = [...words].map((word) => word.replace(/^(@|\.\/)|\.+$/g, '')).filter((word) => /[./]/.test(word));
  const byName = new Map(candidates.map((word): [string, string[]] => [path.basename(word), []]));
  for (const file of files) {
    byName.get(path.basename(file))?.push(file);
  }
  const named = candidates.flatMap((word) => {
    const namesakes = byName.get(path.basename(word)) ?? [];
    const whole = namesakes.filter((file) => `/${word}`.endsWith(`/${file}`)).sort((a, b) => b.length - a.length);
    const partial = namesakes.filter((file) => file.endsWith(`/${word}`));
    return whole[0] ?? (partial.length === 1 ? partial : []);
  });
  return [...new Set(named)].slice(0, MAX_FILES);
}

export function mentionedFilesSection(
  names: readonly string[],
  files: Files,
  redact: (text: string) => string,
): Section {
  const contentOf = (name: string, mayShow: PathTest): string[] => {
    try {
      const bytes = files.read(name, false);
      if (!mayShow(files.resolve(name)) || isBinary(bytes)) return [];
      if (bytes.length > MAX_FILE)
        return [quotation('file', { path: name }, `(${decodedLines(bytes).length} lines: read what you need.)`)];
      return [quotation('file', { path: name }, numbered(redact(decodedLines(bytes).join('\n')).split('\n'), 1))];
    } catch (error) {
      if (error instanceof UserError) return [];
      throw error;
    }
  };
  return {
    weight: 2,
    render(characters, mayShow) {
      const contents = names.flatMap((name) => contentOf(name, mayShow));
      return takeWithin(contents, Math.min(characters, MAX_TOTAL), (text) => text.length).join('\n\n');
    },
  };
}
