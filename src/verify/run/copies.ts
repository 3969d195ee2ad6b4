// `pip install .` and its like copy the base's source among the packages, where tests of a change would find it. Such
// copies are known by their content, and give way to links into the workspace.
import fs from 'node:fs';
import path from 'node:path';
import type { Layers } from '../../sandbox/linux/layout.js';
import { statOf } from '../../sandbox/paths.js';
import type { CleanState, TrialState } from '../../workspace/clean-state.js';
import { isCode } from '../change/file-kinds.js';
import { LayerWriter, walk, type Written } from './kept.js';

/** A smaller file may equal one of the repository's by chance, unless its folder has the same name too. */
const MIN_TELLING_BYTES = 128;

function groupBy<Item>(items: readonly Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    if (!groups.has(keyOf(item))) groups.set(keyOf(item), []);
    groups.get(keyOf(item))?.push(item);
  }
  return groups;
}

function isSameFile(one: string, other: string): boolean {
  const [first, second] = [statOf(one), statOf(other)];
  return Boolean(
    first?.isFile() &&
    second?.isFile() &&
    first.size === second.size &&
    fs.readFileSync(one).equals(fs.readFileSync(other)),
  );
}

function sharedEnding(one: string, other: string): number {
  const [first, second] = [one, other].map((file) => file.split('/').reverse()) as [string[], string[]];
  const index = first.findIndex((name, at) => name !== second[at]);
  return index < 0 ? first.length : index;
}

/** A layer of links, to lie over `layers`. It is empty if they hold no copy of the `tracked` files. */
export function linksToSource(
  layers: Layers,
  tracked: readonly string[],
  state: CleanState,
  trial: TrialState,
): Layers {
  const byName = groupBy(tracked, (file) => path.posix.basename(file));
  const namesakes: Written[] = [];
  walk(layers, (written) => void (written.entry.isFile() && byName.has(written.entry.name) && namesakes.push(written)));

  const links = new LayerWriter(trial);
  const inTree = (file: string): string => path.join(state.treeFiles, file);
  for (const files of groupBy(namesakes, ({ outside }) => path.dirname(outside)).values()) {
    const sources = files.flatMap(({ entry, inside, outside }) => {
      const size = isCode(entry.name) ? (statOf(outside)?.size ?? 0) : 0;
      const candidates = size > 0 ? (byName.get(entry.name) ?? []) : [];
      return candidates
        .filter(
          (file) => (size >= MIN_TELLING_BYTES || sharedEnding(file, inside) > 1) && isSameFile(outside, inTree(file)),
        )
        .sort((a, b) => sharedEnding(b, inside) - sharedEnding(a, inside));
    });
    if (!sources[0]) continue;
    const sourceOf = ({ entry }: Written): string => path.posix.join(path.posix.dirname(sources[0] ?? ''), entry.name);
    const twins = files.filter((file) => statOf(inTree(sourceOf(file)))?.isFile());
    const equal = twins.filter((file) => isSameFile(file.outside, inTree(sourceOf(file))));
    // Where code differs, this is another version from a registry, such as the one that pip carries with it.
    if (twins.some((file) => isCode(file.entry.name) && !equal.includes(file))) continue;
    for (const file of equal) {
      const target = path.join(state.commands.root, sourceOf(file));
      if (target !== file.inside) links.add(file, (link) => fs.symlinkSync(target, link));
    }
  }
  return links.layers;
}

/** Whether most of the code that a step wrote in the workspace is named after the repository's own, as a build's is. */
export function looksBuilt(written: readonly string[], tracked: readonly string[], root: string): boolean {
  const stemOf = (file: string): string => path.basename(file).replace(/\..*/, '');
  const sources = new Set(tracked.filter(isCode).map(stemOf));
  const code = written.filter(
    (file) => file.startsWith(`${root}/`) && (isCode(file) || /\.(o|class|wasm)$/.test(file)),
  );
  return code.filter((file) => sources.has(stemOf(file))).length * 2 > code.length;
}
