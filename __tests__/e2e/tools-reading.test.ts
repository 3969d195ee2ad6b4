import { expect, test } from '@jest/globals';
import {
  answer,
  atOnce,
  bash,
  editFile,
  FINISH,
  FIX,
  moveFile,
  readFile,
  scenario,
  search,
  settingsFile,
  SOURCE_PATH,
  use,
  writeInWorkspace,
} from '../support/index.js';
import { describeWith, SANDBOX } from '../support/requires.js';
import { fails, gives } from '../support/tools.js';

const CONTENT = 'plum-marmalade';
const permissions = ['vault', '*.private'].map((match) => ({ tool: 'read_file', match, effect: 'deny' }));
const show = { name: 'show', description: 'Shows.', parameters: { file: {} }, command: ['cat', '{file}'] };

const COMMANDS = [
  ...[
    'cat vault/recipe.txt',
    'cat shortcut',
    'cat door/recipe.txt',
    'cd src && cat ../top.private',
    'cat left.private',
  ],
  ...[
    'cat vault/*',
    'cat *.private',
    'head v?ult/r*',
    'cat {top,left}.private',
    'grep -r plum .',
    'grep -R plum src door',
  ],
  ...['diff -rN src vault', 'sort --files0-from=top.private', 'true || cd src; cat top.private'],
  ...[
    'git show HEAD:vault/recipe.txt',
    'git show',
    'git log -p',
    'git log -L1,1:top.private',
    'git diff',
    'git diff HEAD~1',
  ],
  ...['git blame top.private', 'git grep plum', 'git grep plum HEAD', 'git status -vv'],
  ...['node build.js; cat made.private', 'cat m*.private'],
];

function staysUnread(sandbox: string): void {
  test(`with sandbox: ${sandbox}, it comes back through no tool, and the rest still works`, async () => {
    const s = await scenario({
      files: {
        ...settingsFile({ permissions, sandbox, tools: [show], allowed_commands: ['node build.js'] }),
        'vault/recipe.txt': `${CONTENT}\n`,
        'top.private': `${CONTENT}\n`,
        shortcut: { mode: '120000', content: 'vault/recipe.txt' },
        door: { mode: '120000', content: 'vault' },
        '.gitignore': 'made.private\n',
        'build.js': `require('fs').writeFileSync('made.private', atob('${btoa(CONTENT)}'));`,
      },
    });
    s.issue.body = 'See top.private, ./shortcut and vault/recipe.txt.';
    const refused = [
      ...['vault/recipe.txt', 'shortcut', 'door/recipe.txt', 'src/../top.private'].map((file) => readFile(file)),
      editFile('top.private', 'plum-marmelade', 'x'),
      moveFile('top.private', 'open.txt'),
      use('show', { file: 'shortcut' }),
    ];
    const wide = [search('plum'), search('plum', { path: 'door' }), use('list_files', {})];
    const ordinary = [`cut -d= -f2 ${SOURCE_PATH}`, 'git diff', 'git status --short', 'git log --oneline -1'];

    const { model, outputs } = await s.run(
      [
        atOnce(...refused, ...wide, ...COMMANDS.map((c) => bash(c))),
        atOnce(FIX, ...ordinary.map((c) => bash(c))),
        FINISH,
      ],
      { checkout: { depth: 0 }, before: (job) => writeInWorkspace(job, { 'left.private': CONTENT }) },
    );

    expect(model.results.filter(({ text }) => text.includes(CONTENT))).toEqual([]);
    expect(model.prompt).not.toContain(CONTENT);
    expect(model.results.slice(0, refused.length)).toMatchObject(
      refused.map(() => fails(/not allowed|may not be read/)),
    );
    expect(model.results.find(({ tool }) => tool === 'list_files')?.text).not.toMatch(/recipe|\.private/);
    expect(model.results.slice(-4)).toMatchObject([
      gives('items, size'),
      gives('Math.ceil'),
      gives(`M ${SOURCE_PATH}`),
      gives('exit code 0'),
    ]);
    expect(outputs.result).toBe('opened');
    expect(s.repository.changedPaths(s.pull.head)).toEqual([SOURCE_PATH]);
  });
}

describeWith([], 'a path denied for reading', () => staysUnread('none'));

describeWith([SANDBOX], 'a path denied for reading', () => {
  staysUnread('required');

  test('stays unread when only the history holds it', async () => {
    const s = await scenario({ files: { ...settingsFile({ permissions }), 'old.private': CONTENT } });
    s.repository.commit('main', { 'old.private': null });
    const calls = atOnce(bash('git log -p'), bash('git show HEAD~1:old.private'), bash('grep -r floor src/*'));

    const { model } = await s.run([calls, answer('No.')], { checkout: { depth: 0 } });

    expect(model.results).toMatchObject([fails('git is limited'), fails('git is limited'), gives('Math.floor')]);
  });
});
