// Finds the tests that a file declares, by the conventions of the common frameworks.
import { TEST_ATTRIBUTE } from './rust-tests.js';
import type { SourceText } from './source-text.js';

export interface DeclaredTest {
  name: string;
  /** A `describe` or a class. */
  isGroup: boolean;
  start: number;
  end: number;
  /** Without its name and its formatting. */
  body: string;
}

const JS_CALL =
  /(?<![\w$.])(?:t\.(?=test))?[xf]?(it|test|specify|describe|suite|context|Deno\.test)((?:\.\w+)*)\s*(?=[("])/g;
const NO_TEST = /\.(before|after|step|use|extend|set|configure|info|slow|mock)/;

function jsTests(source: SourceText): DeclaredTest[] {
  const { code, text } = source;
  return [...code.matchAll(JS_CALL)].flatMap(({ 0: call, 1: kind = '', 2: modifiers = '', index: start }) => {
    let open = start + call.length;
    // The table or the condition comes first, and the name in a second call.
    if (/\.(each|for|\w+If)$/.test(modifiers)) open = code.indexOf('(', code[open] === '(' ? source.after(open) : open);
    if (code[open] !== '(' || NO_TEST.test(modifiers)) return [];
    const [comma, end] = [source.find(open + 1, ','), source.after(open)];
    const title = text.slice(open + 1, comma).trim();
    const isLiteral = /^['"`]/.test(title);
    if (!isLiteral && code[comma] !== ',') return [];
    const name = isLiteral ? title.replace(/^.|['"`]$/g, '').replace(/\\(['"`\\])/g, '$1') : title;
    const body = source.normalised(start, open) + source.normalised(comma, end);
    return { name, isGroup: /describe|suite|context/.test(kind + modifiers), start, end, body };
  });
}

const ANNOTATED = String.raw`(?:@(?:Parameterized|Repeated)?Test\b|\[(?:Fact|Theory|Test|(?:Data)?TestMethod|TestCase(?:Source)?)\b|#\[Test\])[^]{0,2000}?(?:void|fun|Task|function)\s+(?<name>\w+|\x60[^\x60]+\x60)`;
const DECLARATIONS: [file: RegExp, declaration: string][] = [
  [/\.py$/, String.raw`\bdef (?<name>test\w*)|\bclass (?<group>\w+)`],
  [/\.go$/, String.raw`\bfunc (?:\([^)]*\) )?(?<name>(?:Test(?!Main\b)|Fuzz|Example)\w*)`],
  [/\.rs$/, String.raw`${TEST_ATTRIBUTE}[^]{0,2000}?\bfn (?<name>\w+)`],
  [/\.exs$/, String.raw`(?<![\w.])(?:test|property)[ (](?<title>"+)|\bdescribe[ (](?<group>"+)`],
  [
    /\.(fs|vb)$/,
    String.raw`<(?:Fact|Theory|Test|TestMethod|TestCase)\b[^]{0,2000}?\b(?:let|member|Sub|Function) (?:\w+\.)?(?<name>\w+|\x60\x60[^\x60]+\x60\x60)`,
  ],
  [
    /\.(rb|bats)$/,
    String.raw`\bdef (?<name>test_\w+)|(?<![\w.])(?:[xf]?it|test|x?specify|x?scenario|x?example)[ (](?<title>"+)|\bx?(?:describe|context)[ (](?<group>"+)`,
  ],
  [
    /\.(c|cc|cpp|cxx)$/,
    String.raw`\b(?:TYPED_)?TEST(?:_[FP])?\(\w+,\s*(?<name>\w+)|\b(?:TEST_CASE|SCENARIO)\((?<title>"+)|\bvoid (?<plain>test_\w+)(?=\([^)]*\)\s*\{)`,
  ],
  [
    /\.(java|kt|scala|groovy|cs|php|swift)$/,
    String.raw`${ANNOTATED}|\b(?:public void|function|func) (?<plain>test\w+)|\bclass (?<group>\w+)`,
  ],
];

/** A declaration reaches from its decorators to the end of its brackets and of what is indented under it. */
function extentOf(source: SourceText, from: number, nameAt: number): [start: number, end: number] {
  const { code } = source;
  const lineStart = (at: number): number => (at > 0 ? code.lastIndexOf('\n', at - 1) + 1 : 0);
  const indentAt = (at: number): number => code.slice(at, at + 200).search(/[^ \t]|$/);
  const indent = indentAt(lineStart(nameAt));
  let start = /^[\w\s]*$/.test(code.slice(lineStart(from), from)) ? lineStart(from) : from;
  for (let above = start; above > 0;) {
    const line = code.slice(lineStart(above - 1), above).trim();
    above = lineStart(above - 1);
    if (indentAt(above) === indent && /^(@|#?\[)/.test(line) && source.find(above, '\n') < start && !/\}$/.test(line))
      start = above;
    else if (line && indentAt(above) <= indent && !/^[)\]]/.test(line)) break;
  }
  let end = source.find(nameAt, '\n');
  while (code[end] === '\n') {
    const next = source.find(end + 1, '\n');
    const line = code.slice(end + 1, next).trim();
    if (line && indentAt(end + 1) <= indent && !line.startsWith('{')) break;
    end = next;
  }
  return [start, end];
}

export function declaredTests(source: SourceText): DeclaredTest[] {
  if (/\.[cm]?[jt]sx?$/.test(source.path)) return jsTests(source);
  const declaration = DECLARATIONS.find(([file]) => file.test(source.path))?.[1];
  if (!declaration) return [];
  const found = [...source.code.matchAll(new RegExp(declaration, 'g'))].map(({ 0: match, groups = {}, index }) => {
    const nameEnd = index + match.length;
    const nameStart = nameEnd - (groups.name ?? groups.title ?? groups.plain ?? groups.group ?? '').length;
    const [start, end] = extentOf(source, index, source.code.lastIndexOf('\n', nameStart) < index ? index : nameStart);
    return {
      name: source.text.slice(nameStart, nameEnd).replace(/^(['"]|`+)|(['"]|`+)$/g, ''),
      isGroup: groups.group !== undefined,
      start,
      end,
      body: source.normalised(start, nameStart) + source.normalised(nameEnd, end),
    };
  });
  // No runner collects what is declared inside a test, whatever its name.
  let testEnd = 0;
  return found.filter(({ start, end, isGroup }) => {
    if (end <= testEnd && start < testEnd) return false;
    if (!isGroup) testEnd = end;
    return true;
  });
}
