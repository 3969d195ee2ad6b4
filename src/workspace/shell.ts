import path from 'node:path';
import type { Variables } from '../sandbox/environment.js';
import {
  commandSource,
  commandText,
  parseCommandLine,
  quote,
  simpleCommandsOf,
  type Pipeline,
  type SimpleCommand,
} from '../sandbox/grammar.js';
import type { ProcessResult, Launch, Launcher, Limits } from '../sandbox/launcher.js';
import { UserError } from '../text/errors.js';
import { UnreadablePaths } from './unreadable-paths.js';
import { INSPECTION_COMMANDS, refuseWritingOptions } from './read-only-commands.js';
import { confine, statIfPresent } from './paths.js';
import type { Worktree } from './worktree.js';

export interface ShellOptions {
  /** From the root. */
  directory: string;
  checks: readonly string[];
  /** Further commands whose new files are by-products, such as `npm test` when the check is what that runs. */
  testCommands: readonly string[];
  /** Points the model's git commands at the commit being worked on, where no sandbox does. */
  gitEnv: Variables;
  /** What in the workspace is hidden from a command, as absolute paths. */
  hidden(): Promise<string[]>;
  /** What to add to the output of a command that the sandbox may have hindered. */
  explain(finished: ProcessResult): string | undefined;
}

export function describeExit({ exitCode, timedOut }: Pick<ProcessResult, 'exitCode' | 'timedOut'>): string {
  if (timedOut) return 'timed out, and was ended with all its children';
  return exitCode === null ? 'killed' : `exit code ${exitCode}`;
}

const isCd = (command: SimpleCommand | undefined): boolean => command?.words[0]?.text === 'cd';

const onlyLooks = (command: string): boolean =>
  INSPECTION_COMMANDS.some((name) => `${command} `.startsWith(`${name} `));

/** Runs commands in the workspace: the model's, a pipeline at a time, and the maintainer's, as they are written. */
export class Shell {
  /** Told when the model has run a check exactly as the harness would. */
  onCheck: (check: string, tree: string, finished: ProcessResult) => void = () => undefined;
  /** What the model's own commands may not show. The checks run without it. */
  concealment: UnreadablePaths;
  readonly cwd: string;
  readonly #checkParts: string[];

  constructor(
    private readonly launcher: Launcher,
    private readonly worktree: Worktree,
    private readonly options: ShellOptions,
  ) {
    this.concealment = UnreadablePaths.none(worktree.root);
    this.cwd = path.join(worktree.root, options.directory);
    this.#checkParts = [...options.checks, ...options.testCommands].flatMap((check) => simpleCommandsOf(check) ?? []);
  }

