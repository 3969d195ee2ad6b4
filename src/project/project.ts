// What a repository says of how it is installed and checked.
import type { Role, Toolchain, Description } from '../programs/describe.js';

export type { Role, Toolchain };

/** The files of one commit. Nothing in them is run in order to read them. */
export interface RepositoryFiles {
  /** Every file, from the root. */
  paths: readonly string[];
  isExecutable(file: string): boolean;
  /** Nothing if there is no such file, or it is too large to be a manifest. */
  read(file: string): Promise<string | undefined>;
}

export interface Command {
  /** A shell script that starts in `working_directory`, with any `cd` that it needs. */
  command: string;
  /** Where it came from, such as `.github/workflows/ci.yml, job test` or `package.json`. */
  source: string;
}

export interface Install extends Command {
  /** The same after the manifests have changed, running no code of the project's or of a package's. Absent if there is no such way. */
  withoutScripts?: string;
  /** Files and folders, from the root, of which any shows that an earlier step has done this install. */
  outputPaths: string[];
}

export interface ManifestCheck extends Command {
  role: Role;
}

/** A step, a job or a file of CI that Patchbay does not run. */
export interface LeftOut extends Command {
  /** Completes "It was left out because …". */
  reason: string;
  role?: Role;
  /** CI may hold it against a change, so the pull request names it where a reader cannot miss it. */
  mayCheck?: boolean;
}

export interface StepResult {
  outcome: 'success' | 'failure' | 'skipped';
  outputs: Record<string, string>;
}

/** What the earlier steps of a job have passed on. */
export interface JobState {
  /** Where commands find the repository. */
  root: string;
  baseCommit: string;
  /** From `GITHUB_ENV`. */
  env: Record<string, string>;
  /** By `Step.id`. Nothing for a step that did not run here. */
  resultOf(id: string): StepResult | undefined;
  /** No step has run, so a variable that is missing may yet be set. */
  isPreview?: boolean;
}

export interface Script {
  text: string;
  /** As a workflow names it. */
  shell: string;
  /** From the root, or absolute if it is outside the repository. */
  directory: string;
  env: Record<string, string>;
}

export interface Step extends Command {
  about: Description;
  /** `verify`, `install` or `setup` names it, a manifest implies it, or a workflow holds it. */
  origin: 'settings' | 'manifest' | 'workflow';
  id?: string;
  /** `continue-on-error` is set. */
  mayFail?: boolean;
  /** Its `if`, where only a run of CI can decide that. */
  undecided?: string;
  /** What it has in CI and lacks here. Completes "It fails on the base too, and …". */
  lacks?: string;
  /** The step that it was split from, so that one failure would not keep the rest from running. */
  partOf?: Step;
  /** What to run, or why not. */
  resolve(state: JobState): Script | { reason: string; isSkipped?: boolean };
}

export interface CheckJob {
  source: string;
  steps: Step[];
  /** It installs nothing itself, and starts from the plan's set-up. */
  borrowsSetUp?: boolean;
  /** It never gets the network, not even in the trial. */
  isOffline?: boolean;
  /** Whether CI runs it for a change to these files. */
  runsFor?: (files: readonly string[]) => boolean;
}

export interface Plan {
  /** What brings the dependencies for the model. It may be the start of the first job. */
  setUp: Step[];
  /** The job that tests comes first. */
  jobs: CheckJob[];
  /** The manifests' tests, for when those of the jobs cannot run here. */
  fallback?: CheckJob;
  leftOut: LeftOut[];
}

export interface Project {
  toolchains: Toolchain[];
  plan: Plan;
  /** The checks that the repository implies, whether or not `verify` replaces them. */
  detectedChecks: string[];
  /** The manifests' own, whether or not the plan has them. */
  installs: Install[];
  /** Commands that fetch, after a job of the trial, what its installs will ask for again without the network. */
  prefetches: Partial<Record<Toolchain, string>>;
  /** Patterns for its test, lint and build commands, which the model may run even without a sandbox. */
  commands: string[];
}

export interface DetectOptions {
  /** `working_directory`, from the root. */
  directory: string;
  /** The branch that pull requests are aimed at. */
  baseBranch?: string;
  /** As `owner/name`. */
  repository?: string;
  /** Whether a program is on this machine's PATH, so that set-up can install a package manager that is not. */
  hasProgram(name: string): boolean;
}

/** The first of those that have the same command. */
export const distinctCommands = <Item extends Command>(items: Item[]): Item[] =>
  items.filter((item, index) => items.findIndex(({ command }) => command === item.command) === index);

/** The setting `install` gives the set-up. It runs on the base alone, and every job starts from all that it left. */
export const hasConfiguredInstall = ({ setUp }: Plan): boolean => setUp.some(({ origin }) => origin === 'settings');

export const isTest = ({ about }: Step): boolean => about.role === 'test';

/** It prepares for other steps, and says nothing of a change. */
export const isPreparation = ({ about }: Step): boolean => about.onlyInstalls || about.isHousekeeping;

/** It installs nothing, and its build fails for want of a package. */
export const buildsFromCache = (toolchain: Toolchain): boolean => toolchain === 'go' || toolchain === 'rust';
