import { spawnSync } from 'node:child_process';
import { expect, test } from '@jest/globals';
import { commandSource, parseCommandLine } from '../../src/shell/grammar.js';
import { refuseWritingOptions } from '../../src/workspace/read-only-commands.js';
import { committed, git, PLAIN_ENV } from '../support/plain-git.js';
import { scratchFolders } from '../support/scratch.js';

// Some names look like options or numbers, for globs to expand to and for programs to mistake.
const root = committed(
  scratchFolders()({ 'a.txt': 'b\na --\n', '1': 'one\n', '-oout': '', '-Orm': '', '-delete': '' }),
);

function check(line: string): void {
  for (const { commands } of parseCommandLine(line)) commands.forEach(refuseWritingOptions);
}

/** Runs the real program, unchecked, and puts the folder back. */
function run(line: string): { status: number | null; wrote: boolean } {
  const source = parseCommandLine(line)
    .flatMap(({ commands }) => commands.map(commandSource))
    .join(' | ');
  const { status } = spawnSync('bash', ['-c', source], { cwd: root, env: PLAIN_ENV, stdio: 'ignore' });
  const wrote = git(root, 'status', '--porcelain') !== '';
  if (wrote)
    for (const undo of [
      ['clean', '--force'],
      ['restore', '.'],
    ])
      git(root, ...undo);
  return { status, wrote };
}

test.each([
  'sort -o out a.txt',
  'sort -ruoout a.txt',
  'sort a.txt --out=out',
  'sort -{r,oout} a.txt',
  'sort *t',
  'uniq a.txt out',
  'uniq 1 2',
  'uniq -c 1 out',
  'uniq -f 1 a.txt out',
  'uniq {a.txt,out}',
  'find a.txt -delete',
  'find a.txt *ete',
  'find . -fprint out',
  'find a.txt -exec rm {} +',
  'git diff --output=out',
  'git log --output out',
  'git show --output=out',
  'git grep -Orm one',
  'git grep --open=rm one',
  'git grep -e -- *rm',
])('refuses %s, which does write', (line) => {
  expect(run(line).wrote).toBe(true);
  expect(() => check(line)).toThrow(/Leave it out|Quote|one file/);
});

test.each([
  'sort -rn -k1,1 a.txt | uniq -c',
  'sort ./*.txt',
  'uniq -f 1 a.txt',
  'uniq 1',
  'grep -o a a.txt',
  'wc -l *.txt',
  'find . -name "*.txt" -o -type d',
  'git diff --text --stat -- *.txt',
  'git log --oneline -5 -- *.txt',
  'git show --output-indicator-new=x HEAD',
  'git grep -n one -- *',
  'git blame -L1,1 a.txt',
  'git status --short',
])('allows %s, which only reads', (line) => {
  expect(() => check(line)).not.toThrow();
  expect(run(line)).toEqual({ status: 0, wrote: false });
});