  /** The simple commands that must all be allowed before any of `line` runs. */
  commandsIn(line: string): { text: string; certain?: string }[] {
    if (this.options.checks.includes(line.trim())) return [{ text: line.trim() }];
    let cwd = this.cwd;
    return parseCommandLine(line).flatMap(({ commands }) =>
      commands.map((command) => {
        refuseWritingOptions(command);
        if (isCd(command) && (commands.length > 1 || command.words.length !== 2 || command.words[1]?.isGlob)) {
          throw new UserError('cd takes the name of one folder, and cannot be piped.');
        }
        this.concealment.check(command, cwd);
        if (isCd(command)) cwd = this.#folder(cwd, command.words[1]?.text ?? '') ?? cwd;
        const text = commandText(command);
        return { text, certain: command.words.some(({ isGlob }) => isGlob) ? text.split(/[*?[{]/)[0] : undefined };
      }),
    );
  }

  /** A command from the settings, which may use the whole shell. */
  runScript(script: string, limits: Limits, more?: Partial<Launch>): Promise<ProcessResult> {
    return this.run(this.launcher.strictShell(script), limits, more).finally(() => this.concealment.expire());
  }

  async run(argv: readonly string[], limits: Limits, more?: Partial<Launch>): Promise<ProcessResult> {
    const hidden = [...(await this.options.hidden()), ...(more?.hidden ?? [])];
    const finished = await this.launcher.run({ argv, cwd: this.cwd, ...more, hidden }, limits);
    const hint = more?.network ? undefined : this.options.explain(finished);
    return hint ? { ...finished, output: `${finished.output.trimEnd()}\n[${hint}]\n` } : finished;
  }

  async hiddenFromModel(): Promise<string[]> {
    await this.concealment.refresh();
    return [...(await this.options.hidden()), ...this.concealment.paths];
  }

  /** A program with arguments that the model had a say in. No shell is involved. */
  async runArguments(argv: readonly string[], limits: Limits, readOnlyWorkspace: boolean): Promise<ProcessResult> {
    await this.concealment.refresh();
    this.concealment.checkArguments(argv.slice(1), this.cwd);
    if (!readOnlyWorkspace) this.concealment.expire();
    const run = (): Promise<ProcessResult> =>
      this.run(argv, limits, { hidden: this.concealment.paths, readOnlyWorkspace });
    return !readOnlyWorkspace && this.#isCheck(argv.join(' ')) ? this.worktree.withByproducts(run) : run();
  }

  /** A line of the model's, once it has been permitted. */
  async runLine(line: string, limits: Limits): Promise<ProcessResult> {
    if (this.options.checks.includes(line.trim())) return this.#runCheck(line.trim(), limits);
    const total: ProcessResult = { exitCode: 0, output: '', timedOut: false, ms: 0 };
    let cwd = this.cwd;
    for (const pipeline of parseCommandLine(line)) {
      if (pipeline.after === (total.exitCode === 0 ? '||' : '&&')) continue;
      const [first] = pipeline.commands;
      if (isCd(first)) {
        const folder = first?.words[1]?.text ?? '';
        const target = this.#folder(cwd, folder);
        if (!target) total.output += `cd: ${folder}: no such folder\n`;
        total.exitCode = target ? 0 : 1;
        cwd = target ?? cwd;
        continue;
      }
      const finished = await this.#runPipeline(pipeline, cwd, { ...limits, timeoutMs: limits.timeoutMs - total.ms });
      Object.assign(total, finished, { output: total.output + finished.output, ms: total.ms + finished.ms });
      if (finished.timedOut) break;
    }
    return total;
  }

  #folder(cwd: string, name: string): string | undefined {
    const { root } = this.worktree;
    const target = path.join(root, confine(root, path.isAbsolute(name) ? name : `${cwd}/${name}`));
    return statIfPresent(target)?.isDirectory() ? target : undefined;
  }

  #runCheck(check: string, limits: Limits): Promise<ProcessResult> {
    const hadByproducts = this.worktree.hasByproducts;
    return this.worktree.withByproducts(async (tree) => {
      const finished = await this.runScript(check, limits);
      if (!hadByproducts) this.onCheck(check, tree, finished);
      return finished;
    });
  }

  async #runPipeline({ commands }: Pipeline, cwd: string, limits: Limits): Promise<ProcessResult> {
    // Only now is it known which `cd` was reached, and what the commands before this one have written.
    await this.concealment.refresh();
    for (const command of commands) this.concealment.check(command, cwd);
    if (!commands.map(commandText).every(onlyLooks)) this.concealment.expire();
    const gitEnv = Object.entries(this.options.gitEnv).map(([name, value]) => `${name}=${quote(value)} `);
    const sources = commands.map(
      (command) => (command.words[0]?.text === 'git' ? gitEnv.join('') : '') + commandSource(command),
    );
    const run = (): Promise<ProcessResult> =>
      this.run(this.launcher.shell(sources.join(' | ')), limits, { cwd, hidden: this.concealment.paths });
    return commands.map(commandText).some((text) => this.#isCheck(text)) ? this.worktree.withByproducts(run) : run();
  }

  #isCheck(command: string): boolean {
    return this.#checkParts.some((check) => ` ${command} `.includes(` ${check} `));
  }
}
