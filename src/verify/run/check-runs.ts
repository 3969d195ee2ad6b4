import { commandEvent } from '../../journal/events.js';
import type { Journal } from '../../journal/journal.js';
import type { WithCleanState } from '../../workspace/clean-state.js';
import { focusedCommand, keepGoingCommands, type FocusedCommand } from './check-commands.js';
import type { CheckDirectory } from './check-steps.js';
import type { CheckRun } from '../evidence.js';
import { runCheck } from './run-check.js';
import type { Selection } from '../runners/runner.js';

/** For each check, the command to run for it, or nothing to leave it out. */
export type Plan = readonly (string | undefined)[];

/** `purpose` is for the log. */
type RunCheck = (command: string, purpose: string) => Promise<CheckRun>;

/** Runs checks on a tree, from a clean state, and logs each run. */
export class CheckRuns {
  constructor(
    private readonly withCleanState: WithCleanState,
    private readonly journal: Journal,
    private readonly place: CheckDirectory,
    /** Globs, from the root, of JUnit XML files that the checks write. */
    private readonly testReports: readonly string[],
  ) {}

  inCleanState<Result>(tree: string, use: (run: RunCheck) => Promise<Result>): Promise<Result> {
    const { journal, testReports } = this;
    const redact = (text: string): string => journal.redactor.redact(text);
    return this.withCleanState(tree, (state) =>
      use(async (command, purpose) => {
        const run = await runCheck(state, command, { testReports, redact });
        journal.emit(commandEvent(purpose, run));
        return run;
      }),
    );
  }

  async all(tree: string, plan: Plan, purpose: string): Promise<(CheckRun | undefined)[]> {
    if (!plan.some(Boolean)) return [];
    return this.inCleanState(tree, async (run) => {
      const runs: (CheckRun | undefined)[] = [];
      for (const command of plan) runs.push(command ? await run(command, purpose) : undefined);
      return runs;
    });
  }

  focus(check: string, selection: Selection): FocusedCommand | undefined {
    return focusedCommand(check, this.place, selection);
  }

  keepGoing(check: string): string[] | undefined {
    return keepGoingCommands(check, this.place);
  }
}
