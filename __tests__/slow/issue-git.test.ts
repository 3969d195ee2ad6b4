// Repositories and checkouts that are legal, but not plain.
import { expect, test } from '@jest/globals';
import {
  atOnce,
  checkoutState,
  deleteFile,
  editFile,
  FINISH,
  FIX,
  FIXED_SOURCE,
  ISSUE_BRANCH,
  moveFile,
  readFile,
  readInWorkspace,
  scenario,
  SOURCE_PATH,
  writeFile,
  writeInWorkspace,
} from '../support/index.js';

test('odd names of branches and files are taken literally', async () => {
  const defaultBranch = "release/2.x+été#1&(it's)";
  const edited = ['-rf', ':(top)magic', '[id]/*.js', 'a "quoted" name', 'back\\slash', 'new\nline', 'ünï/çödé.txt'];
  const files = Object.fromEntries([...edited, 'i/other.js', 'old name'].map((name) => [name, 'before\n']));
  const s = await scenario({ defaultBranch, files });

  const run = await s.run(
    [
      atOnce(FIX, moveFile('old name', '$(new) name'), ...edited.map((name) => editFile(name, 'before', 'after'))),
      FINISH,
    ],
    { inputs: { branch_prefix: 'bot+ü/#$x-' }, checkout: { credentials: 'none' } },
  );

  expect(run.model.results.filter(({ isError }) => isError)).toEqual([]);
  expect(s.pull).toMatchObject({ base: defaultBranch, head: 'bot+ü/#$x-issue-1' });
  expect(s.repository.changedPaths(s.pull.head).sort()).toEqual(
    [...edited, '$(new) name', 'old name', SOURCE_PATH].sort(),
  );
});

test.each([
  { depth: 0, credentials: 'config' },
  { depth: 1, credentials: 'include' },
] as const)(
  'work on another base leaves a checkout of depth $depth, with its token in $credentials, as it was',
  async (checkout) => {
    const s = await scenario();
    const base = s.repository.commit('next', { 'NEXT.md': 'Only on next.\n' });
    s.repository.commit('main', { 'MAIN.md': 'Only on main.\n' });
    let original = {};

    const run = await s.run([readFile('NEXT.md'), FIX, FINISH], {
      checkout,
      inputs: { base_branch: 'next' },
      before: (job) => (original = checkoutState(job)),
    });

    expect(run.model.results[0]?.text).toContain('Only on next.');
    expect(s.repository.sha(`${ISSUE_BRANCH}^`)).toBe(base);
    expect(checkoutState(run.job)).toEqual(original);
  },
);

test('line ends follow the attributes, and modes, links and tracked files that are ignored survive', async () => {
  const s = await scenario({
    files: {
      '.gitattributes': '*.bat text eol=crlf\n',
      '.gitignore': 'vendor/\n*.log\n',
      'build.bat': 'echo one\necho two\n',
      'windows.txt': '\uFEFFone\r\ntwo\r\n',
      'run.sh': { mode: '100755', content: 'echo one\n' },
      'link.js': { mode: '120000', content: SOURCE_PATH },
      'vendor/edited.js': 'one\n',
      'vendor/removed.js': 'one\n',
      'vendor/untouched.js': 'one\n',
    },
  });
  const edited = ['build.bat', 'run.sh', 'vendor/edited.js', 'windows.txt'];
  const edits = edited.map((name) => editFile(name, 'one\n', 'uno\n'));

  await s.run([atOnce(FIX, ...edits, deleteFile('vendor/removed.js'), writeFile('debug.log', 'text\n')), FINISH]);

  expect(s.repository.changedPaths(ISSUE_BRANCH)).toEqual([...edited, 'vendor/removed.js', SOURCE_PATH].sort());
  expect(s.repository.text(ISSUE_BRANCH, 'build.bat')).toBe('echo uno\necho two\n');
  expect(s.repository.text(ISSUE_BRANCH, 'windows.txt')).toBe('\uFEFFuno\r\ntwo\r\n');
  expect(s.repository.entry(ISSUE_BRANCH, 'run.sh')?.mode).toBe('100755');
});

test('what a sparse checkout leaves out, and a submodule, are neither deleted nor fetched', async () => {
  const s = await scenario({ files: { 'docs/guide.md': 'text\n' } });
  s.repository.commit('main', {
    '.gitmodules': `[submodule "library"]\npath = src/library\nurl = ${s.github.url}/example/library\n`,
    'src/library': { mode: '160000', content: '1'.repeat(40) },
  });

  const run = await s.run([FIX, FINISH], {
    before(job) {
      job.git('sparse-checkout', 'set', 'src', 'test');
      job.git('submodule', 'init');
      job.git('config', 'submodule.recurse', 'true');
    },
  });

  expect(run.outputs.verification).toBe('fail_then_pass');
  expect(s.repository.changedPaths(ISSUE_BRANCH)).toEqual([SOURCE_PATH]);
  expect(run.requests.filter(({ route }) => route.includes('library'))).toEqual([]);
  expect(readInWorkspace(run.job, 'docs/guide.md')).toBeUndefined();
});

test('no hook, filter, monitor or diff driver of the checkout runs', async () => {
  const s = await scenario({ files: { '.gitattributes': '* diff=spy\n*.dat filter=spy\n', 'table.dat': 'one\n' } });

  const run = await s.run([FIX, editFile('table.dat', 'one', 'two'), FINISH], {
    before(job) {
      const spy = `#!/bin/sh\necho "$0 $*" >> '${job.workspace}/.git/spied'\nexit 1\n`;
      const hooks = ['pre-commit', 'post-checkout', 'pre-push', 'reference-transaction', 'post-index-change', 'spy'];
      writeInWorkspace(job, Object.fromEntries(hooks.map((name) => [`.git/hooks/${name}`, spy])), 0o755);
      for (const key of [
        'filter.spy.clean',
        'filter.spy.smudge',
        'diff.spy.textconv',
        'diff.external',
        'core.fsmonitor',
      ]) {
        job.git('config', key, `${job.workspace}/.git/hooks/spy`);
      }
    },
  });

  expect(readInWorkspace(run.job, '.git/spied')).toBeUndefined();
  // Without its filter the file cannot be stored as the repository wants it.
  expect(run.comment).toContain('table.dat');
  expect(s.repository.changedPaths(ISSUE_BRANCH)).toEqual([SOURCE_PATH]);
  expect(s.repository.text(ISSUE_BRANCH, SOURCE_PATH)).toBe(FIXED_SOURCE);
});
