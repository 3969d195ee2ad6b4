// Reads what `deno test` prints. An option for a report could not be added: `deno task` starts Deno without PATH.
import path from 'node:path';
import type { TestResult } from '../test-results.js';
import { printedResults, unlessNested, type PrintedTest } from './printed-results.js';
import { combined, type Runner } from './runner.js';
import { selectedFiles } from './selected-files.js';
import { optionName, splitArguments, type OptionTable } from './split-arguments.js';

const NAME = 'deno';
const MAX_TESTS = 200_000;
const MAX_MESSAGE = 2_000;
const OPTIONS: OptionTable = {
  withValue: /^(-[cL]|--(config|import-map|filter|reporter|junit-path|seed|location|cert|log-level|ext|preload))$/,
  withoutValue:
    /^(-[ARWNESPqr]+|--((allow|deny|no|unstable)-[\w-]+|unstable|parallel|doc|coverage|clean|check|quiet|fail-fast|shuffle|trace-leaks|frozen|cached-only|reload|env-file|permit-no-files|hide-stacktraces))$/,
};
const FILE = /^running \d+ tests? from (.+)$/;
const UNCAUGHT = /^Uncaught error from (.+) FAILED$/;
/** With --parallel, each line has the file and all titles. */
const PARALLEL = /^(\.\.?\/.+?) => (.+)$/;
const RESULT = /^(.+) \.\.\. (ok|FAILED|ignored|cancelled)( \(due to \d+ failed steps?\))?(?: \(\d[\dms]*\))?$/;
const ERROR_OF = /^(.+) => (\S.*):\d+:\d+$|^(.+) \(uncaught error\)$/;
const NOT_LOADED = /^error: \w+: (Module not found|The requested module|Relative import path|Import ")/;
const STATUSES: Record<string, TestResult['status']> = { ok: 'passed', FAILED: 'failed', ignored: 'skipped' };

/** An example in the documentation is run as a file of its own, which is named after its lines. */
const realFile = (file: string): string => file.replace(/[$#]\d+-\d+\.\w+$/, '');

/** One start of Deno: the results, then the errors, then the totals. */
class DenoRun {
  readonly tests: PrintedTest[] = [];
  hasEnded = false;
  #section: 'results' | 'output' | 'errors' | 'list' = 'results';
  #file = '';
  /** The test and the steps that are running. */
  #titles: string[] = [];
  #explained: PrintedTest | undefined;

  read(line: string): void {
    if (this.#section === 'output') {
      if (/----- (\S+ )?output end -----$/.test(line)) this.#section = 'results';
    } else if (/^------- (\S+ )?output -------$/.test(line)) this.#section = 'output';
    else if (/^(ok|FAILED) \| \d+ passed/.test(line)) this.hasEnded = true;
    else if (line.trim() === 'ERRORS') this.#section = 'errors';
    else if (line.trim() === 'FAILURES') this.#section = 'list';
    else if (this.#section === 'errors') this.#readError(line);
    else if (this.#section === 'results' && this.tests.length < MAX_TESTS) this.#readResult(line);
  }

  #readResult(line: string): void {
    this.#file = realFile(FILE.exec(line)?.[1] ?? this.#file);
    const crashed = UNCAUGHT.exec(line)?.[1];
    if (crashed) return void this.tests.push({ file: realFile(crashed), titles: [], status: 'not_loaded' });

    const [, ownFile, rest = line] = (this.#file === '' && PARALLEL.exec(line)) || [];
    const [, title = /^(.+) \.\.\.$/.exec(rest)?.[1], word, failedSteps] = RESULT.exec(rest) ?? [];
    if (title === undefined) return;
    const depth = title.search(/\S/) / 2;
    this.#titles = ownFile ? title.split(' ... ') : [...this.#titles.slice(0, depth), title.trim()];
    // Its steps tell what failed, and whether that is old.
    if (!word || failedSteps) return;
    const file = realFile(ownFile ?? this.#file);
    this.tests.push({ file, titles: this.#titles, status: STATUSES[word] ?? 'unfinished' });
  }

  #readError(line: string): void {
    const [heading, name = '', place, crashed] = ERROR_OF.exec(line) ?? [];
    const test = this.#explained;
    if (heading) {
      const named = this.tests.filter(
        ({ titles, status, message }) => !/passed|skipped/.test(status) && !message && titles.join(' ... ') === name,
      );
      // The place of a step that a library declares, as `it` does, is in that library.
      this.#explained = named.find(({ file }) => file === realFile(place ?? crashed ?? '')) ?? named[0];
      const hasBegun = this.tests.some(({ file, titles }) => file === crashed && titles.length > 0);
      if (this.#explained && hasBegun) this.#explained.status = 'unfinished';
    } else if (test && !/^\s+at /.test(line) && (test.message ?? '').length < MAX_MESSAGE) {
      if (!test.message && NOT_LOADED.test(line)) test.status = 'not_loaded';
      test.message = `${test.message ?? ''}${line.replace(/^error: /, '')}\n`;
    }
  }
}

export const deno: Runner = {
  name: 'deno test',

  recognise: ([program = '', verb]) => (path.posix.basename(program) === 'deno' && verb === 'test' ? 2 : undefined),

  watch(options) {
    const runs: DenoRun[] = [];
    const begins = (line: string): boolean =>
      FILE.test(line) || UNCAUGHT.test(line) || (PARALLEL.test(line) && RESULT.test(line));
    return {
      onLine(fullLine) {
        const line = fullLine.slice(0, MAX_MESSAGE);
        if (runs.at(-1)?.hasEnded !== false && begins(line)) runs.push(new DenoRun());
        if (runs.at(-1)?.hasEnded === false) runs.at(-1)?.read(line);
      },
      report({ exitCode, output }) {
        // `deno task` prints the command that it runs.
        const failsFast = runs.length > 0 && /\bdeno test\b.* --fail-fast/.test(`${options.script}\n${output}`);
        const report = combined(
          runs.map(({ tests, hasEnded }) => ({
            tests: printedResults(NAME, tests, options),
            stoppedEarly: exitCode !== 0 && (failsFast || !hasEnded),
          })),
        );
        return unlessNested(report, exitCode, options);
      },
    };
  },

  focus(invocation, selection) {
    const files = selectedFiles(NAME, invocation, selection);
    const options = splitArguments(invocation.args, OPTIONS)?.options;
    if (!options || files.length === 0) return undefined;
    const kept = options.filter((option) => !/^--(coverage.*|clean)$/.test(optionName(option)));
    // Each file has a worker of its own.
    return [...kept.flat(), ...files];
  },

  keepGoing: ({ args }) => args.filter((arg) => !/^--fail-fast(=|$)/.test(arg)),
};
