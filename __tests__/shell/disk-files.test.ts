import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from '@jest/globals';
import { filesOnDisk } from '../../src/shell/disk-files.js';
import { scratchFolders } from '../support/scratch.js';

const folder = scratchFolders();

test('reads only plain files of a fair size inside the root', () => {
  const [root, other] = [folder({ 'a/b': 'text', huge: 'x'.repeat(2 ** 20 + 1) }), folder({ c: 'text' })];
  fs.symlinkSync('a/b', path.join(root, 'near'));
  fs.symlinkSync(other, path.join(root, 'far'));
  execFileSync('mkfifo', [path.join(root, 'pipe')]);
  const names = ['a/b', 'near', 'a', 'huge', 'far/c', 'pipe', 'absent', path.relative(root, path.join(other, 'c'))];
  expect(names.filter((name) => filesOnDisk(root).read(name) !== undefined)).toEqual(['a/b', 'near']);
});
