// How the expander learns what a task runner would run.
import path from 'node:path';
import type { Words } from '../words.js';

/** Paths are from the repository's root. */
export interface ScriptFiles {
  has(file: string): boolean;
  read(file: string): string | undefined;
  /** Every file, if known. Without it, the members of a workspace are not found. */
  paths?: readonly string[];
}

export interface TaskScript {
  /** A script, or the words of one command. */
  run: string | Words;
  /** Where it starts, if not where its caller takes effect. */
  directory?: string;
  /** How many of the caller's last words are added to its last command. */
  passed?: number;
  /** Of a script file: what it sees as `$1` and so on. */
  parameters?: Words;
}

export interface FoundTasks {
  names: string[];
  scripts?: TaskScript[];
  directory?: string;
  /** Running the scripts in turn, with the package's programs on PATH, is the same as running the command. */
  isExact?: boolean;
}

/** Nothing if the command is none of its business. `starter` is the program of its innermost wrapper. */
export type TaskFinder = (
  words: Words,
  directory: string,
  files: ScriptFiles,
  starter?: string,
) => FoundTasks | undefined;

/** Nothing if the file is missing or cannot be parsed. */
export function readAs<Data>(parse: (text: string) => Data, files: ScriptFiles, ...at: string[]): Data | undefined {
  try {
    const text = files.read(path.posix.join(...at));
    return text === undefined ? undefined : parse(text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n'));
  } catch {
    return undefined;
  }
}
