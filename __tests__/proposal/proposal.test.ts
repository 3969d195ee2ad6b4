import fs from 'node:fs';
import { describe, expect, test } from '@jest/globals';
import { isPublishablePath, loadProposal, MAX_FILES } from '../../src/proposal/proposal.js';
import { savedProposal, textFile } from '../support/proposals.js';

describe('isPublishablePath', () => {
  test.each(['a', 'a b/ü\n.txt', '-rf', '.gitignore', '.github/x', '..a', ':(glob)*'])('takes %j', (file) => {
    expect(isPublishablePath(file)).toBe(true);
  });

  test.each([
    '',
    '/a',
    'a/',
    'a//b',
    '../a',
    'a/./b',
    '.git/config',
    'a/.GIT/b',
    '.git./b',
    'GIT~1/b',
    '.g\u200cit/b',
    'a\0b',
    '\ud800',
  ])('refuses %j', (file) => expect(isPublishablePath(file)).toBe(false));
});

describe('loadProposal', () => {
  test('reads what was saved, however it has been reformatted', () => {
    const files = [textFile('a'), { path: 'b', deleted: true }];
    const file = savedProposal({ files });
    const reversed = Object.entries(JSON.parse(fs.readFileSync(file, 'utf8')) as object).reverse();
    fs.writeFileSync(file, `\ufeff${JSON.stringify(Object.fromEntries(reversed), null, 4)}`);
    expect(loadProposal(file).files).toEqual(files);
  });

  test.each<[string, Record<string, unknown>, RegExp]>([
    ['a path outside', { files: [textFile('../a')] }, /not valid/],
    ['a submodule', { files: [{ ...textFile('a'), mode: '160000' }] }, /not valid/],
    ['a file named twice', { files: [textFile('a'), textFile('a')] }, /names a file twice/],
    ['too many files', { files: Array.from({ length: MAX_FILES + 1 }, (_, n) => textFile(`${n}`)) }, /not valid/],
    ['an option for a base', { base: '--upload-pack=true' }, /not valid/],
    ['a later format', { version: 4 }, /same release/],
  ])('refuses %s, though the checksum fits', (_, fields, why) => {
    expect(() => loadProposal(savedProposal(fields))).toThrow(why);
  });

  test.each([
    ['nothing', ''],
    ['a list', '[]'],
    ['endless nesting', `{"a":${'['.repeat(100_000)}${']'.repeat(100_000)}}`],
  ])('refuses a file that holds %s', (_, content) => {
    const file = savedProposal({});
    fs.writeFileSync(file, content);
    expect(() => loadProposal(file)).toThrow(/was refused: it is damaged/);
  });
});
