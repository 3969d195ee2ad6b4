// Everything that the checks may lead to, before or after a change. In doubt a command counts, since this guards the checks.
import { basename, dirname, join } from 'node:path/posix';
import { isFixtureOrExample, type FileVersions } from '../../project/dependencies.js';
import { everyCall, expandCommand, expandScript, type ShellCall, type ScriptFiles } from '../../shell/expand.js';
import { onlyPackageScripts, packageScripts } from '../../shell/tasks/package-scripts.js';
import { isAssignment, type Words } from '../../shell/words.js';
import { linesOf } from '../../text/manifests.js';

export interface CheckCommands {
  checks: readonly string[];
  /** Where they start. If that is unknown, they may run anywhere. */
  directory?: string;
}

const TASK_FILES: [name: RegExp, program: RegExp][] = [
  [/^((GNUm|M|m)akefile(\.am|\.in)?|.*\.mk)$/, /\bg?make\b/],
  [/^\.?[jJ]ustfile$/, /\bjust\b/],
  [/^Rakefile$/, /\brake\b/],
  [/^Taskfile\.ya?ml$/, /\btask\b/],
];
const INTERPRETER = /^(node|tsx|ts-node|bun|deno|(ba|z|da)?sh|python[\d.]*|ruby|perl|php|pwsh|source|\.)$/;
const TAKES_SCRIPT = /^(-r|-c|--(config|require|import|loader|rcfile|settings))$/;
const RUNS_SCRIPTS = /^(npm|pnpm|yarn|bun|run-[sp]|npm-run-all2?|turbo|lerna|nx)$/;
const IN_WORKSPACES = /\b(turbo|lerna|nx|workspaces?)\b|\s(-r|-ws?|-F|--recursive|--filter)\b/;

export const isTaskFile = (file: string): boolean => TASK_FILES.some(([name]) => name.test(basename(file)));

/** A file whose commands lead on to others, and so is needed even if it is unchanged. */
export const holdsCommands = (file: string): boolean =>
  basename(file) === 'package.json' || file.endsWith('.sh') || isTaskFile(file);

