// When the model names other dependencies, they are installed for the checks through `allowed_domains` or not at all.
import type { CheckPlace } from '../project/dependencies.js';
import type { WithCleanState } from '../workspace/clean-state.js';
import type { Runtime } from './runtime.js';
import { otherDependencies } from './setup-plan.js';
import { describeFailure, runSetupCommand, type SetupRun } from './setup.js';

export class Dependencies {
  readonly #failures = new Map<string, SetupRun>();

  constructor(
    private readonly runtime: Pick<Runtime, 'journal' | 'worktree'>,
    /** The commit or tree whose dependencies set-up or an earlier step installed. */
    private readonly installed: string,
    /** Empty where commands can reach no registry. */
    private readonly installs: readonly string[],
    private readonly place: CheckPlace,
  ) {}

  /** Each clean state is thrown away, so each for such a tree begins with the install. */
  installingIn(withCleanState: WithCleanState): WithCleanState {
    const { journal } = this.runtime;
    return (tree, use) =>
      withCleanState(tree, async (state) => {
        const isNeeded = this.installs.length > 0 && (await this.#differing(tree)).length > 0;
        for (const command of isNeeded ? this.installs : []) {
          const run = await runSetupCommand(journal, state.commands, command);
          if (run.exitCode === 0) continue;
          this.#failures.set(tree, run);
          journal.emit({
            type: 'notice',
            text: `The changed dependencies could not be installed: ${describeFailure(run)}.`,
          });
          break;
        }
        return use(state);
      });
  }

  failureFor(tree: string): SetupRun | undefined {
    return this.#failures.get(tree);
  }

  /** The files of `tree` that name dependencies which its checks do not get, as far as is known so far. */
  async notInstalled(tree: string): Promise<string[]> {
    return this.installs.length > 0 && !this.#failures.has(tree) ? [] : this.#differing(tree);
  }

  #differing(tree: string): Promise<string[]> {
    return otherDependencies(this.runtime.worktree.store, this.installed, tree, this.place);
  }
}
