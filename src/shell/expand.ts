// What a script really runs, through package scripts, make targets, tox environments and other shell scripts.
import path from 'node:path';
import { folderAt } from './folders.js';
import {
  parseScript,
  plainWord,
  type ParsedScript,
  type ScriptCommand,
  type ScriptWord,
  type Subshell,
} from './parse.js';
import type { ScriptFiles, FoundTasks, TaskScript } from './tasks/finder.js';
import { FINDERS } from './tasks/index.js';
import { filledWords, withAssignments, type ShellVariables } from './variables.js';
import { textsOf, type Words } from './words.js';
import { splitWrappers } from './wrappers.js';

export type { ScriptFiles };

export interface ShellCall {
  /** With any wrapper, and with the variables filled in that are known. */
  written: Words;
  /** From the program on. Empty if it only sets variables. */
  words: Words;
  /** The programs that start it, each with its own options: `sudo -E`, `uv run`, `python -m`. */
  wrappers: Words[];
  /** Where it takes effect, from the root. */
  directory: string;
  /** The scripts, targets or environments that it names. */
  tasks: string[];
  /** What they run, as far as the repository's files say. */
  inner: ShellCall[];
  /** It is in a branch, a loop or a function, or follows `||` or a test and `&&`, here or in a caller. */
  isConditional: boolean;
  isBackground: boolean;
  /** Running `inner` in turn, with the package's programs on PATH, is the same as running it. */
  isExact: boolean;
  /** `inner` are the commands of a shell script file. */
  isScriptFile: boolean;
  /** Where it stands: the script, the command in it with the arguments passed on to it, and the shell's folder. */
  origin: { script: ParsedScript; command: ScriptCommand; directory: string };
}

interface ShellState {
  directory: string;
  /** Where `popd` and `cd -` go back to. */
  earlier: string[];
  variables: ShellVariables;
}

interface Caller extends Pick<ShellCall, 'isConditional' | 'isBackground'> {
  /** The scripts that are under way, since they may call each other. */
  running: readonly string[];
}

const MAX_DEPTH = 16;
const MAX_SCRIPTS = 1000;
const MAX_CALLS = 10_000;
const MAX_CHARACTERS = 2 * 1024 * 1024;
/** A manifest or a Makefile is read anew for each command that needs it. */
const MAX_READ = 32 * 1024 * 1024;
const SETS_VARIABLES = /^(export|declare|readonly|local)$/;

export const NO_FILES: ScriptFiles = { has: () => false, read: () => undefined };

export function everyCall(calls: readonly ShellCall[]): ShellCall[] {
  return calls.flatMap((call) => [call, ...everyCall(call.inner)]);
}

function scriptOf(run: TaskScript['run']): ParsedScript {
  if (typeof run === 'string') return parseScript(run);
  const [command] = parseScript(':').commands;
  const commands = command ? [{ ...command, words: run.map(plainWord) }] : [];
  return { source: '', commands, isComplete: true, isPlain: true, definesFunction: false };
}

