// Expands a check into the commands that it runs one after another, and writes such commands out again.
import path from 'node:path';
import { parseCommandLine, quote, type Pipeline, type SimpleCommand, type Word } from '../../shell/grammar.js';
import { folderAt, foldersUpFrom, scriptCall } from '../../workspace/package-scripts.js';
import { RUNNERS } from '../runners/index.js';
import type { Invocation, Runner } from '../runners/runner.js';
import { isAssignment, leadingWrapper, programName, pythonStandIn } from '../../shell/wrappers.js';

export interface Place {
  root: string;
  /** Where checks start, from the root. */
  directory: string;
}

interface Scope {
  directory: string;
  /** The package whose node_modules/.bin is on PATH. */
  packageDirectory?: string;
  /** Variables and wrappers of the commands around it. */
  prefix: Word[];
}

export interface Step extends Scope {
  /** One command, or those of a pipe. */
  commands: SimpleCommand[];
  /** The first command's words, without variables and wrappers. */
  bare: string[];
  /** The package scripts that it starts and that could not be expanded. */
  unreadScript?: string;
  /** `program` is the words before the runner's arguments, less any that measure coverage. */
  test?: { runner: Runner; invocation: Invocation; program: Word[] };
}

const MOST_SCRIPTS = 50;
/** These change the shell, or are part of a construct that the grammar reads as plain commands. */
const SHELL_WORD =
  /^(if|then|for|while|until|case|function|[{!.]|\[\[|source|set|unset|eval|exec|exit|trap|pushd|popd|ulimit|umask|alias|shopt|declare)$/;

// The one expansion that is understood is the one that `commandOf` writes.
const ADD_PROGRAMS = /export PATH="(?:\$PWD\/(?:\.\.\/)*node_modules\/\.bin:)+\$PATH"/g;
const ADDED_PROGRAMS = ':node_modules';

const textsOf = (words: Word[]): string[] => words.map(({ text }) => text);
export const literal = (text: string): Word => ({ text, source: quote(text), isGlob: false });

function parse(script: string): Pipeline[] | undefined {
  try {
    const pipelines = parseCommandLine(script.replace(ADD_PROGRAMS, ADDED_PROGRAMS));
    // The grammar takes a tilde for a plain character, and the shell does not.
    return pipelines.some(({ after }) => after === '||') || /(^|[\s=:])~/.test(script) ? undefined : pipelines;
  } catch {
    return undefined;
  }
}

function unwrap(words: Word[]): { length: number; withoutCoverage: Word[] } {
  const wrapper = leadingWrapper(textsOf(words));
  if (!wrapper) return { length: 0, withoutCoverage: [] };
  const rest = unwrap(words.slice(wrapper.length));
  const own = wrapper.isCoverage ? [] : words.slice(0, wrapper.length);
  return { length: wrapper.length + rest.length, withoutCoverage: [...own, ...rest.withoutCoverage] };
}

function testIn(words: Word[], directory: string): Step['test'] {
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

class Expansion {
  #scripts = 0;

  constructor(private readonly root: string) {}

  ofScript(script: string, outer: Scope): Step[] | undefined {
    const pipelines = parse(script);
    if (!pipelines || ++this.#scripts > MOST_SCRIPTS) return undefined;
    const scope = { ...outer };
    const steps: Step[] = [];
    for (const { commands } of pipelines) {
      const words = commands[0]?.words ?? [];
      const [name = '', ...args] = textsOf(words);
      if (name === ADDED_PROGRAMS) {
        scope.packageDirectory = scope.directory;
      } else if (name === 'cd') {
        const directory = args.length === 1 && !words[1]?.isGlob && folderAt(scope.directory, args[0] ?? '');
        if (!directory) return undefined;
        scope.directory = directory;
      } else if (name === 'export' && args.every(isAssignment)) {
        scope.prefix = [...scope.prefix, ...words.slice(1)];
      } else if (SHELL_WORD.test(name) || name === 'export' || textsOf(words).every(isAssignment)) {
        return undefined;
      } else {
        steps.push(...this.#ofPipeline(commands, scope));
      }
    }
    return steps;
  }

  #ofPipeline(commands: SimpleCommand[], scope: Scope): Step[] {
    const words = [...scope.prefix, ...(commands[0]?.words ?? [])];
    const { length } = unwrap(words);
    const bare = textsOf(words.slice(length));
    const step: Step = { ...scope, commands, bare, test: testIn(words, scope.directory) };
    if (
      /^(run-s|npm-run-all2?)$/.test(programName(bare[0])) &&
      bare.slice(1).every((name) => /^\w[\w:.-]*$/.test(name))
    ) {
      const script = bare.slice(1).map((name) => `npm run ${name}`);
      return this.ofScript(script.join(' && '), { ...scope, prefix: words.slice(0, length) }) ?? [step];
    }

    const call = scriptCall(bare, this.root, scope.directory);
    if (!call) return [step];
    const passed = words.slice(length + call.argumentsFrom);
    const inner = { directory: call.directory, packageDirectory: call.directory, prefix: words.slice(0, length) };
    const scripts = call.scripts.map(({ text, takesArguments }) =>
      [text, ...(takesArguments ? passed.map(({ source }) => source) : [])].join(' '),
    );
    const parts = scripts.map((script) => this.ofScript(script, inner));
    const steps = parts.flatMap((part) => part ?? []);
    if (parts.includes(undefined) || (commands.length > 1 && steps.length !== 1))
      return [{ ...step, unreadScript: scripts.join(' && ') }];
    return steps.map((each) => ({ ...each, commands: [...each.commands, ...commands.slice(1)] }));
  }
}

/** Nothing if the check uses more of the shell than is understood. */
export function stepsOf(check: string, { root, directory }: Place): Step[] | undefined {
  return new Expansion(root).ofScript(check, { directory: path.posix.join(directory, '.'), prefix: [] });
}

function sourceOf({ words, redirections }: SimpleCommand): string {
  const firstWord = words.findIndex(({ text }) => !isAssignment(text));
  const sources = words.map(({ text, source, isGlob }, index) => {
    if (isGlob && index >= firstWord) return source;
    // With its name in quotes, a variable would be taken for a program.
    const [, name = '', value = text] = /^([\w-]+=)([^]*)$/.exec(text) ?? [];
    return name + quote(value);
  });
  return [...sources, ...redirections].join(' ');
}

/** A command for the shell that runs these steps, starting where the checks do. */
export function commandOf(steps: Step[], place: Place): string {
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
      return { ...command, words: needsEnv ? words.toSpliced(prefix.length, 0, literal('env')) : words };
    });
    parts.push(prefixed.map(sourceOf).join(' | '));
  }
  return parts.join(' && ');
}
