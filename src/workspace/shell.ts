import path from 'node:path';
import { strongest, type Purpose } from '../programs/purpose.js';
import { filesOnDisk } from '../shell/disk-files.js';
import { unwrapped } from '../shell/wrappers.js';
import type { Variables } from '../sandbox/environment.js';
import { commandSource, commandText, parseCommandLine, quote, type Pipeline } from '../shell/grammar.js';
import type { Limits, ProcessResult } from '../sandbox/launcher.js';
import { commandsIn, folderAfterCd, isCd, type LineCommand } from './command-line.js';
import { purposeOf, purposeOfCheck, type ProjectCommands } from './command-purpose.js';
import type { CommandRunner } from './command-runner.js';
import { pipelineScript } from './pipeline-script.js';
import { isReadOnlyCommand } from './read-only-commands.js';
import type { UnreadablePaths } from './unreadable-paths.js';
import type { Dropped } from './command-output.js';
import type { Worktree } from './worktree.js';

type Run = () => Promise<ProcessResult>;

interface ShellOptions {
  /** The model may run these as they are written, even where they are beyond its grammar. */
  checks: readonly string[];
  /** Points the model's git commands at the commit being worked on, where no sandbox does. */
  gitEnv: Variables;
  /** The model's git commands wait for this. */
  historyFetched?: () => Promise<unknown>;
  /** The checks that the project's files imply, whether or not the settings replace them. */
  detectedChecks: readonly string[];
  /** Stops the run's clock, if it has one, while a check runs. */
  untimed?: (run: Run) => Promise<ProcessResult>;
}

const MAX_NAMED = 5;

/** A command that is allowed because it only reads must never be a program of that name from the workspace. */
const isSystemProgram = (program = ''): boolean => program === 'git' || isReadOnlyCommand(program);

const isGit = (words: readonly string[]): boolean => unwrapped(words)[0] === 'git';

