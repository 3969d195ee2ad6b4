import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { inspectCheckout } from '../../src/git/checkout.js';
import { Store } from '../../src/git/store.js';
import { isCommittedOutput } from '../../src/workspace/byproducts.js';
import { Worktree } from '../../src/workspace/worktree.js';
import { committed, git, PLAIN_ENV } from '../support/plain-git.js';
import { scratchFolders } from '../support/scratch.js';

const folderWith = scratchFolders();

function write(root: string, files: Record<string, string>): Promise<void> {
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
    fs.writeFileSync(path.join(root, name), text);
  }
  return Promise.resolve();
}

const read = (root: string, name: string): string => fs.readFileSync(path.join(root, name), 'utf8');

async function borrowed(root: string): Promise<Worktree> {
  const checkout = await inspectCheckout(root, PLAIN_ENV);
  const worktree = new Worktree(new Store(path.join(folderWith(), 'store'), PLAIN_ENV, checkout), checkout);
  await worktree.borrow(checkout.head);
  return worktree;
}

async function changed(worktree: Worktree): Promise<string[]> {
  return (await worktree.store.differences(worktree.baseline, await worktree.snapshot())).map((d) => d.path);
}

describe('what a command writes', () => {
  const start = (): Promise<Worktree> =>
    borrowed(committed(folderWith({ 'a.js': 'a', 'stamp.json': '0', 'dist/main.js': 'old' })));

  test("a check's files stay out, and the model's edit comes back", async () => {
    const worktree = await start();
    const { root } = worktree;
    await write(root, { 'a.js': 'edited' });
    const { dropped } = await worktree.keepingWhatWasMeant('check', () => {
      fs.rmSync(path.join(root, 'stamp.json'));
      return write(root, { 'a.js': 'mangled', 'out.txt': 'x' });
    });
    expect(dropped).toEqual({ created: ['out.txt'], restored: ['a.js', 'stamp.json'] });
    expect([await changed(worktree), read(root, 'a.js'), read(root, 'out.txt')]).toEqual([['a.js'], 'edited', 'x']);
  });

  test('they stay out after a kill', async () => {
    const killed = await start();
    await new Promise((resolve) => {
      void killed.withByproducts(
        () => new Promise(() => resolve(write(killed.root, { 'stamp.json': '1', 'out.txt': '' }))),
      );
    });
    const worktree = new Worktree(killed.store, killed.checkout);
    await worktree.recover();
    expect(await changed(worktree)).toEqual([]);
  });

  test('a by-product joins the change when it is written on purpose, and not by another check', async () => {
    const worktree = await start();
    const { root } = worktree;
    await worktree.withByproducts(() => write(root, { 'a.snap': '1', 'b.txt': '1', 'c.txt': '1', 'run.log': '1' }));
    await worktree.withByproducts(() => write(root, { 'c.txt': '22' }));
    await write(root, { 'b.txt': '22' });
    expect(await changed(worktree)).toEqual(['b.txt']);
    await worktree.keepingWhatWasMeant('update', () => write(root, { 'expected.txt': '1', 'run.log': '22' }));
    expect(await changed(worktree)).toEqual(['a.snap', 'b.txt', 'expected.txt']);
  });

  test('a build keeps the committed output, and nothing else', async () => {
    const worktree = await start();
    const output = { 'dist/main.js': 'new', 'dist/3f2a.js': '', 'a.o': '' };
    const { dropped } = await worktree.keepingWhatWasMeant('build', () => write(worktree.root, output));
    expect([await changed(worktree), dropped.created]).toEqual([['dist/3f2a.js', 'dist/main.js'], ['a.o']]);
  });

  test.each<[string, string[], string[], boolean]>([
    ['web/dist/assets/b.css', ['web/dist/index.html'], [], true],
    ['lib/deep/b.js', ['lib/a.js'], [], true],
    ['dist/b.js', [], ['dist/a.js'], true],
    ['dist/b.js', [], ['dist/.gitkeep'], false],
    ['build/b.js', [], ['build/config.js'], false],
    ['src/main.o', ['src/parser.c'], [], false],
    ['stats.json', ['package-lock.json'], [], false],
    ['dist/a.tsbuildinfo', ['dist/a.js'], [], false],
  ])('%s, with %j rebuilt and %j tracked, is committed output: %s', (file, rebuilt, tracked, expected) => {
    expect(isCommittedOutput(file, rebuilt, tracked)).toBe(expected);
  });
});

describe('a file that is stored against its attributes', () => {
  function repository(attributes: string, text: string): string {
    const root = committed(folderWith({ 'a.bat': text, 'b.txt': 'b' }));
    fs.writeFileSync(path.join(root, '.gitattributes'), `*.bat ${attributes}\n`);
    git(root, 'add', '.gitattributes');
    git(root, 'commit', '--message=Add attributes');
    fs.utimesSync(path.join(root, 'a.bat'), 1, 1);
    return root;
  }

  test.each([
    ['text eol=crlf', 'a\r\nb\r\n'],
    ['text eol=lf', 'a\r\nb\r\n'],
    ['text eol=crlf', 'a\r\nb\n'],
  ])('with %s and %j is a change only while it is edited', async (attributes, text) => {
    const root = repository(attributes, text);
    const worktree = await borrowed(root);
    await write(root, { 'b.txt': 'edited' });
    const tree = await worktree.snapshot();
    await worktree.switchTo(worktree.baseline);
    await worktree.switchTo(tree);
    expect(await changed(worktree)).toEqual(['b.txt']);
    await write(root, { 'a.bat': `${text}c\r\n` });
    expect(await changed(worktree)).toEqual(['a.bat', 'b.txt']);
    await write(root, { 'a.bat': text });
    expect(await changed(worktree)).toEqual(['b.txt']);
    await worktree.giveBack();
    expect(read(root, 'a.bat')).toBe(text);
  });

  test('is a change when its line ends are converted on purpose', async () => {
    const worktree = await borrowed(repository('text eol=lf', 'a\r\n'));
    await write(worktree.root, { 'a.bat': 'a\n' });
    expect(await changed(worktree)).toEqual(['a.bat']);
  });

  test("comes back with an earlier step's edit, byte for byte", async () => {
    const root = repository('text eol=lf', 'a\r\n');
    await write(root, { 'a.bat': 'a\r\nstep\r\n' });
    await (await borrowed(root)).giveBack();
    expect(read(root, 'a.bat')).toBe('a\r\nstep\r\n');
  });
});
