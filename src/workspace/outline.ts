import path from 'node:path/posix';
import { takeWithin } from '../text/clip.js';

/** A compact map: a line for each folder, with as many of its files as the budget allows, shallow folders first. */
export function outline(files: readonly string[], budget: number): string {
  const folders = new Map<string, string[]>();
  for (const file of files) {
    const names = folders.get(path.dirname(file));
    if (names) names.push(path.basename(file));
    else folders.set(path.dirname(file), [path.basename(file)]);
  }
  const depthOf = (folder: string): number => (folder === '.' ? 0 : folder.split('/').length);
  const byDepth = [...folders].sort(([a], [b]) => depthOf(a) - depthOf(b));
  const linesWith = (most: number): string[] =>
    byDepth.map(([folder, names]) => {
      const shown = names.slice(0, folder === '.' ? Math.max(most, 40) : most);
      const rest = names.length > shown.length ? [`(+${names.length - shown.length})`] : [];
      return `${folder}/: ${[...shown, ...rest].join(' ')}`;
    });

  let kept: string[] = [];
  for (const most of [400, 40, 12, 4, 0]) {
    kept = takeWithin(linesWith(most), budget, (line) => line.length + 1);
    if (kept.length === folders.size) return kept.sort().join('\n');
  }
  return [...kept.sort(), `(${folders.size - kept.length} more folders)`].join('\n');
}

const BULK =
  /^(?:.*?\/)??(?:_*(?:test[-_]?)?fixtures?_*|test-?data|_*snapshots_*|golden|corpus|vendor|third[-_]party|node_modules|_*generated_*|dist)\//;

/** The outline for a first look, in which a folder of fixtures or generated files takes one line. */
export function fileMap(files: readonly string[], budget: number): string {
  const counts = new Map<string, number>();
  const rest = files.filter((file) => {
    const folder = BULK.exec(file)?.[0];
    if (folder) counts.set(folder, (counts.get(folder) ?? 0) + 1);
    return !folder;
  });
  const lines = [...counts].map(([folder, files]) => `${folder}: (+${files})`);
  const folded = takeWithin(lines, budget / 5, (line) => line.length + 1);
  const more = lines.length > folded.length ? [`(${lines.length - folded.length} more such folders)`] : [];
  return [outline(rest, budget - folded.join('\n').length), ...folded, ...more].join('\n');
}
