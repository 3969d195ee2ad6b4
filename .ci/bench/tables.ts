import { execFileSync } from 'node:child_process';
import os from 'node:os';
import path from 'node:path';
import { table } from '../../src/text/markdown.js';
import { runClaudeCode, versionOf, type Installed } from './claude-code.js';
import { COMPILED, timeJudging } from './compiled.js';
import { DIST, JOB, runPatchbay, type Setting } from './patchbay.js';
import { timeResets } from './reset.js';
import { median, type Sample } from './probe.js';

const FILE_STEPS = { search: 0, read: 1, edit: 3 };
const COMMANDS = 100;
const SLOW_SUITE_MS = 20_000;

const ms = (value: number): string => `${value.toFixed(value < 100 ? 1 : 0)} ms`;
const mib = (value: number): string => `${value.toFixed(value < 20 ? 1 : 0)} MiB`;
const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;
const mibOnDisk = (folder: string): number => parseInt(execFileSync('du', ['-sb', folder]).toString()) / 2 ** 20;
const print = (head: string[], rows: string[][]): void => console.log(`\n${table(head, rows)}`);

/** A fast run of a job that was not done would be no measurement. */
function checked(sample: Sample): Sample {
  const missing = ['deadline.js', 'not a duration', 'parts are dropped', 'parts add up'].find(
    (text) => !sample.conversation.toLowerCase().includes(text),
  );
  if (missing) throw new Error(`No tool result holds "${missing}".`);
  return sample;
}

async function job(rounds: number, other: Installed | null): Promise<void> {
  const [ours, theirs]: [Sample[], Sample[]] = [[], []];
  for (let round = 0; round < rounds; round++) {
    ours.push(checked(await runPatchbay()));
    if (other) theirs.push(checked(await runClaudeCode(other)));
  }
  const row = (name: string, format: (value: number) => string, mine: number, others: number): string[] =>
    other ? [name, format(others), format(mine), `${(others / mine).toFixed(1)}×`] : [name, format(mine)];
  const measured = (name: string, format: (value: number) => string, of: (sample: Sample) => number): string[] =>
    row(name, format, median(ours.map(of)), median(theirs.map(of)));
  const start = (samples: Sample[]): number => median(samples.map(({ firstRequestMs }) => firstRequestMs));
  const steps = Object.values(FILE_STEPS);
  print(other ? ['', `Claude Code ${versionOf(other)}`, 'Patchbay', 'Ratio'] : ['', 'Patchbay'], [
    row(
      'Install plus start, to the first model request',
      ms,
      start(ours),
      median(other?.installMs ?? []) + start(theirs),
    ),
    measured('Start alone', ms, ({ firstRequestMs }) => firstRequestMs),
    measured('A search, read or edit step (mean)', ms, ({ stepMs }) =>
      mean(steps.map((index) => stepMs[index] ?? NaN)),
    ),
    ...Object.entries(FILE_STEPS).map(([name, index]) =>
      measured(`… ${name}`, ms, ({ stepMs }) => stepMs[index] ?? NaN),
    ),
    measured('A test step', ms, ({ stepMs }) => stepMs[4] ?? NaN),
    measured(
      'First request',
      (bytes) => `${(bytes / 1000).toFixed(1)} kB`,
      ({ firstRequestBytes }) => firstRequestBytes,
    ),
    measured('Peak memory', mib, ({ peakMiB }) => peakMiB),
    row('On disk', mib, mibOnDisk(DIST), other ? mibOnDisk(path.join(other.prefix, 'node_modules')) : NaN),
  ]);
}

async function skip(rounds: number): Promise<void> {
  const [runs, bare]: [number[], number[]] = [[], []];
  for (let round = 0; round < rounds; round++) {
    runs.push((await runPatchbay({ calls: [], comment: 'Thanks!', result: 'skipped' })).totalMs);
    const started = performance.now();
    for (let step = 0; step < 2; step++) execFileSync(process.execPath, ['-e', '0']);
    bare.push(performance.now() - started);
  }
  print(
    ['An event that is not for us, main and post step', 'Starting Node.js twice'],
    [[ms(median(runs)), ms(median(bare))]],
  );
}

async function sandbox(): Promise<void> {
  const calls = Array.from({ length: COMMANDS }, () => ({ name: 'bash', input: { command: 'true' } }));
  const step = async (setting: string): Promise<number> =>
    median((await runPatchbay({ calls, inputs: { sandbox: setting, max_turns: '200' }, result: 'answered' })).stepMs);
  const [inside, outside] = [await step('required'), await step('none')];
  print(['A command, sandboxed', 'Unsandboxed', 'The sandbox adds'], [[ms(inside), ms(outside), ms(inside - outside)]]);
}

