import { expect, test } from '@jest/globals';
import { callsOf } from '../../../src/verify/run/check-steps.js';
import { scriptMayHideFailure } from '../../../src/verify/run/shell-scripts.js';
import { pytest } from '../../../src/verify/runners/pytest.js';
import { scratchFolders } from '../../support/scratch.js';

const folder = scratchFolders();

test.each([
  ['sh run.sh', 'set -eu\npytest "$@"\nmypy src\necho done\n', true],
  ['sh run.sh', 'set -eu\nmypy src\npytest "$@"\necho done\n', false],
  ['./run.sh', '#!/bin/bash -e\r\n# All of it\r\npytest \\\r\n  -q\r\n', false],
  ['bash -e run.sh', 'pytest a\npytest b\n', true],
  ['sh run.sh', 'pytest a\npytest b\n', false],
  ['sh run.sh', 'pytest a || exit 1\ngo test\n', true],
  ['sh run.sh', 'set -e\nfor f in tests/*; do pytest $f; done\n', true],
  ['sh run.sh', 'for f in tests/*; do pytest $f || break; done\n', true],
  ['sh run.sh', 'for f in tests/*; do if ! pytest $f; then exit 1; fi; done\n', true],
  ['sh run.sh', 'set -e\nfor f in tests/*; do pytest $f || status=1; done\nexit $status\n', false],
  ['sh run.sh', 'pytest || status=1\n./smoke || status=1\nexit $status\n', true],
  ['sh run.sh', './smoke; a=$?\npytest; b=$?\nexit $((a + b))\n', true],
  ['sh run.sh', './smoke || exit 1\npytest\n', false],
  ['sh run.sh', 'set -e\n./unknown\n', false],
  ['sh run.sh', './unknown\n./other\n', true],
  ['sh run.sh', 'set -e\npytest\nif [ -z "$CI" ]; then sh lint.sh; fi\n', false],
  ['sh run.sh', 'set -e\npytest\nif [ -z "$CI" ]; then ./smoke; fi\n', false],
  ['sh run.sh', 'set -e\npytest\nif [ -z "$CI" ]; then echo; else ./smoke; fi\n', true],
  ['sh run.sh', 'set -e\npytest\nif [ -z "$QUICK" ]; then ./smoke; fi\n', true],
  ['sh run.sh', 'set -e\nunset CI\npytest\nif [ -z "$CI" ]; then ./smoke; fi\n', true],
])('after a failure in pytest, `%s` with %j may hide another: %s', (check, script, expected) => {
  const [call] = callsOf(check, {
    root: folder({ 'run.sh': script, 'lint.sh': 'ruff check\nmypy src\n' }),
    directory: '',
  });
  expect(call && scriptMayHideFailure(call, [pytest], { CI: 'true' })).toBe(expected);
});
