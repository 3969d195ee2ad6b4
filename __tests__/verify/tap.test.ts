import fs from 'node:fs';
import { expect, test } from '@jest/globals';
import { TapReader } from '../../src/verify/runners/tap.js';

function read(output: string) {
  const reader = new TapReader();
  for (const line of output.split('\n')) reader.add(line);
  const report = reader.report('');
  return (
    report && {
      stoppedEarly: report.stoppedEarly,
      tests: report.tests.map(({ file, name, status }) => [file, name, status].join('|')),
    }
  );
}

test.each<[string, string[]]>([
  ['tape', ['|sum|failed', '|other|passed']],
  ['bats', ['|good|passed', '|bad|failed', '|sk|skipped']],
  ['prove', ['a.t|good|passed', 'a.t|bad|failed', 'b.t|fine|passed']],
  [
    'tap',
    [
      'test/a.js|good|passed',
      'test/a.js|sum > bad|failed',
      'test/a.js|lazy|not_loaded',
      'test/a.js|sk|skipped',
      'test/b.js|test/b.js|not_loaded',
    ],
  ],
  [
    'ava',
    [
      "|Error [ERR_MODULE_NOT_FOUND]: Cannot find module '/project/nope.js' imported from /project/av2.mjs|not_loaded",
      '|av2.mjs exited with a non-zero exit code: 1|unfinished',
      '|av › sk|skipped',
      '|av › good|passed',
      '|av › bad|failed',
      '|av › lazy|not_loaded',
    ],
  ],
])('reads what %s printed', (name, tests) => {
  expect(read(fs.readFileSync(new URL(`tap-output/${name}.txt`, import.meta.url), 'utf8'))).toEqual({
    stoppedEarly: false,
    tests,
  });
});

test.each(['1..3\nnot ok 1 a', 'TAP version 13\nnot ok 1 a', '1..1\nnot ok 1 a\nBail out! no database'])(
  '%j did not finish',
  (output) => {
    expect(read(output)).toEqual({
      stoppedEarly: true,
      tests: ['|a|failed', '|the remaining tests|unfinished'],
    });
  },
);

test('takes no quoted line, and no line without a plan, for a result', () => {
  expect(read('ok 1 server started')).toBeUndefined();
  expect(read('1..1\nnot ok 1 a\n  ---\n  got: |\n    ok 1 b\n  ...')?.tests).toEqual(['|a|failed']);
});
