import { expect, test } from '@jest/globals';
import { dropsTests, isCheckConfiguration, isTestFile } from '../../src/verify/file-kinds.js';

test.each([
  'test.js',
  'a/tests/b.rs',
  'src/a.spec.tsx',
  'test_a.py',
  'a_test.go',
  'URLTest.java',
  '__snapshots__/a.snap',
])('%s is a test file', (file) => {
  expect(isTestFile(file)).toBe(true);
});

test.each(['latest.js', 'contest/a.js', 'src/testing.py', 'Latest.java', 'inspect.ts'])(
  '%s is no test file',
  (file) => {
    expect(isTestFile(file)).toBe(false);
  },
);

test.each([
  ['api/package.json', true],
  ['jest.config.mjs', true],
  ['Makefile', true],
  ['ci/check.sh', true],
  ['test/a.js', false],
  ['src/a.js', false],
])('%s configures the checks: %s', (file, expected) => {
  expect(isCheckConfiguration(file, ['./ci/check.sh && node test/a.js'])).toBe(expected);
});

test.each([
  ["it('a')\n\n  it('b')", "it('a')", true],
  ["it('a')\nit('b')", "it('a')\nit('b')\nit.only('c')", true],
  ['def test_a():', '@pytest.mark.skip\ndef test_a():', true],
  ['#[test]\nfn a()', 'fn a()', true],
  ["it('a')", "it('renamed')\nit('new')", false],
])('from %j to %j drops tests: %s', (before, after, expected) => {
  expect(dropsTests(before, after)).toBe(expected);
});
