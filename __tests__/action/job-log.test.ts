import { expect, jest, test } from '@jest/globals';
import { jobLog } from '../../src/action/job-log.js';

test('problem matchers are removed once, before the first entry and no sooner', () => {
  let written = '';
  const write = jest.spyOn(process.stdout, 'write').mockImplementation((text) => Boolean((written += String(text))));
  const log = jobLog();
  const beforeAnyEntry = written;
  const error = "src/a.ts(1,7): error TS2322: Type 'string' is not assignable to type 'number'.";
  for (const text of [error, 'Done.']) log({ type: 'detail', text });
  write.mockRestore();

  const [before, after] = written.split(error);
  expect(beforeAnyEntry).toBe('');
  for (const owner of ['tsc', 'eslint-stylish', 'eslint-compact', 'go', 'python'])
    expect(before).toContain(`::remove-matcher owner=${owner}::`);
  expect(after).not.toContain('remove-matcher');
});
