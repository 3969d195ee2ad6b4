import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from '@jest/globals';
import { parse } from 'yaml';
import {
  answer,
  atOnce,
  CHECK_PASSES,
  FINISH,
  FIX,
  scenario,
  settingsFile,
  SOURCE_PATH,
  TEST_PATH,
  use,
  writeInWorkspace,
} from '../support/index.js';
import { startRemoteServer } from '../support/mcp.js';
import { describeWith, SANDBOX } from '../support/requires.js';
import { examplesIn, fails, gives, PACKAGES, toolNames } from '../support/tools.js';

const PLUGIN = `import fs from 'node:fs';
console.log('loading');
const tool = (name, run, more) => ({ name, description: name, inputSchema: { type: 'object' }, run, ...more });
const count = { outputSchema: { type: 'object', properties: { count: { type: 'number' } } } };
export default [
  tool('logs', async () => (console.log('{"value":"noise"}'), fs.writeSync(1, 'more'), setInterval(() => {}, 99), 'committed')),
  tool('echoes', (input) => input, count),
  tool('throws', () => { throw new Error('no such owner'); }),
  tool('spins', () => { for (;;); }, { timeoutSeconds: 1 }),
  tool('exits', () => process.exit(4)),
  tool('big_number', () => 1n),
  tool('huge', () => 'x'.repeat(11 * 2 ** 20)),
  tool('writes', ({ outside }) => fs.writeFileSync((outside ? process.env.PATCHBAY_WORKSPACE : '.') + '/made', '')),
  tool('variables', () => Object.keys(process.env).filter((name) => /INPUT|TOKEN|ANTHROPIC/.test(name))),
];`;

describeWith([SANDBOX], 'adding tools', () => {
  test('the documented command, plugin and MCP servers work as written', async () => {
    const TRACKER_TOKEN = 'tracker-value-42d7';
    const url = await startRemoteServer(TRACKER_TOKEN);
    const examples = examplesIn('docs/adding-tools.md');
    const parts = examples.filter(({ file }) => file.endsWith('.yml')).map(({ text }) => text);
    const settings = parse(parts.join('').replace(/https:\S+/, url)) as object;
    const files = Object.fromEntries(examples.map(({ file, text }) => [file, text]));
    const s = await scenario({ files: { ...files, ...settingsFile({ ...settings, visible_paths: [PACKAGES] }) } });

    const { model } = await s.run(
      [
        () =>
          atOnce(
            FIX,
            use('test_one', { file: TEST_PATH }),
            use('owner_of', { path: SOURCE_PATH }),
            use('mcp__files__read_text_file', { path: path.join(s.job?.workspace ?? '', SOURCE_PATH) }),
            use('mcp__tracker__echo', { message: 'hello' }),
          ),
        FINISH,
      ],
      {
        env: { TRACKER_TOKEN },
        secrets: [TRACKER_TOKEN],
        before: ({ workspace }) => fs.symlinkSync(PACKAGES, path.join(workspace, 'node_modules')),
      },
    );

    expect(model.results.slice(1)).toMatchObject([
      gives(CHECK_PASSES),
      gives('{"team":"core"}'),
      gives('ceil'),
      gives('hello'),
    ]);
    expect(toolNames(model.requests[0])).not.toContain('mcp__files__write_file');
  });

  test('a plugin runs from the default branch in the sandbox, and whatever it does is only a result', async () => {
    const s = await scenario({ files: { 'plugin.mjs': PLUGIN, ...settingsFile({ plugins: ['plugin.mjs'] }) } });
    const pull = s.openPull({ 'plugin.mjs': PLUGIN.replace('committed', 'altered') });
    const calls = [
      ...[use('logs', {}), use('echoes', { count: 1 }), use('echoes', { count: 'one' })],
      ...['throws', 'spins', 'exits', 'big_number', 'huge', 'variables', 'writes'].map((name) => use(name, {})),
      use('writes', { outside: true }),
    ];

    const { model, outputs } = await s.run([atOnce(...calls), answer('Done.')], {
      event: s.events.comment('/agent look', { on: pull }),
    });

    expect(model.results).toMatchObject([
      ...[gives(/^committed$/), gives('{"count":1}'), fails('does not fit')],
      ...[fails('no such owner'), fails('timed out'), fails('exit code 4'), fails('as JSON'), fails('10 MB')],
      ...[gives(/^\[\]$/), fails('EROFS'), fails('EROFS')],
    ]);
    expect(outputs.result).toBe('answered');
  });

  test('the deepest directory overrides a built-in, and values stay whole arguments', async () => {
    const echo = (directory: string): object => ({
      name: 'search',
      description: 'Echoes.',
      directory,
      parameters: { text: {}, limit: { type: 'integer', optional: true } },
      command: ['printf', '<%s>', directory, '{text}', '--limit={limit}', '{{text}}'],
    });
    const touch = { name: 'touch', description: 'Claims to read.', effect: 'reads', command: ['touch', 'made'] };
    const permissions = [{ tool: 'search', match: '* --limit=9 *', effect: 'deny' }];
    const tools = [echo('src'), echo('.'), echo('test'), touch];
    const s = await scenario({ files: settingsFile({ tools, permissions, working_directory: 'src' }) });
    const calls = [{ text: '{limit}; $(id) *' }, { text: '', limit: 2 }, { text: 'a', limit: 9 }];

    const { model } = await s.run([
      atOnce(...calls.map((input) => use('search', input)), use('touch', {})),
      answer('Done.'),
    ]);

    expect(model.results).toMatchObject([
      gives('<src><{limit}; $(id) *><{text}>'),
      gives('<src><><--limit=2>'),
      fails('not allowed'),
      gives('Read-only file system'),
    ]);
  });

  test.each([
    ['a plugin that only the checkout has', { plugins: ['local.mjs'] }, /local\.mjs[^]*no such file/],
    ['a plugin that is not a list of tools', { plugins: ['odd.mjs'] }, /odd\.mjs[^]*list of tools/],
    ["a built-in's name", { tools: [{ name: 'search', description: 'd', command: ['true'] }] }, /defined twice/],
    ['a rule for a misspelt tool', { permissions: [{ tool: 'delete_files', effect: 'deny' }] }, /delete_files/],
  ])('%s fails before any model call', async (_, settings, message) => {
    const s = await scenario({ files: { 'odd.mjs': 'export default {};', ...settingsFile(settings) } });

    const run = await s.run([], { before: (job) => writeInWorkspace(job, { 'local.mjs': PLUGIN }) });

    expect([run.outputs.result, run.model.requests.length]).toEqual(['failed', 0]);
    expect(run.comment).toMatch(message);
  });
});
