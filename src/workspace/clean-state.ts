import type { CommandRunner } from './command-runner.js';

/** The workspace as a fresh CI job would have it for one tree. Whatever its commands write is thrown away with it. */
export interface CleanState {
  commands: CommandRunner;
  /** Where the harness finds the files of the tree that is being checked. Commands see them at `commands.root`. */
  treeFiles: string;
  /** Where the harness finds the files that those commands wrote in the workspace, laid out as they are there. */
  writtenFiles: string;
  /** An empty folder for reports, by the name that the harness has for it and the name that commands have. */
  scratch: { outside: string; inside: string };
}

/** Leaves the workspace's files as they were. */
export type WithCleanState = <Result>(tree: string, use: (state: CleanState) => Promise<Result>) => Promise<Result>;
