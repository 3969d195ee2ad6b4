// The repository that a scenario starts with: one bug, and one test that shows it.
import { stringify } from 'yaml';
import type { Files } from '../../src/demo/github/repository.js';
import { answer } from '../../src/demo/model/script.js';
import { editFile } from './turns.js';

export const SOURCE_PATH = 'src/pages.js';
export const TEST_PATH = 'test/pages.test.js';
export const BUGGY_SOURCE = 'exports.pageCount = (items, size) => Math.floor(items / size);\n';
export const FIXED_SOURCE = BUGGY_SOURCE.replace('floor', 'ceil');

/** Plain Node.js, which starts much sooner than `npm test`. */
export const CHECK = `node ${TEST_PATH}`;
export const CHECK_PASSES = 'pages: ok';
export const CHECK_FAILS = 'pages: wrong count';

/** A test that passes if `pageCount(items, size)` is `expected`. Its source does not hold the words that it prints. */
export function pageTest(items: number, size: number, expected: number): string {
  return `const ok = require('../src/pages.js').pageCount(${items}, ${size}) === ${expected};
console.log('pages:', ok ? 'ok' : 'wrong count');
process.exitCode = ok ? 0 : 1;
`;
}

export const PROJECT: Files = {
  'package.json': `${JSON.stringify({ name: 'pages', scripts: { test: CHECK } })}\n`,
  [SOURCE_PATH]: BUGGY_SOURCE,
  [TEST_PATH]: pageTest(21, 10, 3),
};

export const ISSUE = { title: 'The last page is missing', body: 'With 21 items and 10 to a page, I get 2 pages.' };
export const ISSUE_BRANCH = 'agent/issue-1';

export const TITLE = 'Count a partly filled page';
export const SUMMARY = 'The count was rounded down.';
export const FIX = editFile(SOURCE_PATH, 'floor', 'ceil');
/** A change that leaves the check failing. */
export const WRONG_FIX = editFile(SOURCE_PATH, 'floor', 'round');
export const FINISH = answer(`# ${TITLE}\n\n${SUMMARY}`);

export function settingsFile(settings: Record<string, unknown>): Files {
  return { '.github/agent.yml': stringify(settings) };
}

/** Shaped like a GitHub token, and no secret of any run. */
export const STRAY_TOKEN = `ghp_${'a1B2c3'.repeat(6)}`;
