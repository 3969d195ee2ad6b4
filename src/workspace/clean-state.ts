import type { Layers } from '../sandbox/linux/layout.js';
import type { CommandRunner } from './command-runner.js';

/** The workspace as a fresh CI job would have it for one tree. */
export interface CleanState {
  commands: CommandRunner;
  /** Where the harness finds the files of the tree that is being checked. Commands see them at `commands.root`. */
  treeFiles: string;
  /** Where the harness finds the files that those commands wrote in the workspace, laid out as they are there. */
  writtenFiles: string;
  /** An empty folder for reports, by the name that the harness has for it and the name that commands have. */
  scratch: { outside: string; inside: string };
  /** The folders, from the root, in which earlier steps of the workflow installed programs. */
  installedPrograms?: readonly string[];
  /** Only in the trial. Otherwise all that commands write is thrown away with the state. */
  trial?: TrialState;
}

export interface TrialState {
  /** What commands have written. It lasts for the rest of the run. */
  written: Layers;
  /** For more layers that last as long. */
  newFolder(): string;
  /** The hosts that commands have tried since the last call, and whether each was reached. */
  takeAttempts(): Map<string, boolean>;
  /** The layers may be rearranged only once nothing runs on them. */
  endProcesses(): Promise<void>;
}

export interface CleanStateOptions {
  /** What earlier states left, to lie over the tree, the home folder and the toolchains. */
  beneath?: () => Layers | undefined;
  /** Gives commands the public network, so it is only for the base branch's code. */
  isTrial?: boolean;
}

/** Leaves the workspace's files as they were. One state is open at a time. */
export type WithCleanState = <Result>(
  tree: string,
  use: (state: CleanState) => Promise<Result>,
  options?: CleanStateOptions,
) => Promise<Result>;
