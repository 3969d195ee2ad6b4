import { expect, test } from '@jest/globals';
import { plainStep } from '../../../src/project/steps.js';
import { NO_FILES } from '../../../src/shell/expand.js';
import type { CheckRun } from '../../../src/verify/evidence.js';
import { whyCannotWork, type Failure } from '../../../src/verify/run/cannot-work.js';
import { exit, named } from '../../support/evidence.js';

const red = (line: string, more = {}): CheckRun => exit(1, { output: line, lines: [line], ...more });
const [FINDING, OFFLINE] = [red('a.js:1:1 unused name'), red('no such cache')];
const MISSING = red('sh: 1: tool: not found', { problem: 'not_started' });

interface Seen {
  command?: string;
  head: CheckRun;
  /** The same as `head`, unless given. */
  base?: CheckRun;
  /** How it ended in the trial, where it fetched. */
  online?: CheckRun;
  followsRedTests?: boolean;
  lacks?: string;
}

test.each<[string, Seen, RegExp | undefined]>([
  ['it passes on the base', { head: MISSING, base: exit(0) }, undefined],
  ['its program is missing on both trees', { head: MISSING }, /cannot start.*tool: not found/],
  ['it passes only with the network', { head: OFFLINE, online: exit(0) }, /needs the network/],
  ['it fails to fetch its linter', { head: OFFLINE, online: red('403 Forbidden') }, /even with the network.*403/],
  [
    'its download ends in a stack trace',
    { head: OFFLINE, online: red('Error: 404\n    at get (/a/node_modules/b.js:1:2)\n') },
    /: "Error: 404"$/,
  ],
  ['it fetched its linter, which is red', { head: FINDING, online: FINDING }, undefined],
  ['it reports something new', { head: FINDING, base: OFFLINE, online: red('403 Forbidden') }, undefined],
  ['its job lacks something, and it names a file', { head: FINDING, lacks: 'a target' }, undefined],
  ['its job lacks something, and it names none', { head: OFFLINE, lacks: 'a target' }, /same way.*a target/],
  ['it asks a registry', { command: 'npm audit', head: OFFLINE, online: OFFLINE }, /needs the network/],
  ['its tests ran', { head: named({ old: 'failed' }), online: exit(0) }, undefined],
  [
    'it measures red tests',
    { command: 'coverage report --fail-under=9', head: FINDING, followsRedTests: true },
    /measures/,
  ],
])(
  'a failing step of CI, where %s',
  (_, { command = 'eslint .', head, base = head, online, followsRedTests, lacks }, cause) => {
    const failure = {
      step: { ...plainStep({ command, source: '' }, 'workflow', NO_FILES, '.'), lacks },
      head: { run: head },
      base: { run: base },
      trial: online && { run: online, fetched: true, unreachable: [] },
      followsRedTests,
    };
    expect(whyCannotWork(failure as unknown as Failure)).toEqual(cause && expect.stringMatching(cause));
  },
);
