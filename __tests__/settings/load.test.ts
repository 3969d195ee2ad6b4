import { expect, test } from '@jest/globals';
import { loadRunInputs, loadSettings, loadTriggerSettings } from '../../src/settings/load.js';

const SAMPLE = '# Ours\nverify: |\n  cd api\n  npm test\nlabels:\n  - bot\nmax_cost_usd: 2.5\n';

test.each([
  ['LF', SAMPLE],
  ['CRLF', SAMPLE.replaceAll('\n', '\r\n')],
  ['a byte-order mark', `\uFEFF${SAMPLE}`],
])('reads a file with %s', (_name, file) => {
  expect(loadSettings(file)).toMatchObject({ verify: ['cd api\nnpm test'], labels: ['bot'], max_cost_usd: 2.5 });
});

test.each([undefined, '', '# nothing\n', 'labels:\n'])('%j gives the defaults', (file) => {
  expect(loadSettings(file)).toMatchObject({ max_turns: 100, sandbox: 'required', labels: [] });
});

test('an input wins unless it is blank, and protected paths add up', () => {
  const inputs = {
    max_turns: ' 7 ',
    model: ' ',
    protected_paths: 'b\r\nc',
    verify: 'x\ny',
    sign_commits: 'True',
    working_directory: '.\\api\\',
  };
  expect(loadSettings('max_turns: 3\nmodel: m\nprotected_paths: a', inputs)).toMatchObject({
    max_turns: 7,
    model: 'm',
    protected_paths: ['a', 'b', 'c'],
    verify: ['x', 'y'],
    sign_commits: true,
    working_directory: 'api',
  });
});

test.each([
  ['max_turn: 3', 'unknown key "max_turn". Did you mean "max_turns"?'],
  ['github_token: a', '"github_token" is an input of the action. Move it'],
  ['max_turns: 1.5', 'max_turns must be a whole number above 0'],
  ['max_cost_usd: $5', 'max_cost_usd must be a number above 0'],
  ['max_cost_usd: 2,5', 'max_cost_usd must be a number above 0'],
  ['max_cost_usd: .inf', 'max_cost_usd must be a number above 0'],
  ['timeout_minutes: 0', 'timeout_minutes must be a number of minutes'],
  ['effort: huge', 'effort must be one of: low,'],
  ['prove: maybe', 'prove must be true or false'],
  ['model: 4', 'model must be text'],
  ['verify: {a: b}', 'verify must be a list of text, or one string'],
  ['allowed_bots: "*"', 'allowed_bots.0 must name each bot in full'],
  ['pass_env: [a b]', 'pass_env.0 must be NAME or NAME=value'],
  ['working_directory: a/../..', 'working_directory must be a path inside'],
  ['branch_prefix: a..b', 'branch_prefix must be usable in a git branch name'],
  ['- a', 'must hold `key: value` lines'],
  ['model: a\nmodel: b', 'not valid YAML. Fix it'],
])('explains %j', (file, message) => {
  expect(() => loadSettings(file)).toThrow(message);
});

test('says whether the mistake is in the file or an input', () => {
  expect(() => loadSettings('max_turns: x', { max_turns: '3' })).toThrow('.github/agent.yml: max_turns');
  expect(() => loadSettings('', { max_cost_usd: '9'.repeat(400) })).toThrow('Input: max_cost_usd');
  expect(() => loadRunInputs({ mode: 'both' })).toThrow('Input: mode must be one of');
});

test('the trigger survives mistakes elsewhere', () => {
  expect(loadTriggerSettings('trigger_phrase: /bot\nmax_turns: x', {}).trigger_phrase).toBe('/bot');
  expect(loadTriggerSettings('[', { trigger_label: 'ai' })).toMatchObject({
    trigger_phrase: '/agent',
    trigger_label: 'ai',
  });
});

test.each(['mcpServers', 'mcp_servers'])('a server pasted from .mcp.json under %s is shown in our spelling', (key) => {
  const file = JSON.stringify({
    [key]: { db: { command: 'npx', args: ['db-server'], env: { DB_TOKEN: 'hunter-two' } } },
  });
  expect(() => loadSettings(file)).toThrow(
    /mcp_servers:\n {2}db:\n {4}command:\n {6}- npx\n {6}- db-server\n {4}pass_env:\n {6}- DB_TOKEN\n$/,
  );
});
