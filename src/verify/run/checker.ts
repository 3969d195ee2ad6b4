// Decides which runs the verdict needs, and makes them.
import type { Check } from '../../project/project.js';
import type { CheckRuns, Plan } from './check-runs.js';
import type { ChangeFacts, CheckEvidence, CheckRun, Evidence } from '../evidence.js';
import type { TestResult } from '../test-results.js';
import { trimmed } from '../verdict/trim.js';
import {
  hasPassed,
  isLint,
  namedFailures,
  isOldFailure,
  proofCandidates,
  verdictOf,
  type Verdict,
} from '../verdict/verdict.js';

export interface Examination {
  tree: string;
  /** The untouched base. */
  base: string;
  /** The base with only the change's tests applied. No proof is tried without it. */
  withoutFix?: string;
  change: ChangeFacts;
  /** In a repair: the files that were failing, and the task's `unless`. */
  repair?: { start: string; unless?: string };
}

/** Runs `wanted` in place of those checks, after any earlier check that may build for them. */
function planFor(checks: CheckEvidence[], wanted: Plan): Plan {
  const last = wanted.findLastIndex(Boolean);
  const mayBuild = (check: CheckEvidence): boolean => !check.head.tests && !isLint(check);
  return checks.map(
    (check, index) => wanted[index] ?? (index < last && mayBuild(check) ? check.head.command : undefined),
  );
}

export class Checker {
  /** For each check that is run so that it goes on, the commands that took its place. */
  readonly #expansions = new Map<string, string>();
  #checks: readonly (Pick<Check, 'command' | 'role'> & { partOf?: string })[];
  /** The base is the same in every round of feedback. */
  #onBase: { tree: string; runs: (CheckRun | undefined)[] } | undefined;

  constructor(
    private readonly configured: readonly Pick<Check, 'command' | 'role'>[],
    private readonly runs: CheckRuns,
  ) {
    this.#checks = configured;
  }

