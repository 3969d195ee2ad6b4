import { spawnSync } from 'node:child_process';
import { expect, test } from '@jest/globals';
import { loadSettings } from '../../src/settings/load.js';

const checksOf = (verify: string): string[] => loadSettings(undefined, { verify }).verify ?? [];

test.each<[string, string[]]>([
  ['cd web\r\nnpm test\r\n\r\n# then\r\nnpm run lint', ['cd web && npm test', 'cd web && npm run lint']],
  ['export A="b c"\n. venv/bin/activate\npytest', ['export A="b c" && . venv/bin/activate && pytest']],
  ['A=$(cd x; pwd)\nmake', ['A=$(cd x; pwd)\nmake']],
  ["cd web # it's here\nnpm test", ["cd web # it's here\nnpm test"]],
  ['cd web || exit 1\nnpm test', ['cd web || exit 1\nnpm test']],
  ['cd web\na || b', ['cd web\na || b']],
  ['x\nmkdir b && cd b\ncmake ..\nmake', ['x', 'mkdir b && cd b && cmake .. && make']],
  ['pytest \\\n  -q\nruff check', ['pytest \\\n  -q', 'ruff check']],
  ['a &&\n  b |\n  c\nd', ['a &&\n  b |\n  c', 'd']],
  ['if a; then\n  for x in 1 done; do\n b\n done\nfi\nc', ['if a; then\n  for x in 1 done; do\n b\n done\nfi', 'c']],
  ['case $a in\n b) c ;;\nesac\nd', ['case $a in\n b) c ;;\nesac', 'd']],
  ["python - <<'E'\nif a:\n\n  b('\nE\nc", ["python - <<'E'\nif a:\n\n  b('\nE", 'c']],
  ['node -e "\n a()\n"\nb', ['node -e "\n a()\n"', 'b']],
  ['f() {\n a\n}\nf', ['f() {\n a\n}\nf']],
  ['f() { cd a; }\nf\nb', ['f() { cd a; }\nf\nb']],
])('%j is run as %j', (text, checks) => expect(checksOf(text)).toEqual(checks));

test.each([
  'cd web && npm test\ncd api && npm test',
  'cd web && npm test && cd ..\ncd api && npm test',
  '(cd web)\nA=1 npm test 2>&1\necho if "(" $((1 << 2))\nb <<< c\nd',
  '((1))\n> f\nb',
  'echo "open\nnpm test',
])('the lines of %j stay apart', (text) => expect(checksOf(text)).toEqual(text.split('\n')));

test('a list in the file is read like an input', () =>
  expect(loadSettings('setup: [cd web, npm ci]').setup).toEqual(['cd web && npm ci']));

test.each([
  'cd missing\ntrue; true',
  'cd missing && export A=1\nfalse || true',
  'true && cd /\nfalse && true\ntrue; true',
])('%j fails', (text) => expect(checksOf(text).map((check) => spawnSync('bash', ['-ec', check]).status)).toEqual([1]));
