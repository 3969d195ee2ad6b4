import path from 'node:path';
import { expect, test } from '@jest/globals';
import { type Files, Repository } from '../../src/demo/github/repository.js';
import { isolatedEnvironment } from '../../src/demo/host.js';
import { Store } from '../../src/git/store.js';
import { patchToShow } from '../../src/proposal/patch.js';
import { Redactor } from '../../src/redact/redactor.js';
import { patchBlock } from '../../src/report/patch.js';
import { proposalWith } from '../support/proposals.js';
import { temporaryFolder } from '../support/scenario.js';

const SECRET = 'secret-of-this-run';

/** Whether the patch, as it is copied from a page, gives the change. Nothing if none is shown. */
async function appliesWhenCopied(before: Files, after: Files): Promise<boolean | undefined> {
  const root = temporaryFolder();
  const env = isolatedEnvironment(process.env, root);
  const store = new Store(path.join(root, 'store'), env);
  const repository = new Repository(store.directory, env, 'main');
  const base = repository.commit('main', before);
  const tree = await store.treeOf(repository.commit('main', after));
  const redactor = new Redactor([SECRET]);
  const shown = await patchToShow(store, { proposal: proposalWith({ base }), tree }, redactor);
  if (!shown) return undefined;
  const page = redactor.redact(patchBlock(shown)).replace(/\r\n?/g, '\n');
  const copied = /^(`{3,})diff\n([^]*?\n)\1$/m.exec(page)?.[2];
  await store.git.text(['read-tree', base]);
  await store.git.text(['apply', '--cached'], { input: copied });
  return (await store.git.text(['write-tree'])) === tree;
}

test.each<[string, Files, Files]>([
  ['a blank last line of context', { a: 'one\n\n' }, { a: 'two\n\n' }],
  ['no final line end', { a: 'one' }, { a: 'two' }],
  ['a fence', { a: '```\none\n```\n' }, { a: '````\ntwo\n````\n' }],
  ['CRLF', { a: 'one\r\ntwo\r\n' }, { a: 'one\r\nthree\r\n' }],
  ['Latin-1', { a: Buffer.from('é\n', 'latin1') }, { a: Buffer.from('è\n', 'latin1') }],
  ['a binary file', { a: Buffer.from('\0one') }, { a: Buffer.from('\0two') }],
  ['a move, and a name with an accent', { a: 'one\n' }, { a: null, 'é b': 'one\n' }],
  ['a secret two lines from the edit', { a: `${SECRET}\n.\none\n` }, { a: `${SECRET}\n.\ntwo\n` }],
])('a patch with %s applies', async (_, before, after) => {
  expect(await appliesWhenCopied(before, after)).toBe(true);
});

test.each<[string, Files, Files]>([
  ['a secret beside the edit', { a: `${SECRET}\none\n` }, { a: `${SECRET}\ntwo\n` }],
  [
    'a secret that the binary form would hide',
    { a: `${SECRET}\n.\n.\n.\n.\n1\r\n` },
    { a: `${SECRET}\n.\n.\n.\n.\n2\r\n` },
  ],
  ['a secret in a binary file', { a: Buffer.from(`\0${SECRET}\n`) }, { a: null }],
])('a patch with %s is not shown', async (_, before, after) => {
  expect(await appliesWhenCopied(before, after)).toBeUndefined();
});
