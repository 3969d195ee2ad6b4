import { expect, test } from '@jest/globals';
import { filesNamedIn } from '../../../src/engine/prompt/mentioned-files.js';

const FILES = ['index.js', 'src/sum.js', 'src/a/util.js', 'src/b/util.js', 'src/index.js', 'docs/größe.md'];

test.each([
  ['It is in `src/sum.js`.', ['src/sum.js']],
  ['See sum.js.', ['src/sum.js']],
  ['See ./sum.js and @src/index.js', ['src/sum.js', 'src/index.js']],
  ['at f (/app/src/index.js:3:9)', ['src/index.js']],
  ['C:\\app\\src\\a\\util.js', ['src/a/util.js']],
  ['https://example.com/a/b/blob/main/docs/größe.md#L3', ['docs/größe.md']],
  ['util.js could be either', []],
  ['checksum.js and ../../etc/passwd', []],
])('%j names %j', (text, named) => {
  expect(filesNamedIn(text, FILES)).toEqual(named);
});

test('takes only the first few', () => {
  const many = Array.from({ length: 20 }, (_, index) => `file${index}.js`);
  expect(filesNamedIn(many.join(' '), many)).toEqual(many.slice(0, 6));
});
