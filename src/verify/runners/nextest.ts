// Reads the line that `cargo nextest run` prints for each test. Its JUnit report needs a profile in the project.
import path from 'node:path';
import { shellScript } from '../../sandbox/shell-script.js';
import { foldersUpFrom } from '../../shell/folders.js';
import { readPlainFile } from '../plain-file.js';
import { isFailure, type TestResult } from '../test-results.js';
import { CargoOutput } from './cargo-output.js';
import { fileOf, notCompiled, sourcesByExecutable } from './cargo-sources.js';
import shimBody from './injected/cargo.sh';
import type { Runner } from './runner.js';
import { installShim, logsOf } from './shim.js';

const PREFIX = 'nextest: ';
const MAX_TESTS = 200_000;
const MAX_MESSAGE = 2_000;
const MAX_NAMES = 300;
/** Captures the outcome, the binary's id and the test's name. */
const RESULT = /^ *(?:TRY \d+ )?([A-Z][A-Z\d +-]*?) \[ *(?:[\d.]+s)? *\] (?:\([ \d/─-]+\) )?(\S+) +(\S.*)$/;
const STATUSES: [outcome: RegExp, status: TestResult['status']][] = [
  [/^(PASS|LEAK|SLOW|TIMEOUT-PASS|TMPASS|SLOW ?\+ ?(LEAK|TMPASS))$/, 'passed'],
  [/^SKIP$/, 'skipped'],
  [/^(FAIL|FAIL \+ LEAK|FL\+LK|LEAK-FAIL|LKFAIL|TIMEOUT|TMT)$/, 'failed'],
];
/** What the test harness and nextest print around a failure's own words. */
const NOT_MESSAGE = /^(running 1 test|test .* \.\.\. |test result: |failures:|note: |$)|───$|^--- STD/;

interface Seen {
  binary: string;
  name: string;
  status: TestResult['status'];
  output: string;
}

/** One start of nextest. With retries, a test's last attempt is the one that counts. */
class NextestRun {
  readonly tests = new Map<string, Seen>();
  summary: string | undefined;
  #current: Seen | undefined;

  /** A cancelled run counts its tests as `1/4`. */
  get isWhole(): boolean {
    const failures = [...(this.summary ?? '').matchAll(/(\d+) (?:failed|timed out|exec failed)/g)];
    const seen = [...this.tests.values()].filter(({ status }) => !/passed|skipped/.test(status));
    return /^\d+ test/.test(this.summary ?? '') && seen.length >= failures.reduce((sum, [, n]) => sum + Number(n), 0);
  }

