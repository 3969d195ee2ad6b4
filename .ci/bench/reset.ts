// What it costs to give the checks a clean state and to return from it, without the checks themselves.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { withWorkspace } from '../../__tests__/support/open-workspace.js';
import { committed } from '../../__tests__/support/plain-git.js';
import { FILES } from './patchbay.js';

const PACKAGES = 1000;
const FILES_IN_PACKAGE = 50;
const FILE_BYTES = 20_000;

function write(file: string, content: string | Uint8Array): void {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, content);
}

/** For the model's own tree, and for the one that it started from. */
export async function timeResets(rounds: number): Promise<{ own: number[]; other: number[] }> {
  const [root = '', home = '', temp = ''] = [1, 2, 3].map(() => fs.mkdtempSync(path.join(os.tmpdir(), 'reset-')));
  try {
    for (const [name, content] of Object.entries({ ...FILES, '.gitignore': 'node_modules/\nbuild/\n' }))
      if (content) write(path.join(root, name), content);
    committed(root);
    const bytes = Buffer.alloc(FILE_BYTES, 'x');
    for (let index = 0; index < PACKAGES * FILES_IN_PACKAGE; index++)
      write(path.join(root, `node_modules/package${index % PACKAGES}/file${index}.js`), bytes);

    return await withWorkspace({ root, home, temp }, async ({ commands, checks }, { worktree }) => {
      await commands.runScript('mkdir build; echo | tee -a build/out src/duration.js node_modules/package0/*');
      const time = async (tree: string): Promise<number[]> => {
        const samples: number[] = [];
        for (let round = 0; round < rounds; round++) {
          const started = performance.now();
          await checks.runs.options.withCleanState(tree, () => Promise.resolve());
          samples.push(performance.now() - started);
        }
        return samples;
      };
      return { own: await time(await worktree.snapshot()), other: await time(worktree.baseline) };
    });
  } finally {
    for (const folder of [root, home, temp]) fs.rmSync(folder, { recursive: true, force: true });
  }
}
