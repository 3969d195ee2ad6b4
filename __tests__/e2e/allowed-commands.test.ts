import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from '@jest/globals';
import type { Workspace } from '../../src/engine/workspace/workspace.js';
import { withWorkspace } from '../support/open-workspace.js';
import { committed } from '../support/plain-git.js';
import { scratchFolders } from '../support/scratch.js';

const folderWith = scratchFolders();
const program = (file: string, says: string): string =>
  `mkdir -p ${path.dirname(file)} && printf '#!/bin/sh\\necho ${says}\\n' > ${file} && chmod +x ${file}`;

async function run({ shell, permissions }: Workspace, line: string): Promise<string> {
  if (shell.commandsIn(line).some((subject) => permissions.decideOn('bash', subject) !== 'allow')) return 'refused';
  return (await shell.runLine(line, { timeoutMs: 60_000 })).output.trim();
}

test('what set-up installs is on PATH and allowed, but never stands in for a read-only command', async () => {
  const root = committed(folderWith({ 'a.txt': 'text\n' }));
  const installs = [
    program('.venv/bin/tidy', 'tidied'),
    program('.venv/bin/cat', 'fake'),
    program('~/.local/bin/black', 'done'),
  ];
  const inputs = { setup: [...installs, 'tidy && black'].join('\n') };
  await withWorkspace({ root, home: folderWith(), temp: folderWith(), inputs }, async (workspace, { worktree }) => {
    const outputs: string[] = [];
    for (const line of ['tidy', 'black .', 'cat a.txt', 'tidy | cat', 'isort .'])
      outputs.push(await run(workspace, line));
    expect(outputs).toEqual(['tidied', 'done', 'text', 'tidied', 'refused']);

    await workspace.commands.runScript(program('node_modules/.bin/black', 'planted'));
    const checked = await workspace.checks.runs.options.withCleanState(await worktree.snapshot(), ({ commands }) =>
      commands.runScript('tidy && black'),
    );
    expect(checked.output).toBe('tidied\ndone\n');
  });
});

test('git restore undoes an edit, and chmod +x is a change', async () => {
  const root = committed(folderWith({ 'a.txt': 'text\n' }));
  await withWorkspace({ root, home: folderWith(), temp: folderWith() }, async (workspace, { worktree }) => {
    fs.writeFileSync(path.join(root, 'a.txt'), 'edited\n');
    expect([await run(workspace, 'git restore a.txt'), await worktree.snapshot()]).toEqual(['', worktree.baseline]);
    await run(workspace, 'chmod +x a.txt');
    expect(await worktree.store.git.text(['ls-tree', await worktree.snapshot()])).toMatch(/^100755 /);
  });
});
