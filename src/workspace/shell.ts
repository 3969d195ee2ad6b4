import type { Variables } from '../sandbox/environment.js';
import { commandSource, commandText, parseCommandLine, quote, type Pipeline } from '../sandbox/grammar.js';
import type { Limits, ProcessResult } from '../sandbox/launcher.js';
import type { Byproducts } from './byproducts.js';
import { commandsIn, folderAfterCd, isCd } from './command-line.js';
import type { CommandRunner } from './command-runner.js';
import { isReadOnlyCommand } from './read-only-commands.js';
import type { UnreadablePaths } from './unreadable-paths.js';

export interface ShellOptions {
  /** The model may run these as they are written, even where they are beyond its grammar. */
  checks: readonly string[];
  /** Points the model's git commands at the commit being worked on, where no sandbox does. */
  gitEnv: Variables;
}

/** Runs the model's commands, a pipeline at a time. */
export class Shell {
  constructor(
    private readonly runner: CommandRunner,
    private readonly unreadable: UnreadablePaths,
    private readonly byproducts: Byproducts,
    private readonly options: ShellOptions,
  ) {}

  /** The simple commands that must all be allowed before any of `line` runs. */
  commandsIn(line: string): { text: string; certain?: string }[] {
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
    await unreadable.refresh();
    unreadable.checkArguments(argv.slice(1), runner.cwd);
    const run = (): Promise<ProcessResult> => runner.run(argv, limits, { hidden: unreadable.paths, readOnlyWorkspace });
    if (readOnlyWorkspace) return run();
    unreadable.expire();
    return this.byproducts.around([argv.join(' ')], run);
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
    return this.byproducts.aroundCheck(() => this.runner.runScript(check, {}, limits));
  }

  async #runPipeline({ commands }: Pipeline, cwd: string, limits: Limits): Promise<ProcessResult> {
    const { runner, unreadable } = this;
    const texts = commands.map(commandText);
    // Only now is it known which `cd` was reached, and what the commands before this one have written.
    await unreadable.refresh();
    for (const command of commands) unreadable.check(command, cwd);
    if (!texts.every(isReadOnlyCommand)) unreadable.expire();
    const gitEnv = Object.entries(this.options.gitEnv).map(([name, value]) => `${name}=${quote(value)} `);
    const sources = commands.map(
      (command) => (command.words[0]?.text === 'git' ? gitEnv.join('') : '') + commandSource(command),
    );
    return this.byproducts.around(texts, () =>
      runner.run(runner.launcher.shell(sources.join(' | ')), limits, { cwd, hidden: unreadable.paths }),
    );
  }
}
