// The model's sandbox. It is there from the start, and is opened anew over what the trial installs and builds.
import fs from 'node:fs';
import path from 'node:path';
import { SUBMODULE_MODE } from '../../git/store.js';
import { stacked, type Layers } from '../../sandbox/linux/layout.js';
import { statOf } from '../../sandbox/paths.js';
import { childrenOf, PathSet, raw, statBelow } from '../../sandbox/raw-paths.js';
import { Queue } from '../../text/promises.js';
import { surroundingsOf } from '../../verify/run/surroundings.js';
import type { Trial, TriedJob } from '../../verify/run/trial.js';
import type { CommandRunner } from '../../workspace/command-runner.js';
import { copyFiles } from '../../workspace/copy-files.js';
import { CopyOnWrite } from '../../workspace/copy-on-write.js';
import { userProgramFolders } from '../../workspace/search-path.js';
import type { Worktree } from '../../workspace/worktree.js';
import type { Checks } from '../checks/checks.js';
import { namedRegistries } from './clean-states.js';
import type { Defer } from '../run/cleanup.js';
import type { Runtime } from '../run/runtime.js';
import { openSandbox, runnerIn, type FileAccess, type SandboxSetup } from './sandbox-setup.js';
import type { Job } from '../task.js';

const PROBE_LIMIT_MS = 60_000;

async function submodulesOf({ root, git }: Worktree): Promise<string[]> {
  if (!fs.existsSync(path.join(root, '.gitmodules'))) return [];
  const entries = (await git.bytes(['ls-files', '-z', '--stage'])).toString('latin1').split('\0');
  return entries.filter((entry) => entry.startsWith(SUBMODULE_MODE)).map((entry) => entry.replace(/^[^\t]*\t/, ''));
}

export class ModelCommands {
  readonly commands: CommandRunner;
  readonly copyOnWrite: CopyOnWrite | undefined;
  /** Installed in folders that only commands see. */
  readonly programs = new Set<string>();
  readonly #queue = new Queue();
  /** What the trial's set-up wrote, and what a configured one did. */
  readonly #installed: Layers[] = [];
  #configured: Layers | undefined;
  /** Set if its commands have the trial's network. */
  #registries: string[] | undefined;
  #latest: SandboxSetup | undefined;
  #hasDependencies = false;
  #isWarm = false;

  private constructor(
    private readonly runtime: Runtime,
    private readonly job: Job,
    access: FileAccess,
    readonly first: SandboxSetup,
    submodules: string[],
    private readonly defer: Defer,
  ) {
    const { worktree } = runtime;
    const { sandbox, launcher } = first;
    const layer = sandbox?.workspaceLayer;
    const kept = { leftovers: () => worktree.rawLeftovers, submodules, onPipe: worktree.notePipe.bind(worktree) };
    this.copyOnWrite = sandbox && layer && new CopyOnWrite(worktree.root, sandbox, layer, launcher, kept);
    this.commands = runnerIn(first, runtime, job, access, { copyOnWrite: this.copyOnWrite });
  }

  /** `setUp` is what a configured set-up wrote. */
  static async open(
    runtime: Runtime,
    job: Job,
    access: FileAccess,
    setUp: Layers | undefined,
    defer: Defer,
  ): Promise<ModelCommands> {
    const registries = job.modelHasNetwork ? await namedRegistries(runtime, job) : undefined;
    const options = {
      layer: 'new',
      registries,
      beneath: setUp,
      isCovered: access.isUnreadable,
      history: access.history,
    } as const;
    const submodules = await submodulesOf(runtime.worktree);
    const model = new ModelCommands(
      runtime,
      job,
      access,
      await openSandbox(runtime, job, defer, options),
      submodules,
      defer,
    );
    model.#configured = setUp;
    model.#registries = registries;
    if (setUp) await model.#listPrograms();
    return model;
  }

