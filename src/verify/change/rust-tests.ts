// Rust keeps tests in the file that they test, so applying only a change's tests means editing that file.
import { SourceText } from './source-text.js';

interface Item {
  start: number;
  end: number;
  /** What stands between the attributes and the body, such as `mod tests`. */
  header: string;
  isTest: boolean;
  /** Of a module or an `impl`: where its own items are. */
  inner?: [start: number, end: number];
}

const ONLY_IN_TESTS = String.raw`cfg\((test|all\(([^()]*,)?test(,.*)?\))\)\]`;
export const TEST_ATTRIBUTE = String.raw`#\[(\w+::)*(\w+_test|test|rstest|test_case|quickcheck)\b`;
const MARKS_TEST = new RegExp(`#\\[${ONLY_IN_TESTS}|${TEST_ATTRIBUTE}`);
const ENDS_IN_SEMICOLON = /^(pub(\([^)]*\))?\s+)?(use|static|type|const(?!\s+(fn|unsafe|async|extern)\b))\b/;

function itemsIn(source: SourceText, [from, to] = [0, source.text.length]): Item[] {
  const { code, text } = source;
  const skipSpace = (at: number): number => {
    while (at < to && /[\s;\xef\xbb\xbf]/.test(code.charAt(at))) at++;
    return at;
  };
  const items: Item[] = [];
  for (let previous = from, first = skipSpace(from); first < to; first = skipSpace(previous)) {
    if (code.startsWith('#![', first)) {
      previous = source.after(first + 2);
      continue;
    }
    let head = first;
    while (code.startsWith('#[', head)) head = skipSpace(source.after(head + 1));
    const stop = source.find(head, ENDS_IN_SEMICOLON.test(code.slice(head, head + 80)) ? ';' : ';{');
    const end = Math.min(to, code[stop] === '{' ? source.after(stop) : stop + 1);
    const header = code
      .slice(head, stop)
      .trim()
      .replace(/\s+/g, ' ')
      .replace(/^pub(\(.*?\))? /, '');
    // A doc comment that is left without its item does not compile.
    const docs = text.slice(previous, first).search(/^[ \t]*(\/\/\/|\/\*\*)/m);
    items.push({
      start: docs < 0 ? first : previous + docs,
      end,
      header,
      isTest: MARKS_TEST.test(code.slice(first, head).replace(/\s/g, '')),
      inner: code[stop] === '{' && /^(mod|impl)\b/.test(header) ? [stop + 1, end - 1] : undefined,
    });
    previous = end;
  }
  return items;
}

const testsIn = (source: SourceText, range?: [number, number]): Item[] =>
  itemsIn(source, range).flatMap((item) => (item.isTest ? item : item.inner ? testsIn(source, item.inner) : []));

/** A file's text, apart: what is compiled only for tests, and the rest without its blank lines. */
export function splitRust(text: string): { tests: string; product: string } {
  const items = testsIn(new SourceText('.rs', text));
  const rest = [...items, undefined].map((item, index) => text.slice(items[index - 1]?.end ?? 0, item?.start));
  return {
    tests: items.map(({ start, end }) => text.slice(start, end)).join('\n'),
    product: rest
      .join('')
      .replace(/\s*\n\s*/g, '\n')
      .trim(),
  };
}

/** The old source with the new tests in place of its own. */
export function graftRustTests(oldText: string, newText: string): string {
  const [old, fresh] = [new SourceText('.rs', oldText), new SourceText('.rs', newText)];
  const textOf = ({ text }: SourceText, { start, end }: Item): string => text.slice(start, end);

  const graft = (range: [number, number], newRange?: [number, number]): string => {
    const unused = new Set(itemsIn(fresh, newRange));
    let [result, position] = ['', range[0]];
    for (const item of itemsIn(old, range)) {
      const twin = [...unused].find(({ header, isTest }) => header === item.header && isTest === item.isTest);
      if (twin) unused.delete(twin);
      if (item.isTest) {
        result += oldText.slice(position, item.start) + (twin ? textOf(fresh, twin) : '');
        position = item.end;
      } else if (item.inner && twin?.inner) {
        result += oldText.slice(position, item.inner[0]) + graft(item.inner, twin.inner);
        position = item.inner[1];
      }
    }
    const added = [...unused].filter(({ isTest }) => isTest).map((item) => `\n${textOf(fresh, item)}\n`);
    return result + oldText.slice(position, range[1]) + added.join('');
  };
  return graft([0, oldText.length]);
}

/** The files in which `mod name;` could declare this file or a folder that it is in, each with that name. */
export function declaringFiles(file: string): { parent: string; name: string }[] {
  const parts = file.replace(/(\/mod)?\.rs$/, '').split('/');
  return parts.flatMap((name, index) => {
    const folder = parts
      .slice(0, index)
      .map((part) => `${part}/`)
      .join('');
    const parents = [`${folder}lib.rs`, `${folder}main.rs`, `${folder}mod.rs`, `${folder.slice(0, -1)}.rs`];
    return parents.map((parent) => ({ parent, name }));
  });
}

/** Whether the whole file is compiled only for tests. */
export function isRustTestModule(file: string, read: (file: string) => string): boolean {
  if (new RegExp(`^#!\\[${ONLY_IN_TESTS}`, 'm').test(new SourceText(file, read(file)).code)) return true;
  return declaringFiles(file).some(({ parent, name }) =>
    itemsIn(new SourceText(parent, read(parent))).some(
      ({ header, isTest, inner }) => isTest && !inner && header === `mod ${name}`,
    ),
  );
}
