// Changes and lines that a link points to. A path that may not be read is not even named.
import { GENERATED } from '../engine/prompt/diff-section.js';
import { quotation, type Section } from '../engine/prompt/prompt-context.js';
import type { FileDiff } from '../github/commits.js';
import { clipLines, keepStart, takeWithin } from '../text/clip.js';
import { count, paragraphs } from '../text/format.js';
import { withoutInvisibleCharacters } from '../text/invisible.js';
import type { Link } from './links.js';

type Redact = (text: string) => string;

const MAX_LINE = 500;

export function changesSection(
  attributes: Record<string, string | number>,
  { message, files }: { message: string; files: FileDiff[] },
  redact: Redact,
): Section {
  return {
    weight: 1,
    render(characters, mayShow) {
      const readable = files.filter(
        (file) => mayShow(file.filename) && mayShow(file.previous_filename ?? file.filename),
      );
      const names = `Files changed: ${readable.map(({ filename }) => filename).join(', ') || 'none that can be shown'}`;
      const head = paragraphs(keepStart(redact(message), characters / 4), keepStart(names, characters / 4));
      const patches = readable
        .flatMap(({ filename, patch }) => (patch && !GENERATED.test(filename) ? [`+++ b/${filename}\n${patch}`] : []))
        .toSorted((a, b) => a.length - b.length);
      const kept = takeWithin(patches, characters - head.length - 200, (patch) => patch.length + 2);
      const omitted =
        kept.length < files.length && `[The diffs of ${count(files.length - kept.length, 'file')} are left out.]`;
      return quotation('diff', attributes, withoutInvisibleCharacters(paragraphs(head, ...kept.map(redact), omitted)));
    },
  };
}

/** `text` is already redacted as a whole, because a range may cut through a secret. */
export function linesSection({ path, from = 1, to }: Link & { kind: 'file' }, commit: string, text: string): Section {
  const all = withoutInvisibleCharacters(text).replace(/\n$/, '').split('\n');
  const lines = all.slice(from - 1, to).map((line, index) => `${from + index}| ${clipLines(line, MAX_LINE)}`);
  return {
    weight: 1,
    render(characters, mayShow) {
      if (!mayShow(path)) return '[Left out: a link to a path that may not be read.]';
      const kept = takeWithin(lines, characters - 200 - path.length, (line) => line.length + 1);
      const shown = paragraphs(
        kept.join('\n'),
        lines.length === 0 && `[The file has only ${count(all.length, 'line')}.]`,
        kept.length < lines.length && `[Left out for length: ${count(lines.length - kept.length, 'more line')}.]`,
      );
      return quotation('file', { path, at_commit: commit }, shown);
    },
  };
}