  read(line: string): void {
    this.summary = /^ +Summary \[.*?\] (.*)/.exec(line)?.[1];
    const [, outcome = '', binary = '', name] = RESULT.exec(line) ?? [];
    if (name && this.tests.size < MAX_TESTS && !/^(START|RETRY|DELAY|SETUP)/.test(outcome)) {
      const status = STATUSES.find(([words]) => words.test(outcome))?.[1] ?? 'unfinished';
      this.#current = { binary, name, status, output: '' };
      this.tests.set(`${binary} ${name}`, this.#current);
    } else if (/^\s*(stack backtrace:|Cancell?ing )/.test(line) || this.summary) this.#current = undefined;
    else if (this.#current && this.#current.output.length < MAX_MESSAGE) {
      const text = line.trim().replace(/' \(\d+\) panicked/, "' panicked");
      if (!NOT_MESSAGE.test(text) && text !== this.#current.name) this.#current.output += `${text}\n`;
    }
  }
}

function packageOf(treeFiles: string, file: string): string | undefined {
  const manifest = foldersUpFrom(path.posix.dirname(file))
    .map((folder) => readPlainFile(treeFiles, path.join(folder, 'Cargo.toml')))
    .find((text) => text !== undefined);
  return /^\[package\][^]*?^name\s*=\s*["']([\w-]+)/m.exec(manifest ?? '')?.[1];
}

/** A binary's id is `package` for a library, `package::name` for an integration test, or `package::bin/name`. */
function sourcesOf(binary: string, sources: Map<string, string[]>, treeFiles: string): string[] {
  const [owner, target] = binary.split('::');
  const stem = target?.replace(/^\w+\//, '').replaceAll('-', '_');
  const isIt = ([executable, [crate = '']]: [string, string[]]): boolean =>
    (stem ? executable.startsWith(`${stem}-`) && !crate.endsWith('src/lib.rs') : crate.endsWith('lib.rs')) &&
    packageOf(treeFiles, crate) === owner;
  // A library is built with and without its tests, and only the first has all modules.
  return [...sources].filter(isIt).flatMap(([, files]) => files);
}

export const nextest: Runner = {
  name: 'cargo nextest',

  recognise(words) {
    const index = words.findIndex((word, at) => at > 0 && !/^[+-]/.test(word));
    const isNextest = path.posix.basename(words[0] ?? '') === 'cargo' && words[index] === 'nextest';
    return isNextest && /^r(un)?$/.test(words[index + 1] ?? '') ? index + 2 : undefined;
  },

  watch(options) {
    const { treeFiles, commands } = options.state;
    const shim = installShim(options, ['cargo'], shellScript(shimBody, { subcommands: 'nextest' }));
    const build = new CargoOutput();
    const runs: NextestRun[] = [];
    return {
      env: shim.env,
      onLine(line) {
        const run = runs.at(-1);
        if (run && !run.summary) run.read(line.slice(0, MAX_MESSAGE));
        else if (/^ +Starting \d+ tests? across \d+ binar/.test(line)) runs.push(new NextestRun());
        else build.read(line);
      },
      report({ exitCode }) {
        const logs = logsOf(shim);
        // Otherwise the lines are those of a nextest that another runner's test started.
        if (logs.length + options.invocations.length === 0) return undefined;
        const sources = sourcesByExecutable(logs, commands.root);
        const seen = runs.flatMap((run) => [...run.tests].sort(([a], [b]) => a.localeCompare(b, 'en')));
        const binaries = new Set(seen.map(([, { binary }]) => binary));
        const files = new Map([...binaries].map((binary) => [binary, sourcesOf(binary, sources, treeFiles)]));
        const ran = seen.map(([id, { binary, name, status, output }]): TestResult => {
          const test = { id: PREFIX + id, name, file: fileOf(name, files.get(binary) ?? []), status };
          return isFailure(test) ? { ...test, message: output.trim() || undefined } : test;
        });
        const unbuilt = runs.length === 0 ? notCompiled(build, logs, commands.root) : [];
        const stoppedEarly = exitCode !== 0 && (unbuilt.length > 0 || runs.some((run) => !run.isWhole));
        return { tests: [...ran, ...unbuilt], stoppedEarly };
      },
    };
  },

  focus({ args }, selection) {
    const tests = selection.tests.filter(({ id }) => id.startsWith(PREFIX));
    const filters = tests.map(({ id }) => /^([\w:/-]+) ([\w:#]+)$/.exec(id.slice(PREFIX.length)));
    // A second expression would add to the first, and not narrow it.
    if (args.some((arg) => /^(-E|--(filterset|filter-expr|partition))/.test(arg))) return undefined;
    if (tests.length === 0 || tests.length > MAX_NAMES || filters.includes(null)) return undefined;
    const expression = filters.map((found) => `(binary_id(=${found?.[1]}) & test(=${found?.[2]}))`).join(' | ');
    // Each test has a process of its own.
    return ['-E', expression, ...withoutFailFast(args)];
  },

  keepGoing: ({ args }) => withoutFailFast(args),
};

function withoutFailFast(args: string[]): string[] {
  const isLimit = (arg: string, index: number): boolean =>
    /^--((no-)?fail-fast|n?ff|max-fail(=.*)?)$/.test(arg) || args[index - 1] === '--max-fail';
  return ['--no-fail-fast', ...args.filter((arg, index) => !isLimit(arg, index))];
}