  get #commands(): string[] {
    return this.#checks.map(({ command }) => command);
  }

  /** Each check once, and no more. */
  async runOnce(tree: string): Promise<CheckRun[]> {
    this.#dropOutdatedExpansions();
    return (await this.runs.all(tree, this.#commands, 'Check')).flatMap((run) => run ?? []);
  }

  async examine(examination: Examination): Promise<Evidence> {
    const { tree, base, withoutFix, change, repair } = examination;
    const checks = (await this.runOnce(tree)).map((head, index): CheckEvidence => ({
      role: this.#checks[index]?.role,
      partOf: this.#checks[index]?.partOf,
      head,
      withoutFix: [],
    }));
    const evidence: Evidence = { checks, change, repair: repair && {} };
    const verdict = (): Verdict => verdictOf({ evidence, withheld: [] });

    for (const check of checks) check.retry = await this.#retry(examination, checks, check);
    if (verdict().newFailures.length > 0) {
      await this.#runOnBase(base, checks);
      if (this.#keepGoingPast(verdict())) return this.examine(examination);
    }
    const { newFailures, obstacles } = verdict();
    if (withoutFix && withoutFix !== tree && newFailures.length + obstacles.length === 0)
      await this.#prove(checks, examination, withoutFix);

    if (repair && verdict().fixesNothing) {
      const atStart = await this.runs.all(repair.start, this.#commands, 'Check before the repair');
      for (const [index, check] of checks.entries()) check.start = atStart[index];
      const [unless] = repair.unless ? await this.runs.all(tree, [repair.unless], 'Unless') : [];
      evidence.repair = { unlessPasses: unless && hasPassed(unless) };
    }
    return trimmed(evidence);
  }

  /** Only the checks that fail, so that a red linter does not cost a second run of the tests. */
  async #runOnBase(tree: string, checks: CheckEvidence[]): Promise<void> {
    if (this.#onBase?.tree !== tree) this.#onBase = { tree, runs: [] };
    const known = this.#onBase.runs;
    const wanted = checks.map(({ head }, index) => (known[index] || hasPassed(head) ? undefined : head.command));
    const runs = await this.runs.all(tree, planFor(checks, wanted), 'Check before the change');
    for (const [index, check] of checks.entries()) check.base = known[index] ??= runs[index];
  }

  /** A failure may be chance. Not in the same state, where what the first run left could make the second pass. */
  async #retry(
    { tree, base, change }: Examination,
    checks: CheckEvidence[],
    check: CheckEvidence,
  ): Promise<CheckRun | undefined> {
    const { head } = check;
    if (hasPassed(head) || isLint(check) || head.timedOut || head.problem) return undefined;
    const index = checks.indexOf(check);
    const failures = namedFailures(head);
    const isOld = isOldFailure(this.#onBase?.tree === base ? this.#onBase.runs[index] : undefined, change);
    if (failures.length > 0 && failures.every(isOld)) return undefined;
    const run = async (command: string): Promise<CheckRun | undefined> => {
      const plan = planFor(
        checks,
        checks.map((other) => (other === check ? command : undefined)),
      );
      return (await this.runs.all(tree, plan, 'Check once more'))[index];
    };

    const focus = failures.length > 0 && this.runs.focus(head.command, { tests: failures });
    if (!focus) return run(head.command);
    const alone = await run(focus.command);
    const statuses = new Map(alone?.tests?.map(({ id, status }) => [id, status]));
    if (failures.every(({ id, status }) => statuses.get(id) === status)) return alone;
    // A test that passes alone may still fail every time after the others, as it then would in CI.
    const isChance = alone && hasPassed(alone) && failures.every(({ id }) => statuses.get(id) === 'passed');
    return isChance && focus.isIsolated && !head.stoppedEarly ? alone : run(head.command);
  }

  /** An old failure that stops a check could hide a new one. From here on, such a check is run so that it goes on. */
  #keepGoingPast({ obstacles, excused }: Verdict): boolean {
    const stopped = obstacles.flatMap((obstacle) =>
      obstacle.kind === 'stopped_early' ? obstacle.check.head.command : [],
    );
    stopped.push(...excused.map(({ check }) => check.head.command));
    const before = this.#commands.join('\0');
    this.#checks = this.#checks.flatMap((check) => {
      const parts = stopped.includes(check.command) && this.runs.keepGoing(check.command);
      if (parts) this.#expansions.set(check.command, parts.join('\0'));
      return parts ? parts.map((command) => ({ partOf: check.command, ...check, command })) : check;
    });
    if (this.#commands.join('\0') === before) return false;
    this.#onBase = undefined;
    return true;
  }

  /** The commands were copied out of package scripts, which the model may have edited since. */
  #dropOutdatedExpansions(): void {
    if ([...this.#expansions].every(([check, parts]) => this.runs.keepGoing(check)?.join('\0') === parts)) return;
    this.#expansions.clear();
    [this.#checks, this.#onBase] = [this.configured, undefined];
  }

  /** Only the change's tests where the runners allow, and otherwise the whole checks. */
  #proofPlan(checks: CheckEvidence[], { testFiles, writesTests }: ChangeFacts): Plan {
    const ownTests = ({ head }: CheckEvidence): TestResult[] =>
      head.tests?.filter(({ file }) => file && testFiles.includes(file)) ?? [];
    const focused = checks.map((check) =>
      writesTests && check.head.tests
        ? this.runs.focus(check.head.command, { tests: ownTests(check) })?.command
        : undefined,
    );
    const isElsewhere = (check: CheckEvidence): boolean =>
      focused.some(Boolean) && ownTests(check).length === 0 && Boolean(check.head.tests?.every(({ file }) => file));
    return checks.map(
      (check, index) => focused[index] ?? (isLint(check) || isElsewhere(check) ? undefined : check.head.command),
    );
  }

  async #prove(checks: CheckEvidence[], { tree, base, change }: Examination, withoutFix: string): Promise<void> {
    const hasCandidates = (check: CheckEvidence): boolean => proofCandidates(check, change).length > 0;
    if (withoutFix === base && checks.every((check) => check.base ?? isLint(check))) {
      for (const check of checks) check.withoutFix = check.base && !isLint(check) ? [check.base] : [];
      if (!checks.some(hasCandidates)) return;
    }

    const plan = this.#proofPlan(checks, change);
    for (const check of checks) check.withoutFix = [];
    await this.runs.inCleanState(withoutFix, async (run) => {
      for (const [index, check] of checks.entries()) {
        const command = plan[index];
        if (!command) continue;
        const first = await run(command, 'Check without the fix');
        if (check.role === 'build' && !hasPassed(first)) first.problem = 'not_loaded';
        check.withoutFix.push(first);
        // Later checks would test what an earlier build left.
        if (first.problem) break;
        if (!hasCandidates(check)) continue;
        const tests = proofCandidates(check, change).flatMap(({ test }) => test ?? []);
        const alone = command === check.head.command && tests.length > 0 && this.runs.focus(command, { tests });
        check.withoutFix.push(await run(alone ? alone.command : command, 'Check without the fix, once more'));
      }
    });
    await this.#runControls(tree, checks, plan.slice(0, checks.findLastIndex(hasCandidates) + 1));
  }

  /** A test can fail for being run apart from the rest. It proves the fix only if, run just so, it passes with it. */
  async #runControls(tree: string, checks: CheckEvidence[], plan: Plan): Promise<void> {
    const isWhole = plan.every((command, index) =>
      command === undefined ? isLint(checks[index] ?? {}) : command === checks[index]?.head.command,
    );
    if (isWhole) return;
    const controls = await this.runs.all(tree, plan, 'The same, with the fix');
    for (const [index, check] of checks.entries()) check.control = controls[index];
  }
}
