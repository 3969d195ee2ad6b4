// Reads what `go test -v` or `go test -json` prints.
import * as z from 'zod';
import type { TestResult } from '../test-results.js';

interface GoTest {
  name: string;
  status: TestResult['status'];
  output: string;
}

export interface GoPackage {
  path: string;
  outcome: 'passed' | 'failed' | 'not_built';
  tests: GoTest[];
  /** What no test printed. */
  output: string;
  /** The binary got to its last line, without a panic, a time-out or an exit. */
  isComplete: boolean;
  /** The test whose panic ended the binary. */
  panickedIn?: string;
}

const MAX_OUTPUT = 2000;
const STATUSES: Record<string, TestResult['status']> = { PASS: 'passed', FAIL: 'failed', SKIP: 'skipped' };
const eventSchema = z.object({
  Action: z.string(),
  Package: z.string().optional(),
  Test: z.string().optional(),
  Output: z.string().default(''),
});

/** Without -json, one package's lines come together, and its name comes last. */
class PackageReader {
  #tests = new Map<string, GoTest>();
  #rest = { output: '' };
  #current: { output: string } = this.#rest;
  #isComplete = false;
  #panickedIn: string | undefined;

  /** Returns the package that this line ends, if it ends one. */
  read(line: string, isOwn: (path: string) => boolean): GoPackage | undefined {
    const [, verdict, path = '', notBuilt] =
      /^(ok {2}|FAIL)\t(\S+)(?:( \[(?:build|setup) failed\])|\t|$)/.exec(line) ?? [];
    if (verdict && isOwn(path)) {
      const outcome = notBuilt ? 'not_built' : verdict === 'FAIL' ? 'failed' : 'passed';
      return {
        path,
        outcome,
        tests: [...this.#tests.values()],
        output: this.#rest.output,
        isComplete: this.#isComplete,
        panickedIn: this.#isComplete ? undefined : this.#panickedIn,
      };
    }
    // Go reports the test as failed, and then lets the panic go on.
    if (/^panic: (?!test timed out)/.test(line))
      this.#panickedIn = [...this.#tests.values()].find(
        (test) => test === this.#current && test.status === 'failed',
      )?.name;
    // Not anchored, since a test's own output may lack its last line end. What t.Log prints is indented.
    const [, event, started = ''] = /^(?:\S.*)?=== (RUN|CONT|NAME|PAUSE) +(\S*)$/.exec(line) ?? [];
    const [, indent = '', word = '', ended = ''] =
      /^(?:\S.*|( *))--- (PASS|FAIL|SKIP): (\S+) \(-?[\d.]+s\)$/.exec(line) ?? [];
    const test = this.#tests.get(started || ended);
    if (event === 'RUN') this.#start(started, test);
    else if (event) this.#current = test ?? this.#rest;
    else if (test && indent.length < 4 * ended.split('/').length) {
      // With -count, one failure among the runs is a failure.
      if (test.status === 'unfinished') test.status = STATUSES[word] ?? test.status;
      this.#current = test.status === 'failed' ? test : this.#rest;
    } else if (line === 'PASS' || line === 'FAIL') [this.#isComplete, this.#current] = [true, this.#rest];
    else if (this.#current.output.length < MAX_OUTPUT) this.#current.output += `${line.trim()}\n`;
    return undefined;
  }

  #start(name: string, earlier: GoTest | undefined): void {
    const test: GoTest = earlier?.status === 'failed' ? earlier : { name, status: 'unfinished', output: '' };
    this.#tests.set(name, test);
    [this.#isComplete, this.#current] = [false, test];
  }
}

function eventOf(line: string): z.infer<typeof eventSchema> | undefined {
  try {
    return line.startsWith('{"') ? eventSchema.parse(JSON.parse(line)) : undefined;
  } catch {
    return undefined;
  }
}

/**
 * The text that -v alone would print, by package. With -json the packages are interleaved, a long line comes in
 * pieces, and the `=== NAME` lines, which say whose output follows, are replaced by a field of each event.
 */
function plainStreams(text: string): Map<string, string> {
  const streams = new Map<string, string>();
  const lastTests = new Map<string, string | undefined>();
  const append = (key: string, more: string): void => void streams.set(key, (streams.get(key) ?? '') + more);
  for (const line of text.split(/\r?\n/)) {
    const event = eventOf(line);
    if (!event) append('', `${line}\n`);
    else if (event.Output) {
      const key = event.Package ?? 'build';
      if (event.Test && event.Test !== lastTests.get(key)) append(key, `=== NAME  ${event.Test}\n`);
      lastTests.set(key, event.Test);
      append(key, event.Output);
    }
  }
  return streams;
}

/** `isOwn` tells the project's packages from those of a fixture on which a test runs `go test`. */
export function parseGoOutput(text: string, isOwn: (path: string) => boolean, errors?: BuildErrors): GoPackage[] {
  const streams = plainStreams(text);
  for (const line of streams.get('build')?.split('\n') ?? []) errors?.read(line);
  const packages: GoPackage[] = [];
  for (const stream of streams.values()) {
    let reader = new PackageReader();
    for (const line of stream.split('\n')) {
      const ended = reader.read(line.slice(-MAX_OUTPUT), isOwn);
      if (!ended) continue;
      packages.push(ended);
      reader = new PackageReader();
    }
  }
  return packages;
}

/** Gathers the compiler's and vet's messages, which go to standard error under a line `# package`. */
export class BuildErrors {
  readonly #byPackage = new Map<string, string>();
  #current: string | undefined;

  read(line: string): void {
    const heading = /^# \[?([^\s\]]+?)(?:_test)?(?:[\s\]]|$)/.exec(line)?.[1];
    if (heading && this.#byPackage.size < 1000) this.#current = heading;
    else if (this.#current && /^(vet: )?\S+\.go:\d+|^package /.test(line))
      this.#byPackage.set(this.#current, `${this.of(this.#current) ?? ''}${line}\n`.slice(0, MAX_OUTPUT));
  }

  of(path: string): string | undefined {
    return this.#byPackage.get(path);
  }
}
