import type { Check, Install, Toolchain } from '../project.js';
import type { Folder } from './folder.js';

export interface Found {
  toolchain: Toolchain;
  setup: Install[];
  checks: Check[];
  commands: string[];
}

/** One simple command of CI. */
export interface Invocation {
  /** From the program on, without quotes. */
  words: string[];
  /** Its leading `NAME=value` words as they were written, with a space after each. */
  variables: string;
  /** As it was written, after those. */
  text: string;
}

export interface Ecosystem {
  /** Nothing if the folder holds no project of this kind. */
  detect(folder: Folder): Promise<Found | undefined> | Found | undefined;
  /** Nothing if the command is no install of this kind. */
  installOf?(command: Invocation, folder: Folder): Promise<Install[] | undefined> | Install[] | undefined;
  /** Its tests take options or a build folder that a Makefile beside it knows better. */
  yieldsToMake?: boolean;
}

export const patternsFor = (program: string, verbs: string[]): string[] => verbs.map((verb) => `${program} ${verb} *`);

/** For an install that runs as CI wrote it. */
export const asWritten =
  (pattern: RegExp, leaves: string[] = [], withoutScripts?: string): Ecosystem['installOf'] =>
  ({ words, variables, text }, folder) =>
    pattern.test(words.join(' ')) ? [folder.install(variables + text, '.', leaves, withoutScripts)] : undefined;