function stateAfter(state: ShellState, { written, words, isConditional }: ShellCall): ShellState {
  const [program, ...args] = words;
  if (program === undefined || SETS_VARIABLES.test(program))
    return { ...state, variables: withAssignments(state.variables, written, isConditional) };
  const to = args.find((arg) => !/^-./.test(arg)) ?? '/';
  if (program === 'popd' || (program === 'cd' && to === '-'))
    return { ...state, directory: state.earlier.at(-1) ?? state.directory, earlier: state.earlier.slice(0, -1) };
  if (program !== 'cd' && program !== 'pushd') return state;
  const directory = folderAt(state.directory, to);
  // A folder that cannot be known is most often the script's own way of finding the root.
  const isKnown = directory !== undefined && !/[$`]/.test(directory);
  return {
    ...state,
    directory: isKnown ? directory : state.directory,
    earlier: [...state.earlier.slice(-MAX_DEPTH), state.directory],
  };
}

class Expansion {
  #scripts = 0;
  #calls = 0;
  #characters = 0;
  #read = 0;
  readonly #files: ScriptFiles;

  constructor(files: ScriptFiles) {
    const read = (file: string): string | undefined => {
      const text = this.#read < MAX_READ ? files.read(file) : undefined;
      this.#read += text?.length ?? 0;
      return text;
    };
    this.#files = { paths: files.paths, has: (file) => files.has(file), read };
  }

  ofScript(script: ParsedScript, start: ShellState, caller: Caller, passed: ScriptWord[] = []): ShellCall[] {
    const states = new Map<Subshell, ShellState>();
    const stateOf = (shell?: Subshell): ShellState => (shell ? (states.get(shell) ?? stateOf(shell.parent)) : start);
    return script.commands.slice(0, MAX_CALLS).map((own, index) => {
      const command = index === script.commands.length - 1 ? { ...own, words: [...own.words, ...passed] } : own;
      const state = stateOf(command.shell);
      const call = this.#ofCommand(script, command, state, caller);
      states.set(command.shell, stateAfter(state, { ...call, isConditional: command.isConditional }));
      return call;
    });
  }

  #ofCommand(script: ParsedScript, command: ScriptCommand, state: ShellState, caller: Caller): ShellCall {
    const filled = filledWords(command.words, state.variables);
    const written = textsOf(filled);
    const { words, wrappers } = splitWrappers(written);
    const found = ++this.#calls > MAX_CALLS ? undefined : this.#tasksOf(words, state.directory, wrappers.at(-1)?.[0]);
    const call: ShellCall = {
      written,
      words,
      wrappers,
      directory: found?.directory ?? state.directory,
      tasks: found?.names ?? [],
      inner: [],
      isConditional: caller.isConditional || command.isConditional,
      isBackground: caller.isBackground || command.isBackground,
      isExact: found?.isExact ?? false,
      isScriptFile: found?.scripts?.some(({ parameters }) => parameters) ?? false,
      origin: { script, command, directory: state.directory },
    };
    for (const { run, directory = call.directory, passed = 0, parameters } of found?.scripts ?? []) {
      const key = `${directory}\0${String(run)}`;
      this.#characters += key.length;
      const isTooMuch =
        caller.running.length >= MAX_DEPTH || ++this.#scripts > MAX_SCRIPTS || this.#characters > MAX_CHARACTERS;
      if (isTooMuch || caller.running.includes(key)) {
        call.isExact = false;
        continue;
      }
      const given = parameters ? parameters.map((value, at) => `${at + 1}=${value}`) : [];
      const variables = new Map(withAssignments(state.variables, [...written.slice(0, -words.length), ...given]));
      if (parameters) variables.set('@', parameters.join(' '));
      const inner = { ...call, running: [...caller.running, key] };
      const args = passed > 0 ? filled.slice(-passed) : [];
      const parsed = scriptOf(run);
      call.isExact &&= parsed.isComplete || parsed.commands.length > 0;
      call.inner.push(...this.ofScript(parsed, { directory, earlier: [], variables }, inner, args));
    }
    return call;
  }

  #tasksOf(words: Words, directory: string, starter?: string): FoundTasks | undefined {
    try {
      for (const find of FINDERS) {
        const found = find(words, directory, this.#files, starter);
        if (found) return found;
      }
    } catch {
      // Such as a pattern of script names that is refused. The command then stands for itself.
    }
    return undefined;
  }
}

function expand(run: TaskScript['run'], directory: string, files: ScriptFiles, variables: ShellVariables): ShellCall[] {
  const start = { directory: path.posix.join(directory, '.'), earlier: [], variables };
  return new Expansion(files).ofScript(scriptOf(run), start, {
    isConditional: false,
    isBackground: false,
    running: [],
  });
}

/** A call for each simple command, `cd` and assignments included. Bounded in size and depth, and never throws. */
export function expandScript(
  script: string,
  directory: string,
  files: ScriptFiles,
  variables: Readonly<Record<string, string>> = {},
): ShellCall[] {
  return expand(script, directory, files, new Map(Object.entries(variables)));
}

/** The same for one command that is words already. */
export function expandCommand(words: Words, directory: string, files: ScriptFiles): ShellCall[] {
  return expand(words, directory, files, new Map());
}
