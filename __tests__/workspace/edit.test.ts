import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { applyEdit, isBinary, decodedLines, rewritten } from '../../src/workspace/edit.js';

// One character for each byte, so that the tables can show bytes that are not UTF-8.
const bytes = (text: string): Buffer => Buffer.from(text, 'latin1');
const edit = (source: string, oldText: string, newText: string, all = false): string =>
  applyEdit(bytes(source), { oldText, newText, all }).bytes.toString('latin1');

test.each([
  ['CRLF', 'a\r\nb\r\n', 'a\nb', 'a\nx\nb', 'a\r\nx\r\nb\r\n'],
  ['a line added to CRLF', 'a\r\nb', 'b', 'b\nc', 'a\r\nb\r\nc'],
  ['a leading line end', 'a\r\nb\r\n', '\nb', '', 'a\r\n'],
  ['mixed ends, a line added', 'a\r\nb\nc\r\n', 'a\nb\nc\n', 'x\na\nb\nc\n', 'x\r\na\r\nb\nc\r\n'],
  ['mixed ends, a line removed', 'a\r\nb\nc\r\n', 'a\nb\nc\n', 'b\nc\n', 'b\nc\r\n'],
  ['a byte-order mark', '\xEF\xBB\xBFa\n', 'a', 'é', '\xEF\xBB\xBF\xC3\xA9\n'],
  ['Latin-1', 'caf\xE9 = 1\n', '= 1', '= 2', 'caf\xE9 = 2\n'],
  ['tabs', '\tif a:\n\t\tb\n', '\t\tb', '\t\tc', '\tif a:\n\t\tc\n'],
  ['dollar signs', 'a', 'a', '$&$1$$', '$&$1$$'],
])('edits with %s', (_name, source, oldText, newText, result) => {
  expect(edit(source, oldText, newText)).toBe(result);
});

test('only the named bytes change', () => {
  const around = fc.string({ unit: fc.constantFrom('a', '\t', '\n', '\r\n', '\r', '\xE9', '\xEF\xBB\xBF', '\xFF') });
  const property = fc.property(fc.array(around, { minLength: 2 }), fc.constantFrom('\n', '\r\n'), (parts, end) => {
    expect(edit(parts.join(`<${end}old>`), '<\nold>', '<\nnew>', true)).toBe(parts.join(`<${end}new>`));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('replace_all follows the end of each line, and counts', () => {
  expect(edit('a a\r\na\n', 'a', 'b\nc', true)).toBe('b\r\nc b\r\nc\r\nb\nc\n');
  expect(applyEdit(bytes('\naaaaa'), { oldText: 'aa', newText: 'b', all: true })).toEqual({
    bytes: bytes('\nbba'),
    replacements: 2,
    line: 2,
  });
});

test.each([
  ['a\nb\na\n', 'a', 'matches 2 places (lines 1, 3)'],
  ['aaa', 'aa', 'matches 2 places'],
  ['a'.repeat(101), 'a', 'matches over 100 places'],
  ['a', '', 'is empty'],
  ['new', 'new', 'the same'],
  ['\treturn 1;\n', '  return 1;', 'indented with tabs.\n1|\treturn 1;'],
  ['caf\xE9\n', 'café', 'not UTF-8'],
  ['', 'a', 'not found'],
])('refusal %# says what to do', (source, oldText, advice) => {
  expect(() => edit(source, oldText, 'new')).toThrow(advice);
});

describe('a rewrite', () => {
  test.each([
    ['a\r\nb\r\n', 'a\nc\n', 'a\r\nc\r\n'],
    ['a\nb\r\nc\n', 'x\na\nb\nc\n', 'x\na\nb\r\nc\n'],
    ['\xEF\xBB\xBFa\n', 'b\n', '\xEF\xBB\xBFb\n'],
    ['\xEF\xBB\xBFa\n', '\uFEFFb\n', '\xEF\xBB\xBFb\n'],
    ['', 'a\r\n', 'a\r\n'],
  ])('of %j with %j gives %j', (existing, content, result) => {
    expect(rewritten(bytes(existing), content).toString('latin1')).toBe(result);
  });

  test('is refused where it would damage legacy text', () => {
    expect(() => rewritten(bytes('caf\xE9'), 'a')).toThrow('Use edit_file');
  });
});

test('lines are shown without the mark and their ends', () => {
  expect(decodedLines(bytes('\xEF\xBB\xBFa\r\n\nb\n'))).toEqual(['a', '', 'b']);
});

test('a NUL makes a file binary, and a legacy encoding does not', () => {
  expect([isBinary(bytes('a\0')), isBinary(bytes('\xE9'))]).toEqual([true, false]);
});
