import { simpleCommandsOf } from '../sandbox/grammar.js';
import type { ProcessResult } from '../sandbox/launcher.js';
import type { Worktree } from './worktree.js';

/** Keeps the files that a check leaves behind out of the change, when it is the model that runs the check. */
export class Byproducts {
  readonly #checkParts: string[];

  constructor(
    private readonly worktree: Worktree,
    checks: readonly string[],
    /** Told when the model has run a check exactly as the harness would. */
    private readonly onCheck: (check: string, tree: string, result: ProcessResult) => void,
  ) {
    this.#checkParts = checks.flatMap((check) => simpleCommandsOf(check) ?? []);
  }

  /** `commands` are the simple commands that `run` starts. */
  around(commands: readonly string[], run: () => Promise<ProcessResult>): Promise<ProcessResult> {
    const isCheck = commands.some((command) => this.#checkParts.some((part) => ` ${command} `.includes(` ${part} `)));
    return isCheck ? this.worktree.withByproducts(run) : run();
  }

  aroundCheck(check: string, run: () => Promise<ProcessResult>): Promise<ProcessResult> {
    const hadByproducts = this.worktree.hasByproducts;
    return this.worktree.withByproducts(async (tree) => {
      const result = await run();
      if (!hadByproducts) this.onCheck(check, tree, result);
      return result;
    });
  }
}
