import * as z from 'zod';

export const testResultSchema = z.object({
  /** The same for one test on every tree and in a run of only some tests, and unique within a run. */
  id: z.string(),
  /** For people. */
  name: z.string(),
  /** From the root of the repository, where the runner tells. */
  file: z.string().optional(),
  /**
   * `failed` is a test that ran and failed, if only by passing its own time limit. `not_loaded` is one, or a whole
   * file or package, that could not be imported or compiled. `unfinished` was cut off, crashed its process, or failed
   * outside any test.
   */
  status: z.enum(['passed', 'failed', 'skipped', 'not_loaded', 'unfinished']),
  message: z.string().optional(),
  /** It stands for a script of assertions without names, so only its message tells one failure from another. */
  isWholeFile: z.boolean().optional(),
  /** It stands for the rest of a file whose process exited with 0 before its tests were done. */
  endedEarly: z.boolean().optional(),
});
export type TestResult = z.infer<typeof testResultSchema>;

export const isFailure = ({ status }: TestResult): boolean => status !== 'passed' && status !== 'skipped';
