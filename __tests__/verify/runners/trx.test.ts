import { expect, test } from '@jest/globals';
import { parseTrx } from '../../../src/verify/runners/trx.js';

const result = (name: string, outcome: string, inside = ''): string =>
  `<UnitTestResult testId="1" testName="${name}" outcome="${outcome}">${inside}</UnitTestResult>`;
const report = (results: string, summary = ''): string => `<TestRun><Results>${results}</Results>
  <TestDefinitions><UnitTest id="1">
    <TestMethod codeBase="/p/bin/Debug/net8.0/Shop.Tests.dll" className="Shop.CartTests, Shop.Tests" name="Size"/>
  </UnitTest></TestDefinitions><ResultSummary>${summary}</ResultSummary></TestRun>`;

test('gives the rows of a test with data in place of the test, each with its own error', async () => {
  const error = '<Output><StdOut>noise</StdOut><ErrorInfo><Message>not 1</Message></ErrorInfo></Output>';
  const rows = `<InnerResults>${result('Size (1)', 'Passed')}${result('Size (2)', 'Failed', error)}</InnerResults>`;

  expect(await parseTrx(report(result('Size', 'Failed', rows)))).toMatchObject([
    { assembly: 'Shop.Tests.dll net8.0', className: 'Shop.CartTests', name: 'Size (1)', message: '', isAborted: false },
    { name: 'Size (2)', outcome: 'Failed', message: 'not 1' },
  ]);
});

test('tells that a run was aborted', async () => {
  const summary = '<RunInfos><RunInfo><Text>The active test run was aborted.</Text></RunInfo></RunInfos>';

  expect(await parseTrx(report(result('Size', 'Passed'), summary))).toMatchObject([{ isAborted: true }]);
});

test.each(['<testsuite/>', '<TestRun><Results>'])('refuses %s', async (xml) => {
  expect(await parseTrx(xml)).toBeUndefined();
});