  /** Waits for the dependencies. The first job's caches are taken too, once it has been tried. */
  catchUp(checks: Checks, hasNewDownloads = false): Promise<void> {
    return this.#queue.run(async () => {
      const { trial } = checks;
      const setUp = await checks.setUp();
      if (!trial) return;
      const tried = this.#isWarm ? undefined : trial.firstTried;
      const installed = this.#hasDependencies ? [] : setUp;
      if (this.#hasDependencies && !tried && !hasNewDownloads) return;
      const hints = this.#hasDependencies
        ? []
        : checks.failures.map((failure) => `Set-up: ${failure}, so packages may be missing.`);
      [this.#hasDependencies, this.#isWarm] = [true, this.#isWarm || Boolean(tried)];
      for (const layers of installed.toReversed()) await this.#bringIntoWorkspace(layers, trial, true);
      if (tried) await this.#warmUp(tried, trial);
      await this.#reopen(trial, installed, tried, hints);
    });
  }

  async #warmUp({ installed }: TriedJob, trial: Trial): Promise<void> {
    const { worktree } = this.runtime;
    if (!(await this.#bringIntoWorkspace(installed, trial, false))) return;
    // A compiler would take a file that was edited before the trial built for the one that it has compiled.
    const now = new Date();
    for (const { path: file, after } of await worktree.store.differences(trial.options.tree, await worktree.snapshot()))
      if (after && statOf(path.join(worktree.root, file))) fs.lutimesSync(path.join(worktree.root, file), now, now);
  }

  /** What the layers hold in the workspace becomes leftovers there. Returns whether there was any. */
  async #bringIntoWorkspace(layers: Layers, trial: Trial, mayReplace: boolean): Promise<boolean> {
    const { worktree } = this.runtime;
    const tracked = new PathSet(trial.options.tracked.map(raw));
    const added = new Set<string>();
    for (const layer of (layers.folders.get(worktree.root) ?? []).toReversed()) {
      const entriesAt = (file: string): string[] => {
        const [written, present] = [statBelow(layer, file), statBelow(worktree.root, file)];
        if (file === '.git' || tracked.covers(file) || !written || written.isCharacterDevice()) return [];
        const isOurs = added.has(file) || (mayReplace && new PathSet(worktree.rawLeftovers).covers(file));
        if (isOurs || (!present && !tracked.hasAnyIn(file))) return [file];
        return written.isDirectory() && present?.isDirectory() && !worktree.isLeftover(`${file}/`)
          ? childrenOf(layer, file).flatMap(entriesAt)
          : [];
      };
      const entries = childrenOf(layer, '').flatMap(entriesAt);
      const names = entries.map((file) => (statBelow(layer, file)?.isDirectory() ? `${file}/` : file));
      await worktree.addLeftovers(names, () =>
        copyFiles(layer, worktree.root, entries, { mayLink: Boolean(this.copyOnWrite) }),
      );
      for (const file of entries) added.add(file);
    }
    return added.size > 0;
  }

  async #reopen(trial: Trial, installed: Layers[], tried: TriedJob | undefined, hints: string[]): Promise<void> {
    const { runtime, job, first, commands } = this;
    this.#installed.push(...installed);
    const beneath = stacked([
      (this.#latest ?? first).sandbox?.layers,
      trial.caches,
      ...this.#installed,
      this.#isWarm ? trial.firstTried?.installed : undefined,
      this.#configured,
    ]);
    const hasMore = [trial.caches, ...installed, tried?.installed].some((layers) => layers?.folders.size);
    const options = {
      layer: first.sandbox?.workspaceLayer,
      mode: first.sandbox?.mode,
      view: first.view,
      beneath,
      registries: this.#registries,
    };
    if (hasMore) this.#latest = await openSandbox(runtime, job, this.defer, options);
    const opened = this.#latest ?? first;
    commands.moveTo(opened.launcher, {
      ...surroundingsOf(trial, commands.root),
      explain: (result) => [...hints.splice(0), opened.explain(result) ?? []].flat().join(' ') || undefined,
    });
    if (hasMore) await this.#listPrograms();
  }

  async #listPrograms(): Promise<void> {
    const { launcher, variables } = this.commands;
    const folders = [...userProgramFolders(variables), ...(variables.PATH ?? '').split(':')];
    const argv = [
      'ls',
      '-1',
      '--',
      ...folders.filter((folder) => path.isAbsolute(folder) && !/^(\/usr)?\/s?bin$/.test(folder)),
    ];
    const onLine = (name: string): void => void this.programs.add(name);
    await launcher.run({ argv, cwd: '/', readOnlyWorkspace: true, onLine }, { timeoutMs: PROBE_LIMIT_MS });
  }
}
