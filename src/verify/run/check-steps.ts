// Expands a check into the commands that it runs one after another, and writes such commands out again.
import path from 'node:path';
import { filesOnDisk } from '../../shell/disk-files.js';
import { expandScript, type ShellCall } from '../../shell/expand.js';
import { folderAt, foldersUpFrom } from '../../shell/folders.js';
import { quote, type Word } from '../../shell/grammar.js';
import { isLiteral, plainWord, type ScriptCommand } from '../../shell/parse.js';
import { packageTask } from '../../shell/tasks/package-scripts.js';
import { isAssignment, textsOf } from '../../shell/words.js';
import { leadingWrapper, pythonStandIn } from '../../shell/wrappers.js';
import { RUNNERS } from '../runners/index.js';
import type { Invocation, Runner } from '../runners/runner.js';

export interface CheckLocation {
  root: string;
  /** Where checks start, from the root. */
  directory: string;
}

export interface PartWord extends Word {
  /** Then `text` is a guess, and only `source` may be run. */
  hasVariable?: boolean;
}

interface PartCommand {
  words: PartWord[];
  redirections: string[];
}

interface Scope {
  /** The package whose node_modules/.bin is on PATH. */
  packageDirectory?: string;
  /** Variables and wrappers of the commands around it. */
  prefix: Word[];
}

export interface CheckPart extends Scope {
  call: ShellCall;
  directory: string;
  /** One command, or those of a pipe. */
  commands: PartCommand[];
  /** The first command's words, without variables and wrappers. */
  bare: string[];
  /** The package scripts that it starts and that could not be expanded. */
  unreadScript?: string;
  /** `program` is the words before the runner's arguments, less any that measure coverage. */
  test?: { runner: Runner; invocation: Invocation; program: Word[] };
}

const CHANGES_SHELL =
  /^(\.|source|set|unset|eval|exec|exit|trap|pushd|popd|ulimit|umask|alias|shopt|declare|export|cd)$/;
/** The one expansion that is understood is the one that `commandOf` writes. */
const ADDS_PROGRAMS = /^export PATH="(\$PWD\/(\.\.\/)*node_modules\/\.bin:)+\$PATH"$/;
/** Any other may feed a later step, or be fed by an earlier one. */
const HARMLESS_REDIRECTION = /^(2>&1|1?>&2|([12&]?>>?|<)\s*\/dev\/null)$/;

/** It means the same when it is quoted and written out again. */
const isPlain = ({ words, redirections }: ScriptCommand): boolean =>
  words.every((word) => isLiteral(word) && !/(^|[=:])~/.test(word.source)) &&
  redirections.every((each) => HARMLESS_REDIRECTION.test(each));

/** To a folder of the repository that is spelled out. */
export function isPlainCd({ origin: { command, directory } }: ShellCall): boolean {
  const [, to, ...more] = command.words;
  return !!to && !to.isGlob && more.length === 0 && isPlain(command) && folderAt(directory, to.text) !== undefined;
}

function unwrap(words: Word[]): { length: number; withoutCoverage: Word[] } {
  const wrapper = leadingWrapper(textsOf(words));
  if (!wrapper) return { length: 0, withoutCoverage: [] };
  const rest = unwrap(words.slice(wrapper.length));
  const own = wrapper.isCoverage ? [] : words.slice(0, wrapper.length);
  return { length: wrapper.length + rest.length, withoutCoverage: [...own, ...rest.withoutCoverage] };
}

function testIn(words: Word[], directory: string): CheckPart['test'] {
  const { length, withoutCoverage } = unwrap(words);
  const bare = textsOf(words.slice(length));
  const python = pythonStandIn(bare);
  for (const runner of RUNNERS) {
    const count = runner.recognise(python ? ['python', ...bare.slice(python)] : bare);
    if (!count) continue;
    const end = length + count + (python ? python - 1 : 0);
    const invocation = { program: textsOf(words.slice(0, end)), args: textsOf(words.slice(end)), directory };
    return { runner, invocation, program: [...withoutCoverage, ...words.slice(length, end)] };
  }
  return undefined;
}

