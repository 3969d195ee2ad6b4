// The folder in which a package manager works. The workspace that its sandbox shows is the base branch's.
import fs from 'node:fs';
import path from 'node:path';
import { commandEvent } from '../../journal/events.js';
import { wholeText } from '../../project/packages/changes.js';
import { toolchainOfManifest } from '../../project/packages/declared.js';
import type { Manager, Resolution } from '../../project/packages/manager.js';
import type { PackageProject } from '../../project/packages/projects.js';
import { textOf } from '../../sandbox/credentials.js';
import { readable } from '../../sandbox/raw-paths.js';
import { quote } from '../../shell/grammar.js';
import { cutOutput } from '../../text/cut-output.js';
import { UserError } from '../../text/errors.js';
import { readPlainFile } from '../../verify/plain-file.js';
import { surroundingsOf } from '../../verify/run/surroundings.js';
import type { Trial } from '../../verify/run/trial.js';
import type { CleanState } from '../../workspace/clean-state.js';
import { describeExit } from '../../workspace/command-runner.js';
import type { Runtime } from '../run/runtime.js';

const MAX_OUTPUT = 6000;

export class ManifestCopy implements Resolution {
  readonly root: string;
  readonly manifests: readonly string[];
  readonly #manager: Manager;
  readonly #outside: string;
  readonly #inside: string;

  constructor(
    private readonly runtime: Pick<Runtime, 'worktree' | 'journal'>,
    private readonly state: CleanState,
    private readonly trial: Trial,
    { manager, root, manifests }: PackageProject,
  ) {
    [this.#manager, this.root, this.manifests] = [manager, root, manifests];
    // npm names a project that has no name after its folder.
    const name = path.basename(state.commands.root);
    this.#outside = path.join(state.scratch.outside, name);
    this.#inside = path.join(state.scratch.inside, name);
  }

  put(file: string, content: Buffer | string): void {
    const isMasked = toolchainOfManifest(file) && !file.endsWith('.yaml');
    fs.mkdirSync(path.dirname(path.join(this.#outside, file)), { recursive: true });
    fs.writeFileSync(path.join(this.#outside, file), (isMasked && this.#manager.mask?.(content.toString())) || content);
  }

  /** The registries' settings that earlier steps left, as the trial has them. */
  addLogins(): void {
    const { folder, files } = this.runtime.worktree.aside.logins;
    for (const file of files.map(readable)) this.put(file, textOf(path.join(folder, file)));
  }

  read(file: string): string {
    return readPlainFile(this.#outside, file) ?? '';
  }

  write(file: string, text: string): void {
    fs.writeFileSync(path.join(this.#outside, file), text);
  }

  readBase(file: string): Promise<string> {
    return wholeText(this.runtime.worktree.store, this.trial.options.baseCommit, file);
  }

  /** As it belongs in the repository. */
  result(file: string): string | undefined {
    const text = readPlainFile(this.#outside, file);
    return text === undefined ? undefined : (this.#manager.unmask?.(text) ?? text);
  }

  async run(script: string, folder = this.root, mayFail?: (output: string) => boolean): Promise<string> {
    const { journal } = this.runtime;
    const { name, preamble } = this.#manager;
    // CI's variables may name another folder for the downloads.
    const { env, path: folders } = surroundingsOf(this.trial, this.state.commands.root);
    const commands = this.state.commands.with({
      path: folders,
      directory: path.join(this.#inside, this.root),
      // A package from git is built as it is fetched. Those of the base are in the cache.
      env: { ...env, GIT_ALLOW_PROTOCOL: 'none', NO_COLOR: '1' },
      explain: () => undefined,
    });
    const ended = await commands.runScript(`${preamble}\ncd ${quote(path.join(this.#inside, folder))}\n${script}`);
    const output = journal.redactor.redact(ended.output).replaceAll(`${this.#inside}/`, '');
    journal.emit(
      commandEvent('Packages', {
        ...ended,
        command: journal.redactor.redact(script),
        output: cutOutput(output, MAX_OUTPUT),
      }),
    );
    if (ended.exitCode === 0 || mayFail?.(output)) return output;
    throw new UserError(`${name} failed (${describeExit(ended)}).\n${cutOutput(output.trim(), MAX_OUTPUT)}`);
  }

  remove(): void {
    fs.rmSync(this.#outside, { recursive: true, force: true });
  }
}
