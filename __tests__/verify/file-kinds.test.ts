import { expect, test } from '@jest/globals';
import { testFilesAmong } from '../../src/verify/change/file-kinds.js';

const isTest = testFilesAmong(['pkg/test/test_a.py', 'gems/a/Gemfile', 'src/a.test.ts', 'django/test/testcases.py']);

test.each([
  ...['test.js', 'a/tests/b.rs', 'src/a.spec.tsx', 'test_a.py', 'a_test.go', 'URLTest.java', '__snapshots__/a.snap'],
  ...['a/testdata/in.txt', 'src/test/resources/a.xml', 'A.Tests/Util.cs', 'conftest.py', 'lib/a_test.exs'],
  ...['pkg/test/util.py', 'gems/a/spec/support/b.rb', 'src/fixtures/user.ts', 'src/a_unittest.cc', 'out.golden'],
  ...['t/json.t', 'checks/init.bats'],
])('%s goes with the tests', (file) => {
  expect(isTest(file)).toBe(true);
});

test.each([
  ...['latest.js', 'contest.py', 'contest/a.js', 'src/testing.py', 'Latest.java', 'inspect.ts', 'src/spec/parser.ts'],
  ...['django/test/client.py', '.github/workflows/test.yml', 'tsconfig.test.json', 'scripts/test.sh', 'api_spec.py'],
  ...['src/main/java/a/test/Rule.java', 'src/main/java/AbstractTest.java', 'docs/test-plan.md'],
])('%s does not', (file) => {
  expect(isTest(file)).toBe(false);
});