/** `calls` may be of several scripts, each of which has a shell of its own. */
function stepsOfCalls(calls: ShellCall[], outer: Scope): CheckPart[] | undefined {
  const steps: CheckPart[] = [];
  let scope = outer;
  for (const [index, call] of calls.entries()) {
    const { script, command, directory } = call.origin;
    if (script !== calls[index - 1]?.origin.script) scope = outer;
    const [name = '', ...args] = textsOf(command.words);
    if (!script.isPlain) return undefined;
    if (ADDS_PROGRAMS.test(command.words.map(({ source }) => source).join(' '))) {
      scope = { ...scope, packageDirectory: directory };
    } else if (!isPlain(command) || call.words.length === 0) {
      return undefined;
    } else if (name === 'export' && args.every(isAssignment)) {
      scope = { ...scope, prefix: [...scope.prefix, ...command.words.slice(1)] };
    } else if (CHANGES_SHELL.test(name)) {
      if (name !== 'cd' || !isPlainCd(call)) return undefined;
    } else if (command.after !== '|') {
      const rest = calls.slice(index + 1).map(({ origin }) => origin.command);
      const end = rest.findIndex(({ after }) => after !== '|');
      steps.push(...partsOfCall(call, [command, ...(end < 0 ? rest : rest.slice(0, end))], scope));
    }
  }
  return steps;
}

/** The steps of the package scripts that a call starts, or else itself. `commands` are its own and those it is piped to. */
export function partsOfCall(call: ShellCall, commands: PartCommand[], scope: Scope = { prefix: [] }): CheckPart[] {
  const { directory } = call.origin;
  const words = [...scope.prefix, ...(commands[0]?.words ?? [])];
  const { length } = unwrap(words);
  const bare = textsOf(words.slice(length));
  const step: CheckPart = { ...scope, call, directory, commands, bare, test: testIn(words, directory) };
  // The expander also looks through wrappers such as `sudo`, which cannot be put before each step instead.
  if (!call.isExact || bare.length !== call.words.length) return [step];

  const packageDirectory = packageTask(bare) ? call.directory : scope.packageDirectory;
  const steps = stepsOfCalls(call.inner, { packageDirectory, prefix: words.slice(0, length) });
  if (!steps || (commands.length > 1 && steps.length !== 1)) {
    const scripts = new Set(
      call.inner.map(
        ({ origin }) => origin.script.source || origin.command.words.map(({ source }) => source).join(' '),
      ),
    );
    return [{ ...step, unreadScript: [...scripts].join(' && ') }];
  }
  return steps.map((each) => ({ ...each, commands: [...each.commands, ...commands.slice(1)] }));
}

export const callsOf = (check: string, { root, directory }: CheckLocation): ShellCall[] =>
  expandScript(check, directory, filesOnDisk(root));

/** Nothing if the check uses more of the shell than is understood. */
export function partsOf(check: string, place: CheckLocation): CheckPart[] | undefined {
  const calls = callsOf(check, place);
  return calls.length > 0 ? stepsOfCalls(calls, { prefix: [] }) : undefined;
}

function sourceOf({ words, redirections }: PartCommand): string {
  const firstWord = words.findIndex(({ text }) => !isAssignment(text));
  const sources = words.map(({ text, source, isGlob, hasVariable }, index) => {
    if (hasVariable || (isGlob && index >= firstWord)) return source;
    // With its name in quotes, a variable would be taken for a program.
    const [, name = '', value = text] = /^([\w-]+=)([^]*)$/.exec(text) ?? [];
    return name + quote(value);
  });
  return [...sources, ...redirections].join(' ');
}

/** A command for the shell that runs these steps, starting where the checks do. */
export function commandOfParts(steps: CheckPart[], place: Pick<CheckLocation, 'directory'>): string {
  const parts: string[] = [];
  let current = path.posix.join(place.directory, '.');
  let onPath: string | undefined;
  const enter = (directory: string): void => {
    if (directory !== current) parts.push(`cd ${quote(`./${path.posix.relative(`/${current}`, `/${directory}`)}`)}`);
    current = directory;
  };
  for (const { directory, packageDirectory, prefix, commands } of steps) {
    if (packageDirectory && packageDirectory !== onPath) {
      enter((onPath = packageDirectory));
      const folders = foldersUpFrom(packageDirectory).map((_, up) => `$PWD/${'../'.repeat(up)}node_modules/.bin:`);
      parts.push(`export PATH="${folders.join('')}$PATH"`);
    }
    enter(directory);
    const prefixed = commands.map((command, index) => {
      const words = index === 0 ? [...prefix, ...command.words] : command.words;
      // After a wrapper, a variable needs `env` to set it.
      const needsEnv = index === 0 && isAssignment(command.words[0]?.text) && !textsOf(prefix).every(isAssignment);
      return { ...command, words: needsEnv ? words.toSpliced(prefix.length, 0, plainWord('env')) : words };
    });
    parts.push(prefixed.map(sourceOf).join(' | '));
  }
  return parts.join(' && ');
}
