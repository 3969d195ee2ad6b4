import * as z from 'zod';

const checkResultSchema = z.object({
  command: z.string(),
  exitCode: z.int().nullable(),
  timedOut: z.boolean(),
  output: z.string(),
  ms: z.number().nonnegative(),
});
export type CheckResult = z.infer<typeof checkResultSchema>;

/** What the harness saw when it ran the checks. */
export const evidenceSchema = z.object({
  /** With the whole change. Empty if no check ran. */
  after: z.array(checkResultSchema).max(100),
  /** On the starting commit, with `testFiles` of the change applied. Empty if that run was not made. */
  before: z.array(checkResultSchema).max(100),
  testFiles: z.array(z.string()),
});
export type Evidence = z.infer<typeof evidenceSchema>;

export type Verification = 'fail_then_pass' | 'passed' | 'failed' | 'none';

export const NO_EVIDENCE: Evidence = { after: [], before: [], testFiles: [] };

export const hasFailed = (result: CheckResult): boolean => result.exitCode !== 0;

/** Going by what a check prints when the project's dependencies are not there. */
export function lacksDependencies(result: CheckResult): boolean {
  return (
    hasFailed(result) &&
    /: (command )?not found|Cannot find (module|package) '[^./]|No module named/.test(result.output)
  );
}

export function verificationOf({ before, after }: Evidence): Verification {
  if (after.length === 0) return 'none';
  if (after.some(hasFailed)) return 'failed';
  return before.some(hasFailed) ? 'fail_then_pass' : 'passed';
}
