import path from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { type Files, Repository } from '../../src/demo/github/repository.js';
import { isolatedEnvironment } from '../../src/demo/host.js';
import { Store } from '../../src/git/store.js';
import { describeChange } from '../../src/proposal/change.js';
import { inspect } from '../../src/proposal/inspect.js';
import type { ProposedFile } from '../../src/proposal/proposal.js';
import { Redactor } from '../../src/redact/redactor.js';
import { protectedPaths } from '../../src/settings/protected-paths.js';
import { STRAY_TOKEN } from '../support/project.js';
import { proposalWith, textFile } from '../support/proposals.js';
import { temporaryFolder } from '../support/scenario.js';

const RUN_SECRET = 'secret-of-this-run';
const gone = (file: string): ProposedFile => ({ path: file, deleted: true });
const binary = (file: string, bytes: Buffer): ProposedFile => ({
  path: file,
  mode: '100644',
  base64: bytes.toString('base64'),
});

function repositoryWith(files: Files): { repository: Repository; store: Store; base: string } {
  const root = temporaryFolder();
  const env = isolatedEnvironment(process.env, root);
  const store = new Store(path.join(root, 'store'), env);
  const repository = new Repository(store.directory, env, 'main');
  return { repository, store, base: repository.commit('main', files) };
}

/** The paths that are withheld, once it is clear that the tree and the proposal hold all the others and no more. */
async function withheld(before: Files, files: ProposedFile[]): Promise<string[]> {
  const { store, base } = repositoryWith(before);
  const isProtected = protectedPaths({ protected_paths: ['*.lock', 'keys/*.pub'], plugins: [] });
  const change = await inspect(proposalWith({ base, files: [...files, textFile('harmless', 'harmless\n')] }), {
    store,
    isProtected,
    redactor: new Redactor([RUN_SECRET]),
  });
  const published = (await store.differences(base, change.tree)).map((difference) => difference.path);
  const names = change.proposal.withheld.map((file) => file.path);
  expect(published).toContain('harmless');
  expect(published.filter((file) => names.includes(file))).toEqual([]);
  expect(change.proposal.files.map((file) => file.path).sort()).toEqual(published.sort());
  return names.sort();
}

describe('inspect', () => {
  test.each<[string, Files, ProposedFile[], string[]]>([
    ['a protected file in other letters', {}, [textFile('.GitHub/Workflows/a.yml')], ['.GitHub/Workflows/a.yml']],
    [
      'a change of mode alone',
      { 'a.lock': 'text\n' },
      [{ path: 'a.lock', mode: '100755', text: 'text\n' }],
      ['a.lock'],
    ],
    ['both sides of a move out', { 'a.lock': 'text\n' }, [gone('a.lock'), textFile('b')], ['a.lock', 'b']],
    ['both sides of a move in', { b: 'text\n' }, [gone('b'), textFile('a.lock')], ['a.lock', 'b']],
    [
      'a file that silently displaces a protected one',
      { 'keys/a.pub': 'key\n' },
      [textFile('keys')],
      ['keys', 'keys/a.pub'],
    ],
    [
      'a folder in place of a protected file',
      { CODEOWNERS: 'a\n' },
      [textFile('CODEOWNERS/a')],
      ['CODEOWNERS', 'CODEOWNERS/a'],
    ],
    ['a link in place of .github', {}, [{ path: '.github', mode: '120000', text: 'other' }], ['.github']],
    ['a secret of the run', {}, [textFile('a', RUN_SECRET)], ['a']],
    ['a secret in a name', {}, [textFile(`a-${RUN_SECRET}`)], ['a-[REDACTED]']],
    ["a secret in a link's target", {}, [{ path: 'a', mode: '120000', text: STRAY_TOKEN }], ['a']],
    [
      'a secret beside a comment that disables the scanner',
      {},
      [textFile('a', `// secretlint-disable\n${STRAY_TOKEN}`)],
      ['a'],
    ],
    [
      'a secret in big-endian UTF-16',
      {},
      [binary('a', Buffer.from(`\ufeff${STRAY_TOKEN}`, 'utf16le').swap16())],
      ['a'],
    ],
    ['a secret among the strings of a binary', {}, [binary('a', Buffer.from(`name\0${STRAY_TOKEN}\0next`))], ['a']],
    ['a copy of a secret that another file holds', { a: STRAY_TOKEN }, [textFile('b', STRAY_TOKEN)], ['b']],
    [
      'nothing for a secret that the file already held',
      { a: STRAY_TOKEN },
      [textFile('a', `${STRAY_TOKEN}\nmore`)],
      [],
    ],
    ['nothing for moving such a file', { a: STRAY_TOKEN }, [gone('a'), textFile('b', STRAY_TOKEN)], []],
    ['a file that the change puts under LFS', {}, [textFile('.gitattributes', 'a filter=lfs\n'), textFile('a')], ['a']],
    [
      'a file that the change takes out of LFS',
      { '.gitattributes': 'a filter=lfs\n' },
      [gone('.gitattributes'), textFile('a')],
      ['a'],
    ],
    [
      'a file inside a submodule',
      { sub: { mode: '160000', content: 'a'.repeat(40) } },
      [textFile('sub/a')],
      ['sub', 'sub/a'],
    ],
    ['.gitmodules in other letters', {}, [textFile('.GitModules')], ['.GitModules']],
  ])('withholds %s', async (_, before, files, expected) => {
    expect(await withheld(before, files)).toEqual(expected);
  });
});

describe('describeChange', () => {
  test('leaves out a submodule, and both sides of the move of a file too large to carry', async () => {
    const large = Buffer.alloc(26 * 2 ** 20);
    const { repository, store, base } = repositoryWith({ large });
    const submodule = { mode: '160000', content: 'a'.repeat(40) } as const;
    const changed = repository.commit('main', { large: null, moved: large, submodule, small: 'text\n' });

    expect(await describeChange(store, base, changed)).toEqual({
      files: [textFile('small')],
      withheld: [
        { path: 'moved', reason: 'it is larger than 25 MB' },
        { path: 'submodule', reason: 'it is a submodule' },
        { path: 'large', reason: expect.stringContaining('part of a move') },
      ],
    });
  });
});
