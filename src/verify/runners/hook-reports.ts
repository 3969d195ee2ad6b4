// Reads what the hooks inside the runners' processes wrote: a file for each process, with a record on each line.
import path from 'node:path';
import * as z from 'zod';
import type { CleanState } from '../../workspace/clean-state.js';
import { MAX_BYTES, readPlainFile } from '../plain-file.js';
import { isFailure, testResultSchema, type TestResult } from '../test-results.js';
import type { TestReport } from './runner.js';
import { findFiles } from './written-reports.js';

const testSchema = z.object({
  kind: z.literal('test'),
  /** Absolute. */
  file: z.string().optional(),
  /** Which of the runner's projects ran it, where one file can be in several. */
  project: z.string().optional(),
  /** Its suites and its own title. Empty for a whole file. */
  titles: z.array(z.string()),
  status: testResultSchema.shape.status,
  error: z.string().optional(),
  isWholeFile: z.boolean().optional(),
  endedEarly: z.boolean().optional(),
});
type TestRecord = z.infer<typeof testSchema>;

const recordSchema = z.discriminatedUnion('kind', [
  testSchema,
  z.object({ kind: z.literal('start'), pid: z.number(), parent: z.number(), cwd: z.string() }),
  /** The one test file that the process runs. */
  z.object({ kind: z.literal('file'), file: z.string() }),
  /** An error that nothing caught, in case the process has no chance to tell more. */
  z.object({ kind: z.literal('uncaught'), error: z.string() }),
  z.object({ kind: z.literal('end'), exitCode: z.number(), stoppedEarly: z.boolean().optional() }),
]);
type Records = z.infer<typeof recordSchema>[];

const LOAD_ERROR =
  /^\s*(\w*Error( \[\w+\])?: )?(Cannot find (module|package) |Could not locate module |Failed to (load url|resolve import) |Transform failed|The requested module |Named export |Jest encountered an unexpected token)|^\w+ \[(MODULE_NOT_FOUND|ERR_(MODULE_NOT_FOUND|REQUIRE_ESM|UNKNOWN_FILE_EXTENSION|UNSUPPORTED_DIR_IMPORT|PACKAGE_\w+|\w+_TYPESCRIPT_SYNTAX))\]|^TSError/;
const HOOK_TIME_OUT = /^(\w*Error: )?(thrown: "Exceeded timeout of .* for a hook|Hook timed out in)/;

/** A test that "failed" may only have lacked a module, or never have begun. */
export function statusOfFailure(error: string): TestResult['status'] {
  if (error.startsWith('AssertionError')) return 'failed';
  if (LOAD_ERROR.test(error)) return 'not_loaded';
  return HOOK_TIME_OUT.test(error) ? 'unfinished' : 'failed';
}

function parseRecords(text: string): Records {
  const records: Records = [];
  try {
    for (const line of text.split('\n')) if (line) records.push(recordSchema.parse(JSON.parse(line)));
    return records;
  } catch {
    // Without its end, the process counts as one that crashed.
    return records.filter(({ kind }) => kind !== 'end');
  }
}

function fromRoot(root: string, file: string | undefined): string | undefined {
  const relative = file && path.relative(root, file).replaceAll(path.sep, '/');
  return relative && !relative.startsWith('../') ? relative : undefined;
}

function resultOf(
  runner: string,
  root: string,
  { project, titles, status, error, isWholeFile, endedEarly, ...test }: TestRecord,
): TestResult {
  const file = fromRoot(root, test.file);
  const kind = statusOfFailure(error ?? '');
  return {
    id: [runner, project ?? '', file ?? '', ...titles].join('::'),
    name: titles.join(' > ') || (file ?? runner),
    ...(file && { file }),
    status: status === 'failed' || (status === 'unfinished' && kind === 'not_loaded') ? kind : status,
    ...(error && { message: error.replaceAll(root + path.sep, '') }),
    ...(isWholeFile && { isWholeFile }),
    ...(endedEarly && { endedEarly }),
  };
}

type RecordOf<Kind> = Extract<Records[number], { kind: Kind }>;

function recordOf<Kind extends Records[number]['kind']>(records: Records, kind: Kind): RecordOf<Kind> | undefined {
  return records.find((record): record is RecordOf<Kind> => record.kind === kind);
}

export function readReports(runner: string, state: CleanState): TestReport | undefined {
  const { root } = state.commands;
  const folder = path.dirname(state.scratch.outside);
  let room = MAX_BYTES;
  // From the folder above, so that the scratch folder is not followed either if it has become a link.
  const processes = findFiles(folder, [`${path.basename(state.scratch.outside)}/${runner}.*.jsonl`]).map((file) => {
    const text = readPlainFile(folder, file, room) ?? '';
    room -= text.length;
    return parseRecords(text);
  });
  const parents = new Set(processes.map((records) => recordOf(records, 'start')?.parent));

  const tests: TestResult[] = [];
  const unexplained: TestRecord[] = [];
  let stoppedEarly = false;
  for (const records of processes) {
    const [start, end, file] = [recordOf(records, 'start'), recordOf(records, 'end'), recordOf(records, 'file')?.file];
    const own = records.flatMap((record) => (record.kind === 'test' ? resultOf(runner, root, record) : []));
    for (const test of own) tests.push(test);
    // It only started the runner again, with other options for Node.
    if (own.length === 0 && !file && start && parents.has(start.pid)) continue;
    stoppedEarly ||= end ? Boolean(end.stoppedEarly) : !file || own.length > 0;
    if (end && (end.exitCode === 0 || (own.some(isFailure) && !(end.stoppedEarly && file)))) continue;
    const error = end
      ? `It ended with exit code ${end.exitCode}.`
      : (recordOf(records, 'uncaught')?.error ?? 'It crashed, or was ended.');
    if (file) tests.push(resultOf(runner, root, { kind: 'test', file, titles: [], status: 'unfinished', error }));
    else
      unexplained.push({
        kind: 'test',
        titles: [`${runner} in ${fromRoot(root, start?.cwd) ?? 'the root'}`],
        status: 'unfinished',
        error,
      });
  }
  // Where no test failed, the exit code and the output tell it better.
  if (tests.some(isFailure)) tests.push(...unexplained.map((record) => resultOf(runner, root, record)));
  // Processes finish in any order, and tests of the same id are told apart by theirs.
  tests.sort((a, b) => (a.file ?? '').localeCompare(b.file ?? '', 'en'));
  return tests.length > 0 ? { tests, stoppedEarly } : undefined;
}
