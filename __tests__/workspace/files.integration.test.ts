import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { inspectCheckout } from '../../src/git/checkout.js';
import { Store } from '../../src/git/store.js';
import { Files } from '../../src/workspace/files.js';
import { Finder } from '../../src/workspace/finder.js';
import { Worktree } from '../../src/workspace/worktree.js';
import { committed, PLAIN_ENV } from '../support/plain-git.js';
import { scratchFolders } from '../support/scratch.js';

const folderWith = scratchFolders();
const ODD = 'src/[é] *\n.js';

async function workspace(): Promise<{ root: string; files: Files; finder: Finder }> {
  const root = folderWith({
    '.gitignore': '*.log\n',
    '.config/a.yml': 'needle\n',
    'src/a.js': 'one\r\nneedle\r\n',
    [ODD]: 'needle\n',
    'kept.log': 'needle\n',
    'image.bin': 'needle\0',
    locked: '',
  });
  fs.chmodSync(path.join(root, 'src/a.js'), 0o755);
  fs.symlinkSync(folderWith({ 'outside.js': 'needle\n' }), path.join(root, 'out'));
  fs.symlinkSync('locked', path.join(root, 'alias'));
  const checkout = await inspectCheckout(committed(root), PLAIN_ENV);
  fs.writeFileSync(path.join(root, 'left.log'), 'needle\n');
  const store = new Store(path.join(folderWith(), 'store'), PLAIN_ENV, checkout, {
    url: 'https://example.invalid/a/b',
    token: '',
  });
  const worktree = new Worktree(store, checkout);
  await worktree.borrow(checkout.head);
  return { root, files: new Files(worktree, (file) => file === 'locked'), finder: new Finder(worktree) };
}

describe('Files', () => {
  const change = { oldText: 'needle', newText: 'pin', all: false };

  test('overwrites only what was read, and keeps its mode and line ends', async () => {
    const { root, files } = await workspace();
    await expect(files.write('src/a.js', 'two\n')).rejects.toThrow('Read it before');
    files.read('./src/a.js');
    await files.write('src/a.js', 'two\n');
    expect(files.read('src/a.js').toString()).toBe('two\r\n');
    expect(fs.statSync(path.join(root, 'src/a.js')).mode & 0o777).toBe(0o755);
  });

  test('keeps a script executable that is deleted and written anew', async () => {
    const { root, files } = await workspace();
    await files.delete('src/a.js');
    await files.write('src/a.js', 'two\n');
    await files.write('src/new.js', 'two\n');
    expect(['a', 'new'].map((name) => fs.statSync(path.join(root, `src/${name}.js`)).mode & 0o100)).toEqual([0o100, 0]);
  });

  test.each<[string, (files: Files) => unknown, string]>([
    ['reading a folder', (files) => files.read('src'), 'list_files'],
    ['reading through a link', (files) => files.read('out/outside.js'), 'outside the repository'],
    ['writing through a link', (files) => files.write('out/new', ''), 'outside the repository'],
    ['editing a protected file by an alias', (files) => files.edit('alias', change), 'protected'],
    ['moving a protected file', (files) => files.move('locked', 'free'), 'protected'],
    ['moving into .git', (files) => files.move('src/a.js', '.git/hooks/a'), 'off limits'],
    ['moving onto a file', (files) => files.move('src/a.js', 'kept.log'), 'already exists'],
    ['editing a leftover', (files) => files.edit('left.log', change), 'would not be published'],
    [
      'writing back a redaction',
      (files) => files.read('kept.log') && files.write('kept.log', '[REDACTED]'),
      'edit_file',
    ],
  ])('refuses %s', async (_name, act, advice) => {
    const { files } = await workspace();
    await expect(Promise.resolve(files).then(act)).rejects.toThrow(advice);
  });

  test('deletes a link and not its target', async () => {
    const { files } = await workspace();
    await files.delete('alias');
    expect([files.kindOf('alias'), files.kindOf('locked')]).toEqual([undefined, 'file']);
  });

  test('knows what git ignores, which no tracked file is', async () => {
    const { files } = await workspace();
    const answers = await Promise.all(['new.log', 'kept.log', 'new.js'].map((file) => files.isIgnored(file)));
    expect(answers).toEqual([true, false, false]);
  });

  test('discards the ignored files that it made, but no tracked file moved to such a name', async () => {
    const { files } = await workspace();
    await files.write('new/:a.log', '');
    await files.move('src/a.js', 'moved.log');
    expect(await files.discardIgnored()).toEqual(['new/:a.log']);
    expect(files.kindOf('moved.log')).toBe('file');
  });
});

describe('Finder', () => {
  test('lists new files, but no deleted or ignored ones', async () => {
    const { files, finder } = await workspace();
    await files.delete('src/a.js');
    await files.write('src/new.js', '');
    expect(await finder.list({ path: '.', glob: '*.{js,log}' })).toEqual(
      expect.arrayContaining(['kept.log', 'src/new.js']),
    );
    expect(await finder.list({ path: 'src' })).toEqual([ODD, 'src/new.js']);
    expect(await finder.list({ path: '.', glob: '*.log' })).toEqual(['kept.log']);
  });

  test.each([
    [{ path: '.' }, ['.config/a.yml', 'kept.log', ODD, 'src/a.js']],
    [{ path: '.', glob: '*.yml' }, ['.config/a.yml']],
    [{ path: 'src', glob: './a.*' }, ['src/a.js']],
    [{ path: ODD }, [ODD]],
  ])('searches %j', async (scope, found) => {
    const { matches } = await (await workspace()).finder.search('need\\w+', scope);
    expect(matches.map((match) => match.path).sort()).toEqual(found);
  });

  test('gives lines without their ends, and explains a bad pattern', async () => {
    const { finder } = await workspace();
    expect(await finder.search('needle', { path: 'src/a.js' })).toEqual({
      matches: [{ path: 'src/a.js', line: 2, text: 'needle' }],
      complete: true,
    });
    await expect(finder.search('(', { path: '.' })).rejects.toThrow('Perl-style');
  });
});

test('a file may be overwritten only once all of its lines were shown', async () => {
  const { files } = await workspace();
  files.markRead('src/a.js', 1, 1, 2);
  await expect(files.write('src/a.js', 'two\n')).rejects.toThrow('every line');
  files.markRead('src/a.js', 0, 1, 2);
  expect(await files.write('src/a.js', 'two\n')).toBe(false);
});

test('a folder gives way to a file of its name once it is empty', async () => {
  const { files } = await workspace();
  await expect(files.write('.config', 'text\n')).rejects.toThrow('holds files');
  await files.delete('.config/a.yml');
  expect(await files.write('.config', 'text\n')).toBe(true);
});

test('given its path, an ignored folder, an ignored file or a nested repository is searched and listed', async () => {
  const { root, finder } = await workspace();
  for (const file of ['old.log/deep/b.js', 'nested/c.js', 'nested/.git/config']) {
    fs.mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
    fs.writeFileSync(path.join(root, file), 'needle\n');
  }
  const places = {
    'old.log': 'old.log/deep/b.js',
    'left.log': 'left.log',
    nested: 'nested/c.js',
    'nested/c.js': 'nested/c.js',
  };
  for (const [place, file] of Object.entries(places)) {
    expect(await finder.list({ path: place })).toEqual([file]);
    expect((await finder.search('needle', { path: place })).matches).toEqual([{ path: file, line: 1, text: 'needle' }]);
  }
});
