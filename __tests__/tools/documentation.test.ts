import fs from 'node:fs';
import path from 'node:path';
import { Validator, type Schema } from '@cfworker/json-schema';
import { describe, expect, test } from '@jest/globals';
import { parse } from 'yaml';
import { loadSettings } from '../../src/settings/load.js';
import { Dispatcher } from '../../src/tools/dispatch.js';
import type { Tool } from '../../src/tools/tool.js';
import { Files } from '../../src/workspace/files.js';
import type { Worktree } from '../../src/workspace/worktree.js';
import { scratchFolders } from '../support/scratch.js';
import { dispatchOptions, examplesIn, fails, gives, PACKAGES, ROOT, settle } from '../support/tools.js';

const scratch = scratchFolders();

describe('the schema for editors', () => {
  const schema = JSON.parse(fs.readFileSync(path.join(ROOT, 'docs/agent.schema.json'), 'utf8')) as Schema;
  const accepts = (text: string): boolean => new Validator(schema, '7').validate(parse(text)).valid;

  test('accepts the documented settings files, as the product does', () => {
    const examples = fs
      .readdirSync(path.join(ROOT, 'docs'))
      .flatMap((page) => (page.endsWith('.md') ? examplesIn(`docs/${page}`) : []))
      .filter(({ file }) => file === '.github/agent.yml');
    expect(examples.length).toBeGreaterThanOrEqual(4);
    for (const { text } of examples) {
      expect([text, accepts(text)]).toEqual([text, true]);
      expect(() => loadSettings(text)).not.toThrow();
    }
  });

  test('accepts a list as one string, and a task with only its prompt', () => {
    expect(accepts('{labels: bot, verify: npm test, max_cost_usd: 0.5, tasks: {tidy: {prompt: Tidy.}}}')).toBe(true);
  });

  test.each(['max_turn: 5', 'permissions: [{tool: a, effect: deny, path: b}]', 'effort: great'])(
    'rejects %s',
    (text) => {
      expect(accepts(text)).toBe(false);
    },
  );
});

test('the documented built-in runs, and obeys the rules for reading', async () => {
  const { text = '' } = examplesIn('docs/adding-tools.md').find(({ file }) => file.endsWith('.ts')) ?? {};
  const source = text.replace('../tool.js', path.join(ROOT, 'src/tools/tool.ts'));
  const root = scratch({ 'example.ts': source, 'a.txt': '1\n2\n3\n', 'b.txt': '' });
  fs.symlinkSync(PACKAGES, path.join(root, 'node_modules'));
  const tools = Object.values((await import(path.join(root, 'example.ts'))) as Record<string, Tool>);
  const files = new Files({ root } as Worktree, () => false);
  const toolbox = new Dispatcher(
    tools,
    dispatchOptions([{ tool: 'read_file', match: 'b.txt', effect: 'deny' }], { files }),
  );

  const results = await settle(toolbox, ['count_lines', { path: 'a.txt' }], ['count_lines', { path: 'b.txt' }]);

  expect(results).toMatchObject([gives('3 lines'), fails('not allowed')]);
});
