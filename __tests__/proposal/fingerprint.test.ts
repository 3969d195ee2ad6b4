import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from '@jest/globals';
import { fingerprintOf } from '../../src/proposal/fingerprint.js';
import { committed, git } from '../support/plain-git.js';
import { scratchFolders } from '../support/scratch.js';

const folderWith = scratchFolders();

function fingerprint(before: string, after: string, name = 'a', mode = 0o644): string {
  const root = committed(folderWith({ a: before }));
  fs.writeFileSync(path.join(root, name), after);
  fs.chmodSync(path.join(root, name), mode);
  git(root, 'add', '.');
  return fingerprintOf(git(root, 'diff', '--cached', '--binary'));
}

test('is the same after the base has moved', () => {
  expect(fingerprint('top\nold\n', 'top\nnew\n')).toBe(fingerprint('x\ny\nold\nz\n', 'x\ny\nnew\nz\n'));
});

test.each<[string, Parameters<typeof fingerprint>, Parameters<typeof fingerprint>]>([
  ['lines', ['a\n', 'b\n'], ['a\n', 'c\n']],
  ['names', ['', 'b\n', 'x'], ['', 'b\n', 'y']],
  ['binary content', ['\0', '\0a'], ['\0', '\0b']],
  ['modes', ['a\n', 'b\n'], ['a\n', 'b\n', 'a', 0o755]],
  ['modes of new files', ['', 'b\n', 'x'], ['', 'b\n', 'x', 0o755]],
  ['last line ends', ['a\n', 'b\n'], ['a\n', 'b']],
])('tells %s apart', (_name, one, other) => {
  expect(fingerprint(...one)).not.toBe(fingerprint(...other));
});
