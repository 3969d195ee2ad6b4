import { commandEvent } from '../journal/events.js';
import type { Journal } from '../journal/journal.js';
import type { ProcessResult } from '../sandbox/launcher.js';
import { keepEnds } from '../text/clip.js';
import { paragraphs } from '../text/format.js';
import { describeExit, type CommandRunner } from '../workspace/command-runner.js';
import type { Worktree } from '../workspace/worktree.js';
import { hasFailed, type CheckResult, type Evidence } from './evidence.js';
import { isTestFile } from './file-kinds.js';

const LONGEST_OUTPUT = 12_000;

/** Runs the checks on a tree, at most once for each tree. */
export class Checker {
  readonly #results = new Map<string, CheckResult[]>();

  constructor(
    private readonly checks: readonly string[],
    private readonly commands: CommandRunner,
    private readonly worktree: Worktree,
    private readonly journal: Journal,
  ) {}

  /**
   * The harness watched the model run this check, so it need not run it again. With several checks that is unsound,
   * since one may build what the next tests, and so is a run that was cut short by the model's own deadline.
   */
  remember(command: string, tree: string, result: ProcessResult): void {
    if (this.checks.length === 1 && !result.timedOut) this.#results.set(tree, [this.#resultOf(command, result)]);
  }

  /** For when something outside the tree that the checks may have relied on has gone. */
  forget(): void {
    this.#results.clear();
  }

  /** `prove` asks whether passing checks would have failed with only the change's tests. Leaves `tree` laid out. */
  async examine(tree: string, prove: boolean): Promise<Evidence> {
    const { baseline, store } = this.worktree;
    try {
      const after = await this.#runOn(tree, 'Check');
      if (after.length === 0 || tree === baseline || !prove) return { after, before: [], testFiles: [] };
      if (after.some(hasFailed))
        return { after, before: await this.#runOn(baseline, 'Check before the change'), testFiles: [] };

      const tests = (await store.differences(baseline, tree)).filter(({ path }) => isTestFile(path));
      const unfixed = tests.length > 0 ? await store.treeWith(baseline, tests) : baseline;
      return {
        after,
        before: await this.#runOn(unfixed, 'Check without the fix'),
        testFiles: tests.map(({ path }) => path),
      };
    } finally {
      await this.worktree.switchTo(tree);
    }
  }

  async #runOn(tree: string, purpose: string): Promise<CheckResult[]> {
    const known = this.#results.get(tree);
    for (const result of known ?? [])
      this.journal.emit(commandEvent(`${purpose}, as run earlier on the same files`, result));
    if (known || this.checks.length === 0) return known ?? [];
    await this.worktree.switchTo(tree);
    const results: CheckResult[] = [];
    await this.worktree.withByproducts(async () => {
      for (const command of this.checks) {
        const result = this.#resultOf(command, await this.commands.runScript(command));
        this.journal.emit(commandEvent(purpose, result));
        results.push(result);
      }
    });
    this.#results.set(tree, results);
    return results;
  }

  #resultOf(command: string, { exitCode, timedOut, output, ms }: ProcessResult): CheckResult {
    return { command, exitCode, timedOut, ms, output: keepEnds(this.journal.redactor.redact(output), LONGEST_OUTPUT) };
  }
}

/** What the model is told when the checks fail. */
export function describeFailures({ before, after }: Evidence): string {
  const failures = after.flatMap((result, index) => {
    const earlier = before[index];
    const history = earlier && hasFailed(earlier) ? ' It also fails without your change.' : '';
    return hasFailed(result)
      ? `$ ${result.command}\n${result.output.trimEnd()}\n[${describeExit(result)}.${history}]`
      : [];
  });
  return paragraphs(
    'The checks fail on your change.',
    ...failures,
    'Fix the cause, then give your whole answer again. If the failure is not yours to fix, say why.',
  );
}
