// Reads a command line of the model's before any of it runs.
import path from 'node:path';
import { commandText, parseCommandLine, type SimpleCommand, type Word } from '../shell/grammar.js';
import { statIfPresent } from '../sandbox/paths.js';
import { UserError } from '../text/errors.js';
import { confine } from './paths.js';
import { refuseWritingOptions } from './read-only-commands.js';
import type { UnreadablePaths } from './unreadable-paths.js';

export const isCd = (command: SimpleCommand | undefined): boolean => command?.words[0]?.text === 'cd';

/** Where `cd name` leads, or nothing if there is no such folder. It throws if that is outside the repository. */
export function folderAfterCd(root: string, cwd: string, name: string): string | undefined {
  const target = path.join(root, confine(root, path.isAbsolute(name) ? name : `${cwd}/${name}`));
  return statIfPresent(target)?.isDirectory() ? target : undefined;
}

export interface LineCommand {
  text: string;
  /** If a glob leaves the rest of `text` open, the start of it that is certain. */
  certain?: string;
  /** Its words, and the folder where it would run, from the root. */
  command?: { words: readonly Word[]; directory: string };
}

/** The simple commands that the rules must allow. It throws for a line that no rule could make safe. */
export function commandsIn(
  line: string,
  start: { root: string; cwd: string },
  unreadable: UnreadablePaths,
): LineCommand[] {
  let { cwd } = start;
  return parseCommandLine(line).flatMap(({ commands }) =>
    commands.map((command) => {
      refuseWritingOptions(command);
      if (isCd(command) && (commands.length > 1 || command.words.length !== 2 || command.words[1]?.isGlob)) {
        throw new UserError('cd takes the name of one folder, and cannot be piped.');
      }
      unreadable.check(command, cwd);
      if (isCd(command)) cwd = folderAfterCd(start.root, cwd, command.words[1]?.text ?? '') ?? cwd;
      const text = commandText(command);
      const certain = command.words.some(({ isGlob }) => isGlob) ? text.split(/[*?[{]/)[0] : undefined;
      return { text, certain, command: { words: command.words, directory: path.relative(start.root, cwd) || '.' } };
    }),
  );
}