async function reset(rounds: number): Promise<void> {
  const { own, other } = await timeResets(rounds);
  print(['A clean state with 1 GB of node_modules', 'For another tree'], [[ms(median(own)), ms(median(other))]]);
}

/** From the model's answer to the end of the job, so publishing counts against the checks too. */
async function checks(): Promise<void> {
  const suite = (name: string, body: string): string =>
    `import assert from 'node:assert';\nimport test from 'node:test';\nimport { parseDuration } from '../src/duration.js';\n` +
    `test('${name}', () => ${body});\n`;
  const slow = suite('is slow', `new Promise((resolve) => setTimeout(resolve, ${SLOW_SUITE_MS}))`);
  const content = suite('adds parts', "assert.equal(parseDuration('1h30m'), 5_400_000)");
  const untilTrialEnds = { name: 'bash', input: { command: `sleep ${SLOW_SUITE_MS / 1000 + 3}` } };
  const { firstRequestMs, stepMs, totalMs } = await runPatchbay({
    files: { 'test/slow.test.js': slow, 'test/parts.js': '' },
    calls: [{ name: 'write_file', input: { path: 'test/new.test.js', content } }, ...JOB.slice(3, 4), untilTrialEnds],
    inputs: { verify: 'node --test', allowed_commands: 'sleep *' },
    verification: 'fail_then_pass',
  });
  const checksMs = stepMs.reduce((left, step) => left - step, totalMs - firstRequestMs);
  print(
    ['The slow test', 'Checks, proof and publishing', 'Ratio'],
    [[ms(SLOW_SUITE_MS), ms(checksMs), `${(checksMs / SLOW_SUITE_MS).toFixed(2)}×`]],
  );
}

async function compiled(): Promise<void> {
  const rows = [];
  for (const [name, project] of Object.entries(COMPILED)) {
    const { coldMs, warmMs, judgingMs } = await timeJudging(project);
    rows.push([name, ms(coldMs), ms(warmMs), ms(judgingMs), `${(judgingMs / warmMs).toFixed(2)}×`]);
  }
  print(['', 'The trial', 'One warm run', 'Judging and publishing', 'Ratio'], rows);
}

async function growth(): Promise<void> {
  const withFiles = (count: number): Setting => ({
    files: Object.fromEntries(
      Array.from({ length: count }, (_, i) => [
        `lib/part${i % 250}/file${i}.js`,
        `export const value${i} = ${i};\n`.repeat(20),
      ]),
    ),
  });
  const withTurns = (count: number): Setting => ({
    calls: [...Array.from({ length: count - 2 }, () => JOB[1]), JOB[3]].flatMap((call) => call ?? []),
    inputs: { max_turns: '1000' },
  });
  const withOutput = (megabytes: number): Setting => ({
    calls: [{ name: 'bash', input: { command: `yes a line of output | head -c ${megabytes}000000` } }, ...JOB],
    inputs: { allowed_commands: 'yes *' },
  });
  const cases: [string, () => Setting, (steps: number[]) => string][] = [
    ...[5000, 50_000].map((n): (typeof cases)[0] => [
      `${n} files`,
      () => withFiles(n),
      ([search = NaN]) => `search: ${ms(search)}`,
    ]),
    ...[50, 500].map((n): (typeof cases)[0] => [
      `${n} turns`,
      () => withTurns(n),
      (steps) => `mean: ${ms(mean(steps))}`,
    ]),
    ...[100, 1000].map((n): (typeof cases)[0] => [
      `${n} MB of output`,
      () => withOutput(n),
      ([flood = NaN]) => `command: ${ms(flood)}`,
    ]),
  ];
  const rows = [];
  for (const [name, setting, step] of cases) {
    const { firstRequestMs, stepMs, totalMs, peakMiB } = await runPatchbay(setting());
    rows.push([name, ms(firstRequestMs), step(stepMs), `${(totalMs / 1000).toFixed(1)} s`, mib(peakMiB)]);
  }
  print(['', 'To the first request', 'Step', 'Whole run', 'Peak memory'], rows);
}

export async function measure(rounds: number, only: string | undefined, other: Installed | null): Promise<void> {
  console.log('The model is scripted and answers at once: these figures are of the harness alone.');
  console.log(
    `${os.availableParallelism()} cores of ${os.cpus()[0]?.model}, Node.js ${process.version}, load ${os.loadavg()[0]?.toFixed(1)}.`,
  );
  const parts = {
    job: () => job(rounds, other),
    skip: () => skip(rounds),
    sandbox,
    reset: () => reset(rounds),
    checks,
    compiled,
    growth,
  };
  for (const [name, part] of Object.entries(parts)) if (!only || only === name) await part();
}
