// The Test Anything Protocol, as tap, tape, `ava --tap`, `prove -v` and bats print it.
import path from 'node:path';
import { isFailure, type TestResult } from '../test-results.js';
import { wordsThatStart } from './node-arguments.js';
import { statusOfFailure } from './hook-reports.js';
import type { Runner, TestReport } from './runner.js';

const MAX_POINTS = 500_000;
const MAX_DETAILS = 2000;
const POINT = /^((?: {4})*)(not )?ok(?: (\d+))?(?: -)?(?: (.*))?$/;
const DIRECTIVE = /(?:^|\s)# *(skip|todo|time=|timeout)\S*(?: .*)?$/i;
const SOURCE_FILE = /^[\w./@-]+\.([cm]?[jt]sx?|t)$/;
const UNFINISHED =
  /^(timeout!|test exited without ending|test unfinished|Uncaught exception|Unhandled rejection|.* exited (with|due to) |.*(before|after)(Each)?(\.always)? hook|(setup|teardown)_(file|suite) failed)/;

interface Point {
  title: string;
  status: 'passed' | 'failed' | 'skipped';
  /** The comment above it, which for tape is the name of its test. */
  heading?: string;
  details: string;
  children: Point[];
}

/** What one program printed. */
interface Stream {
  /** Those that have no parent yet, by depth. */
  points: Point[][];
  planned?: number;
  hasVersion?: boolean;
  hasBailed?: boolean;
  /** It ends with totals, as tape's does. */
  hasTotals?: boolean;
  /** Node's own runner is heard more exactly elsewhere. */
  isNodeTest?: boolean;
  /** prove says that the file's process failed. */
  isDubious?: boolean;
  heading?: string;
  file?: string;
}

const topOf = (stream: Stream): Point[] => stream.points[0] ?? [];