function named(files: string[]): string {
  const more = files.length - MAX_NAMED;
  return files.slice(0, MAX_NAMED).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

function describeDropped({ created, restored }: Dropped): string {
  const sentences = [
    created.length > 0 && `Left out of the change, as by-products: ${named(created)}.`,
    restored.length > 0 && `Put back as before this check: ${named(restored)}.`,
  ].filter(Boolean);
  const remedy = 'To keep such a file, edit it, run its generator alone, or use an update option such as -u.';
  return sentences.length > 0 ? `[${sentences.join(' ')} ${remedy}]\n` : '';
}

/** Runs the model's commands, a pipeline at a time. */
export class Shell {
  constructor(
    private readonly runner: CommandRunner,
    private readonly unreadable: UnreadablePaths,
    private readonly worktree: Worktree,
    private readonly options: ShellOptions,
  ) {}

  /** The simple commands that must all be allowed before any of `line` runs. */
  commandsIn(line: string): LineCommand[] {
    if (this.options.checks.includes(line.trim())) return [{ text: line.trim() }];
    return commandsIn(line, this.runner, this.unreadable);
  }

  async hiddenFromModel(): Promise<string[]> {
    await this.unreadable.refresh();
    return [...(await this.runner.hiddenPaths()), ...this.unreadable.paths];
  }

  /** A program with arguments that the model had a say in. No shell is involved. */
  async runArguments(argv: readonly string[], limits: Limits, readOnlyWorkspace: boolean): Promise<ProcessResult> {
    const { runner, unreadable } = this;
    if (isGit(argv)) await this.options.historyFetched?.();
    await unreadable.refresh();
    unreadable.checkArguments(argv.slice(1), runner.cwd);
    const env = isSystemProgram(argv[0]) ? {} : runner.projectPath();
    const run = (): Promise<ProcessResult> =>
      runner.run(argv, limits, { env, hidden: unreadable.paths, readOnlyWorkspace });
    const purpose = purposeOf(argv, this.#project(runner.cwd));
    if (readOnlyWorkspace) return purpose === 'check' ? this.#untimed(run) : run();
    unreadable.expire();
    return this.#runFor(purpose, run);
  }

  /** A line of the model's, once it has been permitted. */
  async runLine(line: string, limits: Limits): Promise<ProcessResult> {
    if (this.options.checks.includes(line.trim())) return this.#runCheck(line.trim(), limits);
    const total: ProcessResult = { exitCode: 0, output: '', timedOut: false, ms: 0 };
    let { cwd } = this.runner;
    for (const pipeline of parseCommandLine(line)) {
      if (pipeline.after === (total.exitCode === 0 ? '||' : '&&')) continue;
      const [first] = pipeline.commands;
      if (isCd(first)) {
        const folder = first?.words[1]?.text ?? '';
        const target = folderAfterCd(this.runner.root, cwd, folder);
        if (!target) total.output += `cd: ${folder}: no such folder\n`;
        total.exitCode = target ? 0 : 1;
        cwd = target ?? cwd;
        continue;
      }
      const result = await this.#runPipeline(pipeline, cwd, { ...limits, timeoutMs: limits.timeoutMs - total.ms });
      Object.assign(total, result, { output: total.output + result.output, ms: total.ms + result.ms });
      if (result.timedOut) break;
    }
    return total;
  }

  #runCheck(check: string, limits: Limits): Promise<ProcessResult> {
    this.unreadable.expire();
    const purpose = purposeOfCheck(check, this.#project(this.runner.cwd));
    return this.#untimed(() => this.#runFor(purpose, () => this.runner.runScript(check, {}, limits)));
  }

  async #runPipeline({ commands }: Pipeline, cwd: string, limits: Limits): Promise<ProcessResult> {
    const { runner, unreadable } = this;
    const texts = commands.map(commandText);
    if (commands.some(({ words }) => isGit(words.map(({ text }) => text)))) await this.options.historyFetched?.();
    // Only now is it known which `cd` was reached, and what the commands before this one have written.
    await unreadable.refresh();
    for (const command of commands) unreadable.check(command, cwd);
    const readOnlyWorkspace = texts.every(isReadOnlyCommand);
    if (!readOnlyWorkspace) unreadable.expire();
    const sources = commands.map((command) => {
      const program = command.words[0]?.text;
      const env = program === 'git' ? this.options.gitEnv : isSystemProgram(program) ? {} : runner.projectPath(cwd);
      return [...Object.entries(env).map(([name, value]) => `${name}=${quote(value)}`), commandSource(command)].join(
        ' ',
      );
    });
    const project = this.#project(cwd);
    const purposes = commands.map((command) => {
      const words = command.words.map(({ text }) => text);
      return isReadOnlyCommand(commandText(command)) ? undefined : purposeOf(words, project);
    });
    const deciding = purposes.findLastIndex((purpose) => purpose && purpose !== 'edit');
    const argv = runner.launcher.shell(pipelineScript(sources, deciding));
    return this.#runFor(strongest(purposes), () =>
      runner.run(argv, limits, { cwd, hidden: unreadable.paths, readOnlyWorkspace }),
    );
  }

  #project(cwd: string): ProjectCommands {
    const { root } = this.runner;
    return {
      checks: [...this.options.checks, ...this.options.detectedChecks],
      directory: path.relative(root, cwd).replaceAll(path.sep, '/') || '.',
      files: filesOnDisk(root),
    };
  }

  #untimed(run: Run): Promise<ProcessResult> {
    return this.options.untimed?.(run) ?? run();
  }

  /** Keeps what the command writes by the way out of the change, and says so in its output. */
  async #runFor(purpose: Purpose | undefined, run: Run): Promise<ProcessResult> {
    if (!purpose || purpose === 'edit') return run();
    const start = purpose === 'build' ? run : (): Promise<ProcessResult> => this.#untimed(run);
    const { result, dropped } = await this.worktree.keepingWhatWasMeant(purpose, start);
    const note = describeDropped(dropped);
    return note ? { ...result, output: `${result.output.trimEnd()}\n${note}`.replace(/^\n/, '') } : result;
  }
}
