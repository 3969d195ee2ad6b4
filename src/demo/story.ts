// The demo's project, the issue filed on it, and what the scripted model does about it.
import type { Files } from './github/repository.js';
import { answer, type Script, use } from './model/script.js';

const SOURCE = String.raw`const MILLISECONDS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const DURATION = /^(\d+(ms|[smhd]))+$/;
const PART = /(\d+)(ms|[smhd])/g;

/** The milliseconds in a duration such as "250ms" or "1h30m". */
export function parseDuration(text) {
  if (!DURATION.test(text)) throw new RangeError('Not a duration: ' + text);
  let total = 0;
  for (const [, amount, unit] of text.matchAll(PART)) {
    total = Number(amount) * MILLISECONDS[unit];
  }
  return total;
}
`;

const CALLER = `import { parseDuration } from './duration.js';

/** When a job that starts at \`start\` must have ended. */
export function deadline(start, timeout = '10m') {
  return new Date(start.getTime() + parseDuration(timeout));
}
`;

const TESTS = `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parseDuration } from '../src/duration.js';

test('reads one unit', () => {
  assert.equal(parseDuration('250ms'), 250);
  assert.equal(parseDuration('2h'), 7_200_000);
});

test('refuses anything else', () => {
  assert.throws(() => parseDuration('soon'), RangeError);
});
`;

const LAST_TEST = "test('refuses anything else'";
const NEW_TEST = `test('adds up several units', () => {
  assert.equal(parseDuration('1h30m'), 5_400_000);
  assert.equal(parseDuration('1m1s1ms'), 61_001);
});

`;

export const PROJECT: Files = {
  'package.json': `${JSON.stringify({ name: 'deadlines', type: 'module', scripts: { test: 'node --test' } }, null, 2)}\n`,
  'README.md': '# deadlines\n\nTurns timeouts such as `90s` or `1h30m` into deadlines.\n',
  'AGENTS.md': 'Every fix comes with a test. Add no dependencies.\n',
  'src/duration.js': SOURCE,
  'src/deadline.js': CALLER,
  'test/duration.test.js': TESTS,
};

export const ISSUE = {
  title: 'A timeout of 1h30m ends after 30 minutes',
  body: 'Our nightly job has the timeout `1h30m`, and is stopped after half an hour. With `90m` it runs to the end.',
};

export const REQUEST = '/agent fix';

export const SCRIPT: Script = [
  use('search', { pattern: 'parseDuration' }, 'I will look for where timeouts are parsed.'),
  use('read_file', { path: 'src/duration.js' }),
  use('read_file', { path: 'test/duration.test.js' }),
  use(
    'edit_file',
    { path: 'test/duration.test.js', old_string: LAST_TEST, new_string: NEW_TEST + LAST_TEST },
    'No test has more than one unit. First, one that shows the fault.',
  ),
  use('bash', { command: 'npm test' }),
  use(
    'edit_file',
    { path: 'src/duration.js', old_string: 'total = Number(amount)', new_string: 'total += Number(amount)' },
    'Each part replaces the total, where it should add to it.',
  ),
  use('bash', { command: 'npm test' }),
  answer(
    '# Add up every part of a duration\n\n' +
      '`parseDuration` assigned each part to the total instead of adding it, so only the last one counted ' +
      'and `1h30m` meant `30m`. It now adds them up, and a new test covers durations with several units.',
  ),
];