/** Names inside an argument too, as in `--config=a.js` and a Rakefile's `sh "ruby a.rb"`. */
export const wordsOf = (text: string): string[] => text.split(/[\s'"=;&|()\\]+/).filter(Boolean);

/** The files that a command executes or takes settings from. Those that it only reads, as a linter does, are not. */
function scriptsNamedBy({ written, words: [program] }: ShellCall): string[] {
  const words = written
    .slice(
      Math.max(
        0,
        written.findIndex((word) => !isAssignment(word)),
      ),
    )
    .flatMap(wordsOf);
  const interpreter = words.findIndex(
    (word, index) => INTERPRETER.test(basename(word)) && (word !== '.' || index === 0),
  );
  const [module] = words.flatMap((word, index) => (words[index - 1] === '-m' ? `${word.replaceAll('.', '/')}.py` : []));
  const onlyReads = words.includes('--check');
  const rest = interpreter < 0 || onlyReads ? [] : words.slice(interpreter + 1);
  const script =
    module ?? rest.find((word, index) => /^[^-].*[./]/.test(word) && !TAKES_SCRIPT.test(rest[index - 1] ?? ''));
  const settings = words.filter((_, index) => TAKES_SCRIPT.test(words[index - 1] ?? ''));
  return [words[0], onlyReads ? undefined : program, script, ...settings].flatMap((word) => word ?? []);
}

/** Without Make's `@`, a list's dash, and with `$(PYTHON)` as a variable. */
const asShellLine = (line: string): string => line.replace(/^[@+ -]+/, '').replace(/\$\((\w+)\)/g, '${$1}');

function versionOf(files: readonly FileVersions[], side: 'oldText' | 'newText'): ScriptFiles {
  const texts = new Map(files.filter((file) => file[side]).map((file) => [file.path, file[side]]));
  // Task files and shell scripts count whole, which covers the pattern rules and variables that the expander cannot follow.
  return onlyPackageScripts({
    paths: [...texts.keys()],
    has: (file) => texts.has(file),
    read: (file) => texts.get(file),
  });
}

export class ReachableCommands {
  /** Each command as it was written. */
  readonly #commands = new Set<string>();
  readonly #words = new Set<string>();
  readonly #namedFiles = new Set<string>();
  /** Of the package scripts that are reached. */
  readonly #scriptTexts = new Set<string>();
  readonly #scriptNames = new Set<string>();
  readonly #versions: ScriptFiles[];

  constructor(
    files: readonly FileVersions[],
    private readonly place: CheckCommands,
  ) {
    this.#versions = [versionOf(files, 'oldText'), versionOf(files, 'newText')];
    const manifests = files.filter(({ path }) => basename(path) === 'package.json');
    const starts =
      place.directory === undefined ? ['.', ...manifests.map(({ path }) => dirname(path))] : [place.directory];
    for (const start of new Set(starts)) for (const check of place.checks) this.#add(check, start);

    const waiting = new Set(files.filter((file) => holdsCommands(file.path) && !manifests.includes(file)));
    for (let known = -1; known < this.#commands.size;) {
      known = this.#commands.size;
      for (const file of waiting) {
        if (!this.names(file.path) && !this.usesTaskFile(file.path)) continue;
        waiting.delete(file);
        const texts = [file.oldText, file.newText];
        // A task file is no shell script, but any of its lines may be one.
        const scripts = isTaskFile(file.path) ? texts.flatMap(linesOf).map(asShellLine) : texts;
        for (const start of new Set([...starts, dirname(file.path)]))
          for (const script of new Set(scripts)) this.#add(script, start);
      }
    }
  }

  #add(script: string, directory: string): void {
    for (const files of this.#versions) {
      const calls = everyCall(expandScript(script, directory, files));
      // `retry npm test`: a program that is not known may start the rest of its words.
      const started = calls.flatMap(({ inner, written, directory: folder }) => {
        const words: Words = inner.length > 0 ? [] : written.flatMap(wordsOf);
        const start = words.findIndex((word) => RUNS_SCRIPTS.test(word));
        return start > 0 ? everyCall(expandCommand(words.slice(start), folder, files)) : [];
      });
      for (const call of [...calls, ...started]) this.#note(call);
    }
  }

  #note(call: ShellCall): void {
    const { written, words, tasks, origin } = call;
    this.#commands.add(written.join(' '));
    this.#scriptTexts.add(origin.script.source);
    for (const word of written.flatMap(wordsOf)) this.#words.add(word);
    for (const file of scriptsNamedBy(call)) this.#namedFiles.add(file);
    if (!RUNS_SCRIPTS.test(basename(words[0] ?? ''))) return;
    for (const task of tasks) for (const hook of ['pre', '', 'post']) this.#scriptNames.add(hook + task);
  }

  runs(program: RegExp): boolean {
    return [...this.#commands].some((command) => program.test(command));
  }

  names(file: string): boolean {
    return [...this.#namedFiles].some((word) => {
      const name = join(word).replace(/^(\.\.\/|\$\{?\w+\}?\/|\/)+/, '');
      return file === name || (/[./]/.test(word) && file.endsWith(`/${name}`));
    });
  }

  /** Whether the checks run in the file's folder or below it, or with `below`, also above it. */
  enters(file: string, below: boolean): boolean {
    const { checks, directory } = this.place;
    if (isFixtureOrExample(file, { checks, directory: directory ?? '' })) return false;
    if (directory === undefined) return true;
    const [folder, start] = [join('/', dirname(file), '/'), join('/', directory, '/')];
    if (start.startsWith(folder) || (folder.startsWith(start) && (below || this.runs(IN_WORKSPACES)))) return true;
    return [...this.#words].some((word) => join(start, word, '/') === folder);
  }

  /** Those scripts in one version of a package.json that the checks can come to. */
  scriptsIn(file: string, text: string): Record<string, string> {
    const scripts = packageScripts({ has: () => true, read: () => text }, '.');
    // A script that is run from a folder which the expander could not follow is still known by its name.
    const isReached = ([name, script]: [string, string]): boolean =>
      (script !== '' && this.#scriptTexts.has(script)) || this.#scriptNames.has(name);
    return Object.fromEntries(this.enters(file, false) ? [...scripts].filter(isReached) : []);
  }

  usesTaskFile(file: string): boolean {
    return (
      TASK_FILES.some(([name, program]) => name.test(basename(file)) && this.runs(program)) && this.enters(file, true)
    );
  }
}
