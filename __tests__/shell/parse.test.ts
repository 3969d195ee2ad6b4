import { expect, test } from '@jest/globals';
import { parseScript } from '../../src/shell/parse.js';
import { textsOf } from '../../src/shell/words.js';

test.each<[string, string[][]]>([
  [`A="b c" x 'y z' a\\ b >log 2>&1 # note`, [['A=b c', 'x', 'y z', 'a b']]],
  ['a \\\n  b | c', [['a', 'b'], ['c']]],
  ['echo "$(a 1)" `b`', [['a', '1'], ['b'], ['echo', '$(a 1)', '`b`']]],
  ["cat <<'E'\nrm x\nE\nb", [['cat'], ['b']]],
  ['case $a in b) c ;; esac', [['c']]],
  ['export A="$B/c"', [['export', 'A=$B/c']]],
])('%j has the commands %j', (script, commands) => {
  expect(parseScript(script).commands.map(({ words }) => textsOf(words))).toEqual(commands);
});

test.each(['a "b', 'a &&', 'a |', 'a \\', 'if a; then b', 'cat <<E\na', '(a', 'a $(b', 'f() {'])(
  '%j is not complete',
  (script) => expect(parseScript(script).isComplete).toBe(false),
);

test.each([
  ['a && b | c; d', true],
  ['a || b', false],
  ['a &', false],
  ['! a', false],
  ['(a)', false],
  ['a $(b)', false],
])('%j is plain: %s', (script, isPlain) => expect(parseScript(script).isPlain).toBe(isPlain));

test('knows where a command stands', () => {
  const script = 'if é; then\n  A=1 b c >d\nfi';
  expect(parseScript(script).commands.map(({ start, end }) => script.slice(start, end))).toEqual(['é', 'A=1 b c >d']);
});
