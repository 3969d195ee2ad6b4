import { expect, test } from '@jest/globals';
import { runCheckIn } from '../support/run-check.js';
import { scratchFolders } from '../support/scratch.js';

const folder = scratchFolders();
const root = folder({ 'a.tap': '1..3\nok 1 same\nnot ok 2 same\nnot ok 3 uses hunter2\n# got hunter2\n' });

test('numbers tests of the same name, counts them, and redacts them', async () => {
  const run = await runCheckIn(root, 'cat a.tap', { redact: (text) => text.replaceAll('hunter2', '***') });
  expect(run.tests?.map(({ id }) => id)).toEqual(['tap::::same', 'tap::::same (occurrence 2)', 'tap::::uses ***']);
  expect(run.counts).toEqual({ passed: 1, failed: 2, skipped: 0 });
  expect(JSON.stringify(run)).not.toContain('hunter2');
});

test.each([
  ['sh -c "cat a.tap; exit 1"', undefined],
  ['sh -c "cat a.tap; exit 1" && echo later', true],
  ['(cat a.tap; exit 1) && echo $LATER', true],
])('`%s` stopped early: %s', async (command, stoppedEarly) => {
  expect((await runCheckIn(root, command)).stoppedEarly).toBe(stoppedEarly);
});

test('finds a problem in the part of the output that is not kept', async () => {
  const filler = `head -c 300000 /dev/zero | tr '\\0' x; echo`;
  const run = await runCheckIn(root, `${filler}; echo 'ImportError: b'; ${filler}; exit 1`);
  expect(run.problem).toBe('not_loaded');
  expect(run.output.length).toBeLessThanOrEqual(12_000);
});

test('runs a check again as it is if it chokes on what was added', async () => {
  const run = await runCheckIn(root, `if env | grep preload; then exit 1; fi`);
  expect(run).toMatchObject({ exitCode: 0, output: '' });
});

test('a report that has become a pipe or a link is not read', async () => {
  const scratch = `cd "$(dirname "$(env | sed -n 's/^NODE_OPTIONS=.*"\\(.*\\)"/\\1/p')")"`;
  const record = folder({ record: '{"kind":"test","titles":["x"],"status":"passed"}\n' });
  const run = await runCheckIn(root, `${scratch}; mkfifo jest.1.jsonl; ln -s ${record}/record jest.2.jsonl; ls`);
  expect(run.output).toContain('preload.cjs');
  expect(run.tests).toBeUndefined();
});

test('a missed coverage threshold does not hide behind a failing test', async () => {
  const missed = `echo 'ERROR: Coverage for lines (91.3%) does not meet global threshold (100%)'`;
  expect((await runCheckIn(root, `cat a.tap; ${missed}`)).tests?.at(-1)).toMatchObject({
    name: 'coverage threshold for lines',
    status: 'unfinished',
  });
});
