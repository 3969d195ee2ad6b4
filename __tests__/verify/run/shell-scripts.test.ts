import { expect, test } from '@jest/globals';
import { stepsOf } from '../../../src/verify/run/check-steps.js';
import { stepsOfShellScript } from '../../../src/verify/run/shell-scripts.js';
import { scratchFolders } from '../../support/scratch.js';

const folder = scratchFolders();

test.each([
  ['sh run.sh', 'set -eu\npytest "$@"\nmypy src\necho done\n', ['pytest', 'mypy']],
  ['./run.sh', '#!/bin/bash -e\r\n# All of it\r\npytest \\\r\n  -q\r\n', ['pytest']],
  ['bash -e run.sh', 'pytest a\npytest b\n', ['pytest', 'pytest']],
  ['sh run.sh', 'pytest a || exit 1\ngo test\n', ['pytest', 'go']],
  ['sh run.sh', 'pytest a\npytest b\n', undefined],
  ['sh run.sh', 'set -e\n./unknown\n', undefined],
  ['sh absent.sh', '', undefined],
])('`%s` with %j runs %j until one fails', (check, script, expected) => {
  const root = folder({ 'run.sh': script });
  const [step] = stepsOf(check, { root, directory: '' }) ?? [];
  expect(step && stepsOfShellScript(step)?.map(({ bare }) => bare[0])).toEqual(expected);
});
