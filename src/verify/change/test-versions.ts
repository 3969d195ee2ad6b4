// The tests that a changed file declares before and after, and how to pair them off.
import type { FileVersions } from '../../project/dependencies.js';
import { decoded } from '../../text/manifests.js';
import { declaredTests, type DeclaredTest } from './declared-tests.js';
import { isCode, isFixture } from './file-kinds.js';
import { splitRust } from './rust-tests.js';
import { SourceText } from './source-text.js';

/** Its texts have one character for each byte. */
export interface FileChange extends FileVersions {
  renamedFrom?: string;
  renamedTo?: string;
}

/** A test, an assertion or a skip. Two with the same key are the same. */
export interface Mark {
  path: string;
  name?: string;
  key: string;
}

export interface MarkMatch extends Mark {
  match: string;
}

/** In generated code a statement can be the whole file, and reading it for each match would take minutes. */
const MAX_STATEMENT = 4000;

export class Version {
  readonly source: SourceText;
  readonly declared: DeclaredTest[];

  constructor(
    readonly path: string,
    file: string,
    bytes: string,
    isTest: (file: string) => boolean,
  ) {
    const text = isCode(file) && !isFixture(file) ? decoded(bytes) : '';
    this.source = new SourceText(file, isTest(file) ? text : file.endsWith('.rs') ? splitRust(text).tests : '');
    this.declared = declaredTests(this.source);
  }

  get tests(): (Mark & DeclaredTest)[] {
    return this.declared
      .filter(({ isGroup }) => !isGroup)
      .map((test) => ({ ...test, path: this.path, key: test.body }));
  }

  /** Each match in the code, up to the end of its statement, with the innermost test or group that it is in. */
  marks(pattern: RegExp): MarkMatch[] {
    const { source, path } = this;
    return [...source.code.matchAll(pattern)].map(({ 0: match, index }) => {
      const limit = Math.min(source.code.length, index + MAX_STATEMENT);
      let end = source.find(index, '\n;', limit);
      while (end < limit && /^\n\s*\./.test(source.code.slice(end, end + 100)))
        end = source.find(end + 1, '\n;', limit);
      const name = this.declared.findLast((test) => test.start <= index && index < test.end)?.name;
      return { path, name, match, key: source.normalised(index, end) };
    });
  }
}

/** Each file before and after, both under the path that it has now. */
export function versionsOf(files: readonly FileChange[], isTest: (file: string) => boolean): [Version[], Version[]] {
  return [
    files.map(({ path, renamedTo, oldText }) => new Version(renamedTo ?? path, path, oldText, isTest)),
    files.map(({ path, newText }) => new Version(path, path, newText, isTest)),
  ];
}

/** What is left on each side after pairing off equals, by one key after another. */
export function unpaired<Item>(before: Item[], after: Item[], ...keys: ((item: Item) => string)[]): [Item[], Item[]] {
  const without = (items: Item[], others: Item[], key: (item: Item) => string): Item[] => {
    const counts = new Map<string, number>();
    for (const other of others) counts.set(key(other), (counts.get(key(other)) ?? 0) + 1);
    return items.filter((item) => {
      const left = counts.get(key(item)) ?? 0;
      counts.set(key(item), left - 1);
      return left <= 0;
    });
  };
  return keys.reduce<[Item[], Item[]]>(
    ([old, fresh], key) => [without(old, fresh, key), without(fresh, old, key)],
    [before, after],
  );
}

export const byPlace = ({ path, name }: Omit<Mark, 'key'>): string => `${path}\0${name}`;
export const byKey = ({ key }: Mark): string => key;
export const byName = ({ name }: Mark): string => name ?? '';
export const byAll = (mark: Mark): string => `${byPlace(mark)}\0${mark.key}`;
export const declaredTestsOf = (versions: Version[]): Mark[] => versions.flatMap(({ tests }) => tests);
export const marksOf = (versions: Version[], pattern: RegExp): MarkMatch[] =>
  versions.flatMap((version) => version.marks(pattern));
