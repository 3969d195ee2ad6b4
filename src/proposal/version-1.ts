// Version 1 of the proposal differs from today's in its evidence alone: exit codes, with no names of tests.
import * as z from 'zod';
import { NO_EVIDENCE, type CheckRun, type Evidence } from '../verify/evidence.js';
import { problemOf } from '../verify/run/problems.js';

const runsSchema = z
  .array(
    z
      .object({
        command: z.string(),
        exitCode: z.int().nullable(),
        timedOut: z.boolean(),
        output: z.string(),
        ms: z.number().nonnegative(),
      })
      .transform((run): CheckRun => ({ ...run, problem: problemOf(run) })),
  )
  .max(100);

/** `before` is the untouched base if a check failed, and otherwise the base with `testFiles` applied. */
export const version1Evidence = z
  .object({ after: runsSchema, before: runsSchema, testFiles: z.array(z.string()) })
  .transform(({ after, before, testFiles }): Evidence => {
    const hasFailed = after.some(({ exitCode }) => exitCode !== 0);
    return {
      checks: after.map((head, index) =>
        hasFailed
          ? { head, base: before[index], withoutFix: [] }
          : { head, withoutFix: before.slice(index, index + 1) },
      ),
      change: { ...NO_EVIDENCE.change, testFiles },
    };
  });