function resultOf(titles: string[], file: string | undefined, points: Point[]): TestResult {
  const failure = points.find(({ status }) => status === 'failed');
  const test = {
    id: ['tap', file ?? '', ...titles].join('::'),
    name: titles.join(' > ') || (file ?? ''),
    ...(file && { file }),
  };
  if (!failure) return { ...test, status: points.every(({ status }) => status === 'skipped') ? 'skipped' : 'passed' };
  const message = `${failure.title}\n${failure.details}`.trim();
  const errors = [
    failure.title,
    ...(/^\s*(?:message|error): (?:[|>]-?\s+)?['"]?(.*)/m.exec(failure.details)?.slice(1) ?? []),
  ];
  const isUnfinished = UNFINISHED.test(failure.title);
  const status =
    errors.map(statusOfFailure).find((each) => each !== 'failed') ?? (isUnfinished ? 'unfinished' : 'failed');
  return { ...test, status, message };
}

/** A subtest that holds only assertions is one test. */
function resultsOf(point: Point, above: string[], file: string | undefined): TestResult[] {
  const { title, children } = point;
  const titles = [...above, title];
  if (children.every((child) => child.children.length === 0))
    return [
      resultOf(
        titles,
        file,
        [...children, point].filter(({ status }) => status !== 'failed' || point.status === 'failed'),
      ),
    ];
  return childResults(point, titles, file);
}

function childResults(point: Point, titles: string[], file: string | undefined): TestResult[] {
  const tests = point.children.flatMap((child) => resultsOf(child, titles, file));
  if (point.status === 'skipped') return tests.map((test) => ({ ...test, status: 'skipped' }));
  const isUnexplained = point.status === 'failed' && !tests.some(isFailure);
  if (isUnexplained)
    tests.push({ ...resultOf(titles, file, [point]), status: tests.length > 0 ? 'unfinished' : 'not_loaded' });
  return tests;
}

function testsOf(stream: Stream, directory: string): TestResult[] {
  const fromRoot = (file: string): string => path.posix.join(directory, file);
  const file = stream.file && fromRoot(stream.file);
  const tests: TestResult[] = [];
  const headed = new Map<string, Point[]>();
  for (const point of topOf(stream)) {
    const isFile =
      SOURCE_FILE.test(point.title) && (point.children.length > 0 || /^\s*exitCode: /m.test(point.details));
    if (isFile) tests.push(...childResults(point, [], fromRoot(point.title)));
    else if (!stream.hasTotals || !point.heading) tests.push(...resultsOf(point, [], file));
    else if (headed.has(point.heading)) headed.get(point.heading)?.push(point);
    else headed.set(point.heading, [point]);
  }
  return [...tests, ...[...headed].map(([heading, points]) => resultOf([heading], file, points))];
}

export class TapReader {
  readonly #streams: Stream[] = [{ points: [] }];
  #count = 0;
  /** The failure that the lines which follow are about. */
  #failure: Point | undefined;
  #isInBlock = false;

  #next(more: Partial<Stream> = {}): Stream {
    const stream = { points: [], ...more };
    this.#streams.push(stream);
    [this.#failure, this.#isInBlock] = [undefined, false];
    return stream;
  }

  add(line: string): void {
    const stream = this.#streams.at(-1);
    if (!stream || this.#count + this.#streams.length > MAX_POINTS) return;
    // A block of YAML can quote lines that look like results.
    this.#isInBlock = /^ +---$/.test(line) || (this.#isInBlock && /^( |$)/.test(line) && !/^ +\.\.\.$/.test(line));
    const point = this.#isInBlock ? undefined : POINT.exec(line);
    const planned = /^1\.\.(\d+)( |$)/.exec(line)?.[1];
    const file = /^(\S+\.t) \.{2,} ?$/.exec(line)?.[1];

    if (point) return this.#addPoint(stream, point);
    if (file) this.#next({ file });
    else if (/^TAP version \d+$/.test(line))
      (stream.file && topOf(stream).length === 0 ? stream : this.#next()).hasVersion = true;
    else if (/^(Dubious, test returned|No subtests run)/.test(line)) stream.isDubious = true;
    else if (planned) (stream.planned === undefined ? stream : this.#next()).planned = Number(planned);
    else if (line.startsWith('Bail out!')) stream.hasBailed = true;
    else if (/^# (tests|pass|fail) +\d+$/.test(line)) stream.hasTotals = true;
    else if (/^(# duration_ms | +duration_ms: )[\d.]+$/.test(line)) stream.isNodeTest = true;
    else if (/^# (?!Subtest)/.test(line)) stream.heading = line.slice(2);
    const failure = this.#failure;
    if (failure && /^[ #]/.test(line) && !/^ +(---|\.\.\.)$/.test(line) && failure.details.length < MAX_DETAILS)
      failure.details += `${line}\n`;
  }

  #addPoint(current: Stream, [, indent = '', not, number, text = '']: RegExpExecArray): void {
    const depth = indent.length / 4;
    const isAfterEnd = current.planned !== undefined && topOf(current).length >= current.planned;
    // Such as the `ok` with which prove sums up a file.
    if (depth > 20 || (isAfterEnd && !number)) return;
    const stream = depth === 0 && number === '1' && topOf(current).length > 0 ? this.#next() : current;
    const directive = DIRECTIVE.exec(text);
    const point: Point = {
      title: text.slice(0, directive?.index).trim().slice(0, 1000) || `test ${number ?? ''}`.trim(),
      status: /skip|todo/i.test(directive?.[1] ?? '') ? 'skipped' : not ? 'failed' : 'passed',
      heading: stream.heading,
      details: /timeout/i.test(directive?.[1] ?? '') ? '# failed due to timeout\n' : '',
      children: stream.points.splice(depth + 1)[0] ?? [],
    };
    (stream.points[depth] ??= []).push(point);
    this.#failure = point.status === 'failed' ? point : undefined;
    this.#count++;
  }

  /** Lines that merely start with "ok" are no TAP, so a stream needs a plan or a version. */
  report(directory: string): TestReport | undefined {
    if (this.#count + this.#streams.length > MAX_POINTS) return undefined;
    const streams = this.#streams.filter(
      (stream) => !stream.isNodeTest && (stream.hasVersion ?? stream.planned !== undefined) && topOf(stream).length > 0,
    );
    const isCutShort = (stream: Stream): boolean =>
      stream.hasBailed ?? (stream.planned ?? Infinity) > topOf(stream).length;
    // Without its totals, a stream of tape's would name its tests in another way than when it is whole.
    const tests = streams.flatMap((stream) =>
      testsOf(
        { ...stream, hasTotals: stream.hasTotals ?? (stream.hasVersion && stream.planned === undefined) },
        directory,
      ),
    );
    for (const stream of this.#streams) {
      if (!stream.file || !stream.isDubious || topOf(stream).some(({ status }) => status === 'failed')) continue;
      const file = path.posix.join(directory, stream.file);
      tests.push({
        id: `tap::${file}`,
        name: file,
        file,
        status: topOf(stream).length > 0 ? 'unfinished' : 'not_loaded',
      });
    }
    const stoppedEarly = streams.some(isCutShort);
    if (stoppedEarly) tests.push({ id: 'tap::plan', name: 'the remaining tests', status: 'unfinished' });
    return tests.length > 0 ? { tests, stoppedEarly } : undefined;
  }
}

export const tap: Runner = {
  name: 'tap',
  recognise: (words) => wordsThatStart(words, /^(tap|tape|ava|bats|prove)$/),
  watch({ state: { commands }, invocations }) {
    const reader = new TapReader();
    const directory = invocations[0]?.directory ?? path.relative(commands.root, commands.cwd);
    return {
      onLine: (line) => reader.add(line),
      report({ exitCode }, earlier) {
        // Other runners can print TAP too, and so can their tests.
        if (earlier.length > 0 && invocations.length === 0) return undefined;
        const report = reader.report(directory);
        // What a passing check printed of a broken stream was not its own result.
        return exitCode === 0 && report?.stoppedEarly ? undefined : report;
      },
    };
  },
};
