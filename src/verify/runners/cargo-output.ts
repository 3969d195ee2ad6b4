// Reads what `cargo test` prints: Cargo's line for each binary, and then that binary's own lines.
import type { TestResult } from '../test-results.js';

export interface CargoTest {
  name: string;
  status: TestResult['status'];
  output: string;
}

export interface Binary {
  /** The executable's file name, with its hash, or the crate's name for documentation tests. */
  name: string;
  isDoc: boolean;
  /** The crate's root file, from its package. Cargo omits it with --verbose. */
  source?: string;
  tests: CargoTest[];
  /** Cargo's words for a failure that no test explains. */
  crash?: string;
}

interface CompileError {
  /** Such as: `parser` (lib test) */
  target: string;
  /** From the root of Cargo's workspace. */
  file?: string;
  message: string;
}

const MAX_TESTS = 200_000;
const MAX_OUTPUT = 2000;
const HEADING = /^ +(?:Running (?:(?:unittests )?(\S.*?\.rs) \(|`)\S*?([\w-]+-[0-9a-f]{16})\b|Doc-tests ([\w-]+)$)/;
const SUMMARY = /test result: \w+\. (\d+) passed; (\d+) failed; (\d+) ignored; (\d+) measured/;
const WORDS: Record<string, TestResult['status']> = { ok: 'passed', FAILED: 'failed', ignored: 'skipped' };

/** From `running N tests` to `test result:`. Tests can print in between, so the summary's counts have the last word. */
class Block {
  readonly #tests = new Map<string, CargoTest>();
  #listed: string[] | undefined;
  #current: CargoTest | undefined;

  constructor(readonly size: number) {}

  read(line: string): void {
    if (line === 'failures:' || line === 'successes:') {
      [this.#listed, this.#current] = [[], undefined];
    } else if (!this.#listed) {
      const [, name, word = ''] =
        /test (\S.*?)(?: - should panic| - compile(?: fail)?)? \.\.\. ?(\w*)/.exec(line) ?? [];
      if (name && this.#tests.size < MAX_TESTS)
        this.#tests.set(name, { name, status: WORDS[word] ?? 'unfinished', output: '' });
    } else if (/^---- .* stdout ----$/.test(line) || line === 'stack backtrace:') {
      this.#current = this.#tests.get(line.slice('---- '.length, -' stdout ----'.length));
    } else if (this.#current) {
      if (line.startsWith("Couldn't compile the test")) this.#current.status = 'not_loaded';
      if (this.#current.output.length < MAX_OUTPUT) this.#current.output += `${line}\n`;
    } else if (line.startsWith('    ') && this.#listed.length < MAX_TESTS) {
      this.#listed.push(line.trim());
    }
  }

  /** What was seen of a binary that gave no summary. */
  get tests(): CargoTest[] {
    return [...this.#tests.values()];
  }

  settle(passed: number, failed: number): CargoTest[] {
    const failures = (failed > 0 ? (this.#listed ?? []).slice(-failed) : []).map((name): CargoTest => {
      const seen = this.#tests.get(name);
      this.#tests.delete(name);
      return { name, status: seen?.status === 'not_loaded' ? 'not_loaded' : 'failed', output: seen?.output ?? '' };
    });
    const skipped = this.tests.filter(({ status }) => status === 'skipped');
    const others = this.tests.filter(({ status }) => status !== 'skipped');
    const passes = others.length === passed ? others : others.filter(({ status }) => status === 'passed');
    return [...passes.map((test): CargoTest => ({ ...test, status: 'passed' })), ...failures, ...skipped];
  }
}

export class CargoOutput {
  readonly binaries: Binary[] = [];
  readonly compileErrors: CompileError[] = [];
  /** More than one where a test runs other tests and lets their output through. */
  #blocks: Block[] = [];
  #hasJustFailed = false;
  #previous = '';
  #error = '';
  #isInError = false;
  #count = 0;
  #hasCrashed = false;
  #stoppedAtFailure = false;

  get stoppedEarly(): boolean {
    return this.#hasCrashed || this.#stoppedAtFailure || this.compileErrors.length > 0;
  }

  /** False if some binary's results are missing, as when the output was filtered or cut short. */
  get isWhole(): boolean {
    return this.#blocks.length === 0 && this.#count <= MAX_TESTS;
  }

  read(fullLine: string): void {
    const line = fullLine.slice(0, MAX_OUTPUT);
    const size = /^running (\d+) tests?$/.exec(line)?.[1];
    const summary = SUMMARY.exec(line);
    if (this.#count > MAX_TESTS) return;
    if (size && this.binaries.length > 0) this.#open(Number(size));
    else if (summary) this.#close(summary.slice(1).map(Number));
    else if (/error: (doc)?test failed, to rerun pass/.test(line)) this.#onFailure(line);
    else if (this.#blocks.length === 1) this.#blocks[0]?.read(line);
    else if (this.#blocks.length === 0) this.#readCargo(line);
    if (line) this.#previous = line;
  }

  #open(size: number): void {
    this.#blocks.push(new Block(size));
    this.#count++;
  }

  #close(counts: number[]): void {
    const [passed = 0, failed = 0] = counts;
    const total = counts.reduce((sum, count) => sum + count);
    const index = this.#blocks.findLastIndex(({ size }) => size === total);
    const [block] = this.#blocks.splice(index);
    if (!block || this.#blocks.length > 0) return;
    this.#add(block.settle(passed, failed));
    this.#hasJustFailed ||= failed > 0;
    this.#hasCrashed ||= total < block.size;
  }

  #add(tests: CargoTest[]): void {
    const binary = this.binaries.at(-1);
    if (binary) binary.tests = binary.tests.concat(tests);
    this.#count += tests.length;
  }

  #onFailure(line: string): void {
    const binary = this.binaries.at(-1);
    const isNested = this.#blocks.length > 0 && this.#previous.includes('test result: FAILED');
    if (!binary || isNested) return;
    this.#stoppedAtFailure = true;
    const [unfinished] = this.#blocks.splice(0);
    // With one thread, Cargo's message lands on the line that names the running test.
    unfinished?.read(line.replace(/error: (doc)?test failed.*/, ''));
    if (unfinished) this.#add(unfinished.tests);
    if (unfinished || !this.#hasJustFailed) binary.crash = 'The test program failed without naming a test.';
    this.#hasCrashed ||= Boolean(unfinished);
  }

  #readCargo(line: string): void {
    const [heading, source, executable, crate] = HEADING.exec(line) ?? [];
    const target = /^error: could not compile (`[^`]+`(?: \([^)]+\))?)/.exec(line)?.[1];
    const binary = this.binaries.at(-1);
    if (heading && !/--crate-name|build-script-/.test(line)) {
      this.binaries.push({ name: executable ?? crate ?? '', isDoc: Boolean(crate), source, tests: [] });
      this.#hasJustFailed = false;
      this.#count++;
    } else if (target) {
      this.compileErrors.push({ target, file: /--> (.+?):\d/.exec(this.#error)?.[1], message: this.#error.trim() });
      [this.#error, this.#isInError] = ['', false];
      this.#count++;
    } else if (/^error: \d+ targets? failed/.test(line)) {
      // Only --no-fail-fast ends with this list.
      this.#stoppedAtFailure = false;
    } else if (binary?.crash && line.includes("process didn't exit successfully")) {
      binary.crash = `The test program failed: ${/\(([^()]*)\)$/.exec(line)?.[1] ?? 'no reason was given'}`;
    } else {
      if (/^(error|warning)\b/.test(line)) this.#isInError = line.startsWith('error');
      if (this.#isInError && this.#error.length < MAX_OUTPUT) this.#error += `${line}\n`;
    }
  }
}
