import { keepStart, takeWithin } from '../../text/clip.js';
import { count, paragraphs } from '../../text/format.js';
import { withoutInvisibleCharacters } from '../../text/invisible.js';
import { quotation, type Section } from './prompt-context.js';

export const GENERATED =
  /(^|\/)(package-lock\.json|[^/]*\.lock|pnpm-lock\.yaml|go\.sum|[^/]*\.min\.\w+|[^/]*\.map)$|(^|\/)dist\//;

/**
 * Every file is named. Small diffs come whole, and the largest and the generated ones give way.
 * If `names` are given, only those files count.
 */
export function diffSection(
  diff: string | undefined,
  names: readonly string[],
  heading = 'Files changed so far in the pull request',
): Section {
  const files = (diff ?? '').split(/^(?=diff --git )/m).filter((text) => text.startsWith('diff --git '));
  const all = files.map((text) => {
    const header = text.split(/^@@/m, 1)[0] ?? '';
    const named = [...header.matchAll(/^(?:(?:---|\+\+\+) "?[ab]\/|rename (?:from|to) "?)(.*?)"?\t?$/gm)].map(
      ([, path = '']) => path,
    );
    return { text, paths: named.length > 0 ? named : [/ "?b\/(.*?)"?$/m.exec(header)?.[1] ?? ''] };
  });
  const wanted = new Set(names);
  const parts = all.filter(({ paths }) => wanted.size === 0 || paths.some((path) => wanted.has(path)));
  return {
    weight: 4,
    render(characters, mayShow) {
      const listed = (names.length > 0 ? names : parts.map(({ paths }) => paths.at(-1) ?? '')).filter(mayShow);
      const list = keepStart(`${heading}: ${listed.join(', ') || 'not known'}`, Math.max(200, characters / 4));
      const readable = parts.filter(({ paths }) => paths.every((path) => mayShow(path) && !GENERATED.test(path)));
      const bySize = readable.toSorted((a, b) => a.text.length - b.text.length);
      const kept = new Set(takeWithin(bySize, characters - list.length - 200, ({ text }) => text.length));
      const shown = parts.filter((part) => kept.has(part)).map(({ text }) => text);
      const omitted =
        listed.length > kept.size &&
        `[The diffs of ${count(listed.length - kept.size, 'file')} are left out. Read the files.]`;
      return quotation('diff', {}, withoutInvisibleCharacters(paragraphs(list, shown.join('').trimEnd(), omitted)));
    },
  };
}
