import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { UserError } from '../../src/text/errors.js';
import { confine, isBehindLink } from '../../src/workspace/paths.js';
import { scratchFolders } from '../support/scratch.js';

const parent = scratchFolders()({ 'repo/src/deep/a': '', 'repo/.git/config': '', 'repo-other/a': '' });
const root = path.join(parent, 'repo');
const LINKS = {
  inner: 'src/deep',
  up: '..',
  out: `${parent}/repo-other`,
  meta: '.git',
  dangling: '../new',
  later: 'src/new',
  loop: 'loop',
};
for (const [name, target] of Object.entries(LINKS)) fs.symlinkSync(target, path.join(root, name));

test.each([
  ['', '.'],
  ['./src//deep/', 'src/deep'],
  ['inner/a', 'src/deep/a'],
  ['inner/..', 'src'],
  ['up/repo/src', 'src'],
  ['later', 'src/new'],
  ['..name', '..name'],
  ['.github/.gitignore', '.github/.gitignore'],
])('%j is %j', (requested, resolved) => {
  expect(confine(root, requested)).toBe(resolved);
  expect(confine(root, `${root}/${requested}`)).toBe(resolved);
});

test.each([
  ...['..', '../repo-other/a', '/', 'out/a', 'dangling', 'missing/../out/a'].map((name) => [name, 'outside']),
  ...['.git', 'meta/config', 'src/.GIT/a', '.git. /a', 'GIT~1/a', '.g\u200Cit/a', 'a\\.git\\b'].map((name) => [
    name,
    '.git, which',
  ]),
  ['loop/a', 'loop of symbolic links'],
  ['a\0b', 'not a usable path'],
])('refuses %j', (requested, reason) => {
  expect(() => confine(root, requested)).toThrow(reason);
});

test('explains a name that no file system takes', () => {
  expect(() => confine(root, 'é'.repeat(200))).toThrow('Choose a shorter one');
});

test('a link can stand for itself, but not for a folder on the way', () => {
  expect(confine(root, 'out', false)).toBe('out');
  expect(() => confine(root, 'out/a', false)).toThrow('outside');
});

test('whatever is accepted is inside, free of links, and what the kernel finds', () => {
  const parts = fc.array(fc.constantFrom(...Object.keys(LINKS), '..', '.', 'repo', 'src', 'deep', 'a', '.git', 'new'), {
    minLength: 1,
    maxLength: 5,
  });
  const property = fc.property(parts, (names) => {
    let file: string;
    try {
      file = confine(root, names.join('/'));
    } catch (error) {
      return void expect(error).toBeInstanceOf(UserError);
    }
    expect(file.split('/')).not.toContain('..');
    expect(file.split('/')).not.toContain('.git');
    expect(Object.keys(LINKS)).not.toContain(file.split('/')[0]);
    const asked = `${root}/${names.join('/')}`;
    if (fs.existsSync(asked)) expect(path.join(root, file)).toBe(fs.realpathSync.native(asked));
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test('notices a link in place of a folder', () => {
  expect(['inner/a', 'src/deep/a', 'inner'].map((file) => isBehindLink(root, file))).toEqual([true, false, false]);
});
