import fs from 'node:fs';
import path from 'node:path';
import { Readable } from 'node:stream';
import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { readPlainFile } from '../../../src/verify/plain-file.js';
import { RUNNERS } from '../../../src/verify/runners/index.js';
import { parseJunit, junitStatus } from '../../../src/verify/runners/junit-xml.js';
import { namedReports } from '../../../src/verify/runners/named-reports.js';
import { findFiles } from '../../../src/verify/runners/written-reports.js';
import { projectFolder } from '../../support/project-folder.js';
import { runCheckIn, statusesOf } from '../../support/run-check.js';

const suite = (inside: string): string => `<testsuite name="s">${inside}</testsuite>`;
const one = (inside: string, attributes = ''): string =>
  suite(`<testcase classname="a.T" name="t" ${attributes}>${inside}</testcase>`);

describe('the reader', () => {
  test.each([
    [one(''), 'passed'],
    [one('<system-out>&lt;failure/></system-out><flakyFailure message="once"/>'), 'passed'],
    [one('<failure/><rerunFailure/>'), 'failed'],
    [one('<failure/><skipped/>'), 'failed'],
    [one('', 'status="fail"'), 'failed'],
    [one('<failure>\u001b[31mred&#27;[0m</failure>'), 'failed'],
    [one('<error>boom\n\tat a.T.t(T.java:3)</error>'), 'failed'],
    [one('<failure>boom\n\tat a.T.setUp(T.java:3)</failure>'), 'unfinished'],
    [one('<error message="failed on setup"/>'), 'unfinished'],
    [one('<failure message="Exceeded timeout of 5000 ms for a test."/>'), 'failed'],
    [one('<failure message="Exceeded timeout of 5000 ms for a hook."/>'), 'unfinished'],
    [one('<error>java.util.concurrent.TimeoutException: t() timed out after 1 second</error>'), 'failed'],
    [one('<error>java.util.concurrent.TimeoutException: open() timed out after 1 second</error>'), 'unfinished'],
    [one('<failure type="cancelledByParent"/>'), 'unfinished'],
    [suite('<error message="crashed"/>'), 'unfinished'],
    [one('<error message="collection failure"/>'), 'not_loaded'],
    [one('<failure><![CDATA[E ImportError: no]]></failure>'), 'not_loaded'],
    [one('<skipped/>'), 'skipped'],
    [one('', 'status="notrun"'), 'skipped'],
    ['<testsuites><testcase name="t"/></testsuites>', 'passed'],
    [`\uFEFF<?xml version="1.0"?>\r\n<testsuites>\r\n${suite(one('<failure/>'))}</testsuites>\r\n`, 'failed'],
  ])('%j is %s', async (xml, status) => {
    expect((await parseJunit(xml))?.map((found) => junitStatus(found, 'unknown'))).toEqual([status]);
  });

  test.each([
    ['nothing', ''],
    ['another format', '<coverage/>'],
    ['a declared entity', `<!DOCTYPE testsuite [<!ENTITY a "b">]>${suite('&a;')}`],
    ['deep nesting', '<testsuite>'.repeat(200) + '</testsuite>'.repeat(200)],
  ])('refuses %s', async (_, xml) => {
    expect(await parseJunit(xml)).toBeUndefined();
  });

  test('removes a colour code wherever the stream is cut', async () => {
    const xml = one('<failure>\u001b[31mred&#27;[0m \u{1F600}</failure>');
    for (let cut = 0; cut < xml.length; cut++) {
      const cases = await parseJunit(Readable.from([xml.slice(0, cut), xml.slice(cut)]));
      expect(cases?.[0]?.detail.trim()).toBe('red \u{1F600}');
    }
  });

  test('gives back any names and outcomes, and nothing from a report that is cut short', async () => {
    const escaped = (text: string): string => text.replace(/[<&"]/g, (mark) => `&#${mark.charCodeAt(0)};`);
    const outcome = fc.constantFrom('passed', 'failure', 'error', 'skipped');
    const cases = fc.array(fc.record({ name: fc.string({ unit: 'grapheme' }), outcome }));
    const property = fc.asyncProperty(cases, fc.nat(), async (expected, cut) => {
      const xml = suite(expected.map((c) => `<testcase name="${escaped(c.name)}"><${c.outcome}/></testcase>`).join(''));
      expect(await parseJunit(xml)).toMatchObject(expected.map((c) => ({ ...c })));
      expect(await parseJunit(xml.slice(0, cut % xml.length))).toBeUndefined();
    });
    await fc.assert(property, { seed: 1 });
  });
});

test('the search follows no link, enters node_modules only when told, and reads within a limit', () => {
  const root = projectFolder({ 'a/r.xml': 'four', 'node_modules/x/r.xml': '' });
  fs.symlinkSync('a', path.join(root, 'linked'));
  fs.symlinkSync('a/r.xml', path.join(root, 'r.xml'));

  expect(findFiles(root, ['**/*.xml', 'linked/r.xml'])).toEqual(['a/r.xml']);
  expect(findFiles(root, ['node_modules/x/*.xml'])).toEqual(['node_modules/x/r.xml']);
  expect([4, 3].map((limit) => readPlainFile(root, 'a/r.xml', limit))).toEqual(['four', undefined]);
});

describe('test_reports', () => {
  const options = { testReports: ['out/*.xml'] };
  const files = {
    'out/old.xml': one(''),
    'spec/a.rb': '',
    source: one('<failure message="no"/>', 'file="./spec/a.rb"'),
  };

  test('names the tests of the reports that this run wrote', async () => {
    const root = projectFolder(files);

    expect((await runCheckIn(root, 'cp source out/new.xml', options)).tests).toEqual([
      { id: 's › a.T › t', name: 'a.T › t', file: 'spec/a.rb', status: 'failed', message: 'no' },
    ]);
    expect((await runCheckIn(root, 'true', options)).tests).toBeUndefined();
  });

  test("looks for a test's file among the tree's files, which need not be where commands see them", async () => {
    const root = projectFolder({ 'out/old.xml': '', source: files.source });
    const run = await runCheckIn(root, 'cp source out/new.xml', { ...options, treeFiles: projectFolder(files) });

    expect(run.tests?.map(({ file }) => file)).toEqual(['spec/a.rb']);
  });

  test('gives no names if one report is unreadable', async () => {
    const run = await runCheckIn(projectFolder(files), 'cp source out/a.xml; echo "<test" > out/b.xml; false', options);

    expect([run.exitCode, run.tests]).toEqual([1, undefined]);
    expect(run.output).toContain('The test report out/b.xml could not be read.');
  });

  test('reads a report of 70 MB', async () => {
    const output = `<system-out>${'log line\n'.repeat(8e6)}</system-out>`;
    const source = suite(`<testcase name="loud">${output}</testcase><testcase name="last"><failure/></testcase>`);
    const run = await runCheckIn(projectFolder({ ...files, source }), 'cp source out/a.xml; false', options);

    expect(statusesOf(run)).toEqual({ loud: 'passed', last: 'failed' });
  }, 60_000);

  test('says that a report is past the limit', async () => {
    const run = await runCheckIn(projectFolder(files), 'truncate -s 501M out/a.xml; false', options);

    expect(run.output).toContain('out/a.xml is too large: Patchbay reads 500 MB');
  });

  test('is read when every built-in runner has reported', () => {
    expect(RUNNERS.slice(RUNNERS.indexOf(namedReports) + 1).map(({ name }) => name)).toEqual(['coverage']);
  });

  test('does not repeat what a built-in runner reported', async () => {
    const root = projectFolder({
      ...files,
      log: 'Test project /p\n1/1 Test #1: cart.adds .....   Passed    0.01 sec\n100% tests passed, 0 tests failed out of 1\n',
      source: suite('<testcase classname="cart" name="adds"/><testcase name="other"/>'),
    });

    expect(statusesOf(await runCheckIn(root, 'cat log; cp source out/a.xml', options))).toEqual({
      'cart.adds': 'passed',
      other: 'passed',
    });
  });
});
