import { simpleCommandsOf } from '../sandbox/grammar.js';
import type { ProcessResult } from '../sandbox/launcher.js';
import type { Worktree } from './worktree.js';

/** Keeps the files that a check leaves behind out of the change, when it is the model that runs the check. */
export class Byproducts {
  readonly #checkParts: string[];

  constructor(
    private readonly worktree: Worktree,
    checks: readonly string[],
  ) {
    this.#checkParts = checks.flatMap((check) => simpleCommandsOf(check) ?? []);
  }

  /** `commands` are the simple commands that `run` starts. */
  around(commands: readonly string[], run: () => Promise<ProcessResult>): Promise<ProcessResult> {
    const isCheck = commands.some((command) => this.#checkParts.some((part) => ` ${command} `.includes(` ${part} `)));
    return isCheck ? this.worktree.withByproducts(run) : run();
  }

  aroundCheck(run: () => Promise<ProcessResult>): Promise<ProcessResult> {
    return this.worktree.withByproducts(run);
  }
}
