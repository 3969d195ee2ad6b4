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
