// Looks for a test that fails with only the change's tests applied, within about one more run of the checks.
import type { ChangeFacts, CheckRun } from '../evidence.js';
import type { TestResult } from '../test-results.js';
import { hasPassed, isLint, isTesting } from '../verdict/runs.js';
import { proofCandidates } from '../verdict/verdict.js';
import type { Check } from './job-checks.js';
import type { Reruns, RunCheck } from './reruns.js';

interface Trees {
  tree: string;
  base: string;
  withoutFix: string;
}

/** Where one step both compiles and tests, a quicker one than this is taken to spend most of its time compiling. */
const QUICK_STEP_MS = 60_000;
const ONCE_MORE = 'Check without the fix, once more';

const totalMs = (runs: readonly (CheckRun | undefined)[]): number => runs.reduce((sum, run) => sum + (run?.ms ?? 0), 0);

export class Prover {
  constructor(
    private readonly reruns: Reruns,
    private readonly checks: readonly Check[],
    private readonly trees: Trees,
    private readonly change: ChangeFacts,
  ) {}

  /** Job by job, until one gives a proof. */
  async prove(): Promise<void> {
    const { base, withoutFix } = this.trees;
    const isUntouched = withoutFix === base;
    const hasTests = this.checks.some(isTesting);
    const tried = new Set<string>();
    for (const job of new Set(this.checks.map((check) => check.job))) {
      const checks = this.checks.filter((check) => check.job === job && !isLint(check));
      if (isUntouched) await this.#fromBase(checks);
      else if (!hasTests || checks.some(isTesting)) await this.#withTests(checks, tried);
      if (checks.some((check) => this.#hasCandidates(check))) return;
    }
  }

  #hasCandidates(check: Check): boolean {
    return proofCandidates(check, this.change).length > 0;
  }

  #ownTests({ head }: Check): TestResult[] {
    return head.tests?.filter(({ file }) => file && this.change.testFiles.includes(file)) ?? [];
  }

  /** With no test to apply, the run on the base is the first of the two. */
  async #fromBase(checks: Check[]): Promise<void> {
    for (const check of checks) check.withoutFix = check.base ? [asProof(check, check.base)] : [];
    const failing = checks.find((check) => this.#hasCandidates(check));
    if (!failing) return;
    await this.reruns.inJob(failing.job, this.trees.base, async (run) => {
      for (const check of checks.filter((each) => this.#hasCandidates(each))) await this.#repeat(check, run, undefined);
    });
  }

  /** Only the change's tests, unless that would mean building twice: a selection must be run with the fix too. */
  #selectionFor(check: Check): string | undefined {
    if (!this.change.writesTests || !check.head.tests) return undefined;
    const builds = this.reruns.before(check).filter(({ role }) => role === 'build');
    const compilesItself = check.step.about.toolchains.includes('jvm');
    const buildMs = Math.max(totalMs(builds.map(({ head }) => head)), compilesItself ? QUICK_STEP_MS : 0);
    if (check.step.origin === 'workflow' && check.head.ms < buildMs) return undefined;
    return this.reruns.focus(check, this.#ownTests(check));
  }

  async #withTests(all: Check[], tried: Set<string>): Promise<void> {
    const hasOwn = this.checks.some((check) => this.#ownTests(check).length > 0);
    const isWanted = (check: Check): boolean => {
      const own = this.#ownTests(check);
      if (own.length === 0) return !(hasOwn && check.head.tests?.every(({ file }) => file));
      const isNew = own.some(({ id }) => !tried.has(id));
      for (const { id } of own) tried.add(id);
      return isNew;
    };
    const wanted = all.filter(isWanted);
    const last = wanted.findLastIndex(isTesting);
    const checks = all.some(({ role }) => role === 'test') ? wanted.slice(0, last + 1) : wanted;
    if (!checks[0]) return;

    const selections = new Map(checks.map((check) => [check, this.#selectionFor(check)]));
    await this.reruns.inJob(checks[0].job, this.trees.withoutFix, async (run) => {
      for (const check of checks) {
        const first = await run(check, 'Check without the fix', selections.get(check));
        check.withoutFix = first ? [asProof(check, first)] : [];
        // Later checks would test what an earlier build left.
        if (check.withoutFix[0]?.problem) break;
        if (!this.#hasCandidates(check)) continue;
        await this.#repeat(check, run, selections.get(check));
        if (check.step.origin === 'workflow') break;
      }
    });

    // A test can fail for being run apart from the rest. It proves the fix only if, run just so, it passes with it.
    const upToProof = checks.slice(0, checks.findLastIndex((check) => this.#hasCandidates(check)) + 1);
    const skipped = all.slice(0, all.indexOf(upToProof.at(-1) as Check)).some((check) => !checks.includes(check));
    if (!upToProof[0] || !(skipped || upToProof.some((check) => selections.get(check)))) return;
    await this.reruns.inJob(upToProof[0].job, this.trees.tree, async (run) => {
      for (const check of upToProof) check.control = await run(check, 'The same, with the fix', selections.get(check));
    });
  }

  /** A failure may be chance. A whole step of CI is repeated only if that stays within the time of one run of them all. */
  async #repeat(check: Check, run: RunCheck, selection: string | undefined): Promise<void> {
    const tests = proofCandidates(check, this.change).flatMap(({ test }) => test ?? []);
    const text = selection ?? (tests.length > 0 ? this.reruns.focus(check, tests) : undefined);
    const made =
      this.trees.withoutFix === this.trees.base ? [] : this.checks.filter(({ withoutFix }) => withoutFix.length > 0);
    const spentMs = totalMs([...made, check].map(({ head }) => head));
    if (!text && check.step.origin === 'workflow' && spentMs > totalMs(this.checks.map(({ head }) => head))) return;
    const again = await run(check, ONCE_MORE, text);
    if (again) check.withoutFix.push(again);
  }
}

/** A build that fails has tested nothing. */
function asProof({ role }: Check, run: CheckRun): CheckRun {
  return role === 'build' && !hasPassed(run) ? { ...run, problem: 'not_loaded' } : run;
}
