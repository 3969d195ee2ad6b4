// What a repository says of how it is installed and checked.
import type { Role, Toolchain } from '../programs/describe.js';

export type { Role, Toolchain };

/** The files of one commit. Nothing in them is run in order to read them. */
export interface RepositoryFiles {
  /** Every file, from the root. */
  paths: readonly string[];
  isExecutable(file: string): boolean;
  /** Nothing if there is no such file, or it is too large to be a manifest. */
  read(file: string): Promise<string | undefined>;
}

export interface Step {
  /** A shell script that starts in `working_directory`, with any `cd` and variables that it needs. */
  command: string;
  /** Where it came from, such as `.github/workflows/ci.yml, job test` or `package.json`. */
  source: string;
}

export interface Install extends Step {
  /** The same after the manifests have changed, running no code of the project's or of a package's. Absent if there is no such way. */
  withoutScripts?: string;
  /** Files and folders, from the root, of which any shows that an earlier step has done this install. */
  leaves: string[];
}

export interface Check extends Step {
  /** Absent for a command from `verify`. */
  role?: Role;
}

/** A step of CI that Patchbay does not run. */
export interface LeftOut extends Step {
  /** Completes "It was left out because …". */
  reason: string;
  /** Set if it is a check, which the pull request must then name as not run. */
  role?: Role;
}

export interface Project {
  toolchains: Toolchain[];
  setup: Install[];
  /** In the order in which they run. */
  checks: Check[];
  leftOut: LeftOut[];
  /** Patterns for its test, lint and build commands, which the model may run even without a sandbox. */
  commands: string[];
}

export interface DetectOptions {
  /** `working_directory`, from the root. */
  directory: string;
  /** The branch that pull requests are aimed at. */
  baseBranch?: string;
  /** Whether a program is on this machine's PATH, so that set-up can install a package manager that is not. */
  hasProgram(name: string): boolean;
}

/** The first step with each command. */
export const distinctSteps = <Item extends Step>(steps: Item[]): Item[] =>
  steps.filter((step, index) => steps.findIndex(({ command }) => command === step.command) === index);
