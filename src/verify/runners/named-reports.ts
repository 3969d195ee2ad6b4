// The JUnit XML files that `test_reports` names, whichever runner wrote them.
import fs from 'node:fs';
import path from 'node:path';
import type { CleanState } from '../../workspace/clean-state.js';
import { isFailure, type TestResult } from '../test-results.js';
import { junitMessage, junitStatus, type JunitCase } from './junit-xml.js';
import { unreadReport, type Runner } from './runner.js';
import { filesWrittenSince, modifiedAt, readJunitFiles } from './written-reports.js';

/** Files are stamped by a coarser clock than ours, so a quick check's report can seem older than the check. */
const CLOCK_LAG_MS = 2_000;
const MAX_WORDS = 50;

/** Runners give a file in an attribute, as the class or as the suite: from the root, or from where they ran. */
function fileOf({ file, className, suites }: JunitCase, { commands, treeFiles }: CleanState): string | undefined {
  const { root, cwd } = commands;
  const fromRoot = (name: string): string[] =>
    [cwd, root]
      .map((folder) => path.relative(root, path.resolve(folder, name)).replaceAll(path.sep, '/'))
      .filter((relative) => !relative.startsWith('../'));
  const names = [file ?? '', className, ...suites].filter((name) => /\.\w+$/.test(name));
  return names.flatMap(fromRoot).find((relative) => fs.existsSync(path.join(treeFiles, relative)));
}

function resultOf(test: JunitCase, state: CleanState): TestResult {
  const { suites, className, name } = test;
  const file = fileOf(test, state);
  const group = name.includes(className) ? '' : className;
  return {
    id: [...suites, className, name].join(' › '),
    name: [group, name].filter(Boolean).join(' › ') || (suites.at(-1) ?? className),
    file,
    status: junitStatus(test, 'unknown'),
    message: junitMessage(test),
  };
}

const lastWordsOf = (name: string): string[] => (name.match(/[\p{L}\p{N}]+/gu) ?? []).slice(-MAX_WORDS);

/** A report spells a name otherwise than the runner's own reader, but ends it alike. Each known test stands for one. */
function unknownCases(cases: JunitCase[], known: readonly TestResult[]): JunitCase[] {
  const byEnding = new Map<string, TestResult[]>();
  for (const test of known) {
    const words = lastWordsOf(test.name);
    for (const start of words.keys()) {
      const key = `${isFailure(test)} ${words.slice(start).join(' ')}`;
      const alike = byEnding.get(key) ?? [];
      alike.push(test);
      byEnding.set(key, alike);
    }
  }
  const taken = new Set<TestResult>();
  const isKnown = ({ name, outcome }: JunitCase): boolean => {
    const key = `${outcome === 'failure' || outcome === 'error'} ${lastWordsOf(name).join(' ')}`;
    const twin = byEnding.get(key)?.find((test) => !taken.has(test));
    if (twin) taken.add(twin);
    return twin !== undefined;
  };
  // Longest first, so that `adds` does not take the twin of `never adds`.
  const twins = new Set(cases.toSorted((a, b) => b.name.length - a.name.length).filter(isKnown));
  return cases.filter((test) => !twins.has(test));
}

/** It comes after every runner of tests, and adds only the tests that they did not report. */
export const namedReports: Runner = {
  name: 'JUnit XML',

  recognise: () => undefined,

  watch({ state, testReports }) {
    if (testReports.length === 0) return { report: () => undefined };
    const { writtenFiles } = state;
    const since = Date.now() - CLOCK_LAG_MS;
    const recent = (): string[] => filesWrittenSince(writtenFiles, testReports, since);
    const before = new Map(recent().map((file) => [file, modifiedAt(writtenFiles, file)]));
    return {
      async report(result, known) {
        const files = recent().filter((file) => before.get(file) !== modifiedAt(writtenFiles, file));
        const { cases, unread } = await readJunitFiles(writtenFiles, files);
        if (unread) return unreadReport(unread, result);
        return { tests: unknownCases(cases, known).map((test) => resultOf(test, state)) };
      },
    };
  },
};
