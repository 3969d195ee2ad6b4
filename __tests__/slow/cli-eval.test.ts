// The model is scripted to solve some commits and fail others: this tests the grading, and earns no rate.
import { expect, test } from '@jest/globals';
import type { Responder, Turn } from '../../src/demo/model/script.js';
import { answer, atOnce, bash, editFile, readFile, requestText, writeFile } from '../support/index.js';
import { Local, localSettings } from '../support/local.js';

const RUNNER = "for (const name of require('fs').readdirSync('test')) require(`./test/${name}`);\n";
const source = (value: string): string => `module.exports = '${value}';\n`;
const testOf = (name: string, value: string): string =>
  `require('assert').equal(require('../src/${name}.js'), '${value}');\n`;

/** Oldest first: three fixes, one commit whose test passes without it, and one with no test. */
function history(): Local {
  const sources = Object.fromEntries(['a', 'b', 'c', 'd'].map((name) => [`src/${name}.js`, source('old')]));
  const local = new Local({
    ...sources,
    'run.js': RUNNER,
    'test/none.js': '',
    ...localSettings({ verify: 'node run.js' }),
  });
  for (const name of ['a', 'b', 'c']) {
    local.commit(`Renew ${name}`, {
      [`src/${name}.js`]: source(`new ${name}`),
      [`test/${name}.js`]: testOf(name, `new ${name}`),
    });
  }
  local.commit('Tidy d', { 'src/d.js': `${source('old')}\n`, 'test/d.js': testOf('d', 'old') });
  local.commit('Comment on d', { 'src/d.js': `${source('old')}// d\n` });
  return local;
}

function attempting(turns: Record<string, Turn>): Responder {
  return (request) => {
    const name = /Renew (\w)/.exec(requestText({ ...request, messages: request.messages.slice(0, 1) }))?.[1] ?? '';
    return (request.messages.length === 1 && turns[name]) || answer('# Done');
  };
}

test('grades with the hidden tests, and shows the agent no later history', async () => {
  const local = history();
  const future = local.git('rev-parse', 'HEAD~4');
  const script = attempting({
    a: atOnce(
      bash('git log --all --format=%s'),
      bash(`git show ${future}`),
      readFile('test/a.js'),
      editFile('src/a.js', 'old', 'new a'),
    ),
    b: atOnce(editFile('src/b.js', 'old', 'wrong'), writeFile('test/b.js', testOf('b', 'wrong'))),
    c: editFile('run.js', RUNNER, '// Everything passes now.\n'),
  });

  const { code, out, err, model } = await local.patchbay(['eval', '--json'], { script });

  const result = JSON.parse(out) as { cost_usd: number };
  expect([code, result]).toMatchObject([
    0,
    {
      attempted: 3,
      resolved: 1,
      trials: ['c', 'b', 'a'].map((name) => ({ subject: `Renew ${name}`, resolved: name === 'a' })),
    },
  ]);
  expect(result.cost_usd).toBeCloseTo(model.billedUsd, 4);
  expect(err).toContain('skipped: no test fails without its change');
  expect(
    model.results
      .slice(-4, -1)
      .map(({ text }) => text)
      .join(),
  ).not.toMatch(/Renew|new a/);
  expect([local.git('status', '--porcelain'), local.git('branch', '--format=%(refname)')]).toEqual([
    '',
    'refs/heads/main',
  ]);
});

test('stops within the budget, counting broken streams, and does not grade an attempt that the budget cut short', async () => {
  const script: Responder = (request) =>
    requestText(request).includes('Renew c')
      ? { ...answer('# Done'), outputTokens: 30_000 }
      : { ...answer('# Done'), outputTokens: 1_000_000, interruption: 'drop' };

  const { out, model } = await history().patchbay(['eval', '--budget', '1.5'], { script });

  expect(model.billedUsd).toBeLessThanOrEqual(1.5);
  expect(out).toMatch(/^Resolved 0 of 1 commit \(0%\).*The budget is spent/);
});

test('measures a pair of models, and says which commits needed the second', async () => {
  const solve = attempting({ c: editFile('src/c.js', 'old', 'new c') });
  const script: Responder = (request) =>
    request.model === 'claude-haiku-5-5' ? { ...answer('No.'), stopReason: 'refusal' } : solve(request);
  const models = ['--model', 'claude-haiku-5-5', '--fallback-model', 'claude-opus-5-5'];

  const { out } = await history().patchbay(['eval', '--commits', '1', ...models], { script });

  expect(out).toContain('Resolved 1 of 1 commit (100%) with claude-haiku-5-5 and, on 1 commit, claude-opus-5-5');
});

test('says so when no commit is a fair test', async () => {
  const { code, err, model } = await history().patchbay(['eval', '--search', '2']);
  expect([code, err, model.requests]).toEqual([1, expect.stringContaining('Raise --search'), []]);
});
