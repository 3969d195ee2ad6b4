import fs from 'node:fs';
import path from 'node:path';
import type { Variables } from '../sandbox/environment.js';
import type { Launch, Launcher, Limits, ProcessResult } from '../sandbox/launcher.js';
import type { CopyOnWrite } from './copy-on-write.js';
import { extendedPath, programFolders } from './search-path.js';

export interface CommandOptions {
  root: string;
  /** Where commands start, from the root. */
  directory: string;
  /** For the maintainer's own commands. */
  limits: Limits;
  /** What in the workspace is hidden from every command, as absolute paths. */
  hidden(): Promise<string[]>;
  /** What to add to the output of a command that the sandbox may have hindered. */
  explain(result: ProcessResult): string | undefined;
  /** Starts each command, if the real workspace must be brought up to date after it. */
  copyOnWrite?: CopyOnWrite;
  /** The only folders of the workspace, from the root, that go on PATH. By default, any that could hold programs. */
  programFolders?: readonly string[];
  /** For every command. */
  env?: Variables;
  /** Folders that go before all others on PATH. */
  path?: readonly string[];
}

export function describeExit({ exitCode, timedOut }: Pick<ProcessResult, 'exitCode' | 'timedOut'>): string {
  if (timedOut) return 'timed out, and was ended with all its children';
  return exitCode === null ? 'killed' : `exit code ${exitCode}`;
}

/** Runs a command in the workspace, with the hidden paths covered. */
export class CommandRunner {
  readonly root: string;
  readonly cwd: string;

  constructor(
    public launcher: Launcher,
    private options: CommandOptions,
  ) {
    this.root = options.root;
    this.cwd = path.resolve(options.root, options.directory);
  }

  /** Another runner in the same sandbox. */
  with(options: Partial<CommandOptions>): CommandRunner {
    return new CommandRunner(this.launcher, { ...this.options, ...options });
  }

  /** Later commands run in another sandbox. */
  moveTo(launcher: Launcher, options: Pick<CommandOptions, 'explain' | 'env' | 'path'>): void {
    this.launcher = launcher;
    this.options = { ...this.options, ...options };
  }

  /** What a script would get. */
  get variables(): Variables {
    return this.launcher.variablesFor({ env: { ...this.options.env, ...this.projectPath() } });
  }

  hiddenPaths(): Promise<string[]> {
    return this.options.hidden();
  }

  /** Whether commands find this file, which is given from the root. */
  sees(file: string): boolean {
    const { copyOnWrite } = this.options;
    const found = copyOnWrite ? copyOnWrite.locate(file) : path.join(this.root, file);
    try {
      // A link may lead to a place that only commands see, as a virtualenv's interpreter does.
      return found !== undefined && !fs.lstatSync(found).isDirectory();
    } catch {
      return false;
    }
  }

  /** PATH with the project's installed programs. Nothing on Windows, where it is left as it is. */
  projectPath(cwd = this.cwd): Variables {
    const env = this.launcher.variablesFor(this.options);
    if (process.platform === 'win32' || !env.PATH) return {};
    const folders = this.options.programFolders ?? programFolders(path.relative(this.root, cwd) || '.');
    const absolute = folders.map((folder) => path.join(this.root, folder)).filter((folder) => !folder.includes(':'));
    return { PATH: extendedPath(env, [...(this.options.path ?? []), ...absolute]) };
  }

  get limits(): Limits {
    return this.options.limits;
  }

  /** A command from the settings, which may use the whole shell. */
  runScript(script: string, more?: Partial<Launch>, limits = this.options.limits): Promise<ProcessResult> {
    return this.run(this.launcher.strictShell(script), limits, {
      ...more,
      env: { ...this.projectPath(), ...more?.env },
    });
  }

  /** With the machine's own PATH, unless `more` gives another. */
  async run(argv: readonly string[], limits: Limits, more?: Partial<Launch>): Promise<ProcessResult> {
    const hidden = [...(await this.hiddenPaths()), ...(more?.hidden ?? [])];
    const launch = { argv, cwd: this.cwd, ...more, env: { ...this.options.env, ...more?.env }, hidden };
    const start = (ready: Launch): Promise<ProcessResult> => this.launcher.run(ready, limits);
    const result = await (this.options.copyOnWrite?.around(launch, start) ?? start(launch));
    const hint = more?.network ? undefined : this.options.explain(result);
    return hint ? { ...result, output: `${result.output.trimEnd()}\n[${hint}]\n` } : result;
  }
}
