// Runs some of a job's checks again, with no more of the job than they need.
import type { CheckJob, Step } from '../../project/project.js';
import type { CheckRun } from '../evidence.js';
import type { TestResult } from '../test-results.js';
import { isLint } from '../verdict/runs.js';
import { withIdsOf } from '../verdict/same-ids.js';
import { focusedCommand } from './check-commands.js';
import type { Check } from './job-checks.js';
import type { OfflineJobs, RunStep } from './offline-jobs.js';

/** Runs a check, or `text` in its place. Nothing if its `if` does not hold. */
export type RunCheck = (check: Check, purpose: string, text?: string) => Promise<CheckRun | undefined>;

export class Reruns {
  constructor(
    private readonly runs: OfflineJobs,
    /** Of every job, as they ran with the change. */
    private readonly checks: readonly Check[],
    /** The change's files. */
    private readonly changed: readonly string[],
  ) {}

  focus({ script }: Check, tests: TestResult[]): string | undefined {
    const place = { root: this.runs.options.root, directory: script.directory };
    return script.directory.startsWith('/') ? undefined : focusedCommand(script.text, place, { tests });
  }

  /** The job's steps, with each check that was split in its parts. */
  #stepsOf(job: CheckJob): Step[] {
    return job.steps.flatMap((whole) => {
      const parts = this.checks.filter(({ step }) => step.partOf === whole).map(({ step }) => step);
      return parts.length > 0 ? parts : whole;
    });
  }

  /** A later step may need what it builds or sets. Tests and linters are taken to leave nothing of that kind. */
  #prepares(step: Step): boolean {
    const check = this.checks.find((each) => each.step === step);
    return check ? !check.head.tests && !isLint(check) : !isLint(step.about) && step.about.role !== 'test';
  }

  /** The steps that prepare for a check, and are checks themselves. */
  before({ job, step }: Check): Check[] {
    const steps = this.#stepsOf(job);
    const earlier = steps.slice(0, steps.indexOf(step)).filter((each) => this.#prepares(each));
    return this.checks.filter((check) => earlier.includes(check.step));
  }

  /** In one clean state. `use` runs checks in their order, and whatever prepares for each is run before it. */
  inJob<Result>(job: CheckJob, tree: string, use: (run: RunCheck) => Promise<Result>): Promise<Result> {
    return this.runs.inJob(job, tree, {}, (run) => use(this.withPreparation(job, run)));
  }

  withPreparation(job: CheckJob, run: RunStep): RunCheck {
    const steps = this.#stepsOf(job);
    let next = 0;
    return async ({ step, head }, purpose, text) => {
      for (const index = steps.indexOf(step); next <= index; next++) {
        const earlier = steps[next] as Step;
        if (next < index && this.#prepares(earlier)) await run(earlier, purpose);
      }
      const result = await run(step, purpose, text);
      return typeof result === 'string' ? undefined : withIdsOf(head, result.run, this.changed);
    };
  }

  once(check: Check, tree: string, purpose: string, text?: string): Promise<CheckRun | undefined> {
    return this.inJob(check.job, tree, (run) => run(check, purpose, text));
  }
}
