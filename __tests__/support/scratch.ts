import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll } from '@jest/globals';

export type Tree = Record<string, string | Buffer>;

/** Call at the top of a test file. Gives a maker of temporary folders, which are removed after the file's tests. */
export function scratchFolders(): (files?: Tree) => string {
  const parent = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'patchbay-test-')));
  afterAll(() => fs.rmSync(parent, { recursive: true, force: true }));
  return (files = {}) => {
    const folder = fs.mkdtempSync(path.join(parent, 'folder-'));
    for (const [name, content] of Object.entries(files)) {
      fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
      fs.writeFileSync(path.join(folder, name), content);
    }
    return folder;
  };
}
