// Reads what `bun test` prints. Its JUnit report has no messages, and leaves out a file that did not load.
import path from 'node:path';
import type { TestResult } from '../test-results.js';
import { statusOfFailure } from './hook-reports.js';
import { printedResults, unlessNested, type PrintedTest } from './printed-results.js';
import { combined, type Runner } from './runner.js';
import { selectedFiles } from './selected-files.js';
import { optionName, splitArguments, type OptionTable } from './split-arguments.js';

const NAME = 'bun';
const MAX_TESTS = 200_000;
const MAX_MESSAGE = 2_000;
const OPTIONS: OptionTable = {
  withValue:
    /^(-[tr]|--(timeout|rerun-each|retry|preload|seed|test-name-pattern|reporter(-outfile)?|coverage-(reporter|dir)|max-concurrency|env-file|conditions))$/,
  withoutValue: /^--(coverage|todo|only|concurrent|randomize|bail|smol|pass-with-no-tests)$/,
};
/** On GitHub's runners, each file is a group of the log. */
const FILE = /^(?:::group::)?(\S.*\.[cm]?[jt]sx?):$/;
/** The signs stand for the words where colours are forced. */
const RESULT = /^(\((?:pass|fail|skip|todo)\)|[✓✗»✎]) (.*?)(?: \(attempt \d+\))?(?: \[[\d.]+m?s\])?$/;
const STATUSES: Record<string, TestResult['status']> = {
  '(pass)': 'passed',
  '✓': 'passed',
  '(fail)': 'failed',
  '✗': 'failed',
};
/** The source around an error, the mark under it, and the stack. */
const NOT_MESSAGE = /^ *\d+ \| |^\s*\^$|^\s+at |^::|^-+$/;

/** One start of Bun. An error is printed before the line of the test that it failed. */
class BunRun {
  readonly tests: PrintedTest[] = [];
  hasEnded = false;
  #failures = 0;
  #file = '';
  #printed = '';
  /** How many of the two rules around an error outside any test are still to come. */
  #rules = 0;
  #isRepeating = false;

  /** Not after a crash, a bail, or output in which failures went unseen. */
  get isWhole(): boolean {
    return this.hasEnded && this.#failures > 0 === this.tests.some(({ status }) => !/passed|skipped/.test(status));
  }

  read(line: string): void {
    if (/^Ran \d+ tests? across /.test(line)) this.hasEnded = true;
    this.#failures += Number(/^ *(\d+) (fail|errors?)$/.exec(line)?.[1] ?? 0);
    this.#isRepeating ||= /^\d+ tests? (skipped|todo|failed):$/.test(line);
    if (this.#isRepeating || this.tests.length >= MAX_TESTS) return;

    const [, mark, name = ''] = RESULT.exec(line) ?? [];
    const file = FILE.exec(line)?.[1];
    const last = this.tests.at(-1);
    if (file && !file.includes(': ')) [this.#file, this.#printed] = [file, ''];
    else if (mark) this.#addTest(name, STATUSES[mark] ?? 'skipped');
    else if (line === '# Unhandled error between tests') [this.#rules, this.#printed] = [2, ''];
    else if (this.#rules > 0 && /^-{20,}$/.test(line)) this.#passRule();
    else if (last && /^ {2}\^ (this test|a \S+ hook)/.test(line)) {
      last.message = line.slice('  ^ '.length);
      if (line.includes(' hook ')) last.status = 'unfinished';
    } else if (line.startsWith('error: ')) this.#printed = `${line.slice('error: '.length)}\n`;
    else if (!NOT_MESSAGE.test(line) && this.#printed.length < MAX_MESSAGE) this.#printed += `${line}\n`;
  }

  #addTest(name: string, status: TestResult['status']): void {
    const message = status === 'failed' ? this.#printed : undefined;
    // That is what a failed beforeAll or afterAll is called.
    const failure = name.endsWith('(unnamed)') ? 'unfinished' : statusOfFailure(this.#printed.trim());
    this.#add({ titles: [name], status: status === 'failed' ? failure : status, message });
  }

  #passRule(): void {
    if (--this.#rules > 0) return;
    const hasBegun = this.tests.at(-1)?.file === this.#file;
    this.#add({ titles: [], status: hasBegun ? 'unfinished' : 'not_loaded', message: this.#printed });
  }

  #add(test: Omit<PrintedTest, 'file'>): void {
    this.tests.push({ ...test, file: this.#file });
    this.#printed = '';
  }
}

export const bun: Runner = {
  name: 'bun test',

  recognise: ([program = '', verb]) => (path.posix.basename(program) === 'bun' && verb === 'test' ? 2 : undefined),

  watch(options) {
    const runs: BunRun[] = [];
    let starts = 0;
    let hasBailed = false;
    return {
      onLine(line) {
        const run = runs.at(-1);
        hasBailed ||= line.startsWith('Bailed out after ');
        if (/^bun test v\d/.test(line)) starts++;
        // The banner is on the other stream, so it may come after the first file's name.
        if ((!run || run.hasEnded) && FILE.test(line)) runs.push(new BunRun());
        if (runs.at(-1)?.hasEnded === false) runs.at(-1)?.read(line.slice(0, MAX_MESSAGE));
      },
      report({ exitCode }) {
        const report = combined(
          runs.slice(0, starts).map((run) => ({
            tests: printedResults(NAME, run.tests, options),
            stoppedEarly: exitCode !== 0 && (hasBailed || !run.isWhole),
          })),
        );
        return unlessNested(report, exitCode, options);
      },
    };
  },

  focus(invocation, selection) {
    // Without the dot, a path is only a part of the names to look for.
    const files = selectedFiles(NAME, invocation, selection).map((file) => `./${path.posix.normalize(file)}`);
    const options = splitArguments(invocation.args, OPTIONS)?.options;
    if (!options || files.length === 0) return undefined;
    const kept = options.filter((option) => !optionName(option).startsWith('--coverage'));
    return [...files, ...kept.flat()];
  },

  keepGoing: ({ args }) =>
    args.filter((arg, index) => !/^--bail(=|$)/.test(arg) && !(args[index - 1] === '--bail' && /^\d+$/.test(arg))),
};
