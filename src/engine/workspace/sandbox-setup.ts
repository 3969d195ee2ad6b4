// Chooses what a task's commands may reach, and builds the launcher that holds them to it.
import fs from 'node:fs';
import path from 'node:path';
import type { Environment } from '../../git/git.js';
import type { OlderCommits } from '../../git/history.js';
import { submoduleFolders } from '../../git/submodule-folders.js';
import { sanitizedNpmrc, secretPaths } from '../../sandbox/credentials.js';
import { DIST_INSIDE, forwardPorts, proxyVariables, trialVariables } from '../../sandbox/linux/port-forward.js';
import {
  namedVariables,
  networkVariables,
  passedVariables,
  registryVariables,
  scrubbedEnvironment,
  upstreamProxy,
  withoutSecrets,
  type Variables,
} from '../../sandbox/environment.js';
import { Launcher, NO_SANDBOX, type ProcessResult } from '../../sandbox/launcher.js';
import { withoutPathTokens } from '../../sandbox/package-settings.js';
import { isWithin, realPathOf } from '../../sandbox/paths.js';
import { networkHint } from '../../sandbox/network-hints.js';
import type { SandboxOptions } from '../../sandbox/linux/prepare.js';
import { Sandbox } from '../../sandbox/linux/sandbox.js';
import { INSIDE, type SandboxPaths } from '../../sandbox/linux/visibility.js';
import type { PathTest } from '../../settings/protected-paths.js';
import type { Settings } from '../../settings/schema.js';
import { UserError } from '../../text/errors.js';
import type { TrialState } from '../../workspace/clean-state.js';
import { CommandRunner, type CommandOptions } from '../../workspace/command-runner.js';
import { hiddenFinder } from '../../workspace/hidden.js';
import type { TreeCopy } from '../../workspace/tree-copy.js';
import { objectFoldersOf, skipCoveredFiles, writeGitShim, writeGitView } from '../../workspace/git-view.js';
import type { Defer } from '../run/cleanup.js';
import type { Runtime } from '../run/runtime.js';
import type { Job } from '../task.js';

/** What a task's commands may see. */
export interface FileAccess {
  /** Where commands start, from the root. */
  directory: string;
  /** What no command may see. */
  isHidden: PathTest;
  hidesTrackedFiles: boolean;
  /** For the model, by the rules. */
  mayRead: PathTest;
  restrictsReading: boolean;
  /** What the model's commands may not see, if that is anything in git's index. */
  isUnreadable?: PathTest;
  /** For the model alone. If it arrived between two runs of a check, the fix would get the credit for the difference. */
  history?: OlderCommits;
}

/** The folder that commands get in place of `.git`, and the object folders that it borrows from. */
interface GitView {
  gitView: string;
  objects: readonly string[];
}

interface PhaseOptions extends Omit<SandboxOptions, 'scratch'> {
  /** Where git stands, if not at the task's start. Its tree is that of the store's index. */
  commit?: string;
  /** The tracked files that commands will find covered. */
  isCovered?: PathTest;
  history?: OlderCommits;
  /** That of an earlier sandbox, in place of a new one. */
  view?: GitView;
  /** Shown in the workspace's place. */
  copy?: TreeCopy;
  /** Makes it a sandbox of the trial, which reaches these and the public network. */
  registries?: readonly string[];
}

export interface SandboxSetup {
  view: GitView;
  trial?: TrialState;
  launcher: Launcher;
  /** Nothing with `sandbox: none`. */
  sandbox?: Sandbox;
  /** An empty folder that commands can write and the harness can read. */
  scratch: { outside: string; inside: string };
  /** What the model's git commands need in order to see the commit being worked on. */
  gitEnv: Variables;
  coversTrackedFiles: boolean;
  explain: (result: ProcessResult) => string | undefined;
  /** For the model. */
  fact: string;
}

/** Without a network npm waits for minutes, in silence, before it fails, and uv fails on what its cache holds. */
const FAIL_FAST: Variables = { npm_config_fetch_retries: '0', PIP_RETRIES: '0', CARGO_NET_RETRY: '0', UV_OFFLINE: '1' };

/** A fork's code gets no way out, and must have the sandbox. */
export function settingsForFork(settings: Settings): Settings {
  if (settings.sandbox === 'none') {
    throw new UserError("A fork's code always needs the sandbox. Remove `sandbox: none`, and use a Linux runner.");
  }
  return { ...settings, services: [], allowed_domains: [] };
}

function hostPaths(paths: readonly string[], home = ''): string[] {
  return paths.map((file) => file.replace(/^~(?=\/)/, home)).filter((file) => path.isAbsolute(file));
}

/** The sandbox's view, with `.git` replaced by the harness's harmless copy. */
function sandboxPathsOf(
  { worktree, folder, env, distDir, originalRoot }: Runtime,
  settings: Settings,
  gitView: string,
  objects: readonly string[],
): SandboxPaths {
  const { root, checkout } = worktree;
  const elsewhere = [checkout.commonDir, checkout.gitDir].filter((gitDir) => !isWithin(gitDir, root));
  return {
    env,
    workspace: root,
    alsoAt: originalRoot,
    gitView,
    visible: [...hostPaths(settings.visible_paths, env.HOME), folder.pinned],
    hidden: [
      ...hostPaths(settings.hidden_paths, env.HOME),
      ...elsewhere,
      ...(isWithin(root, folder.root) ? [] : [folder.root]),
    ],
    binds: [
      ...objects.map((source, index) => ({ source, at: `${INSIDE}/objects-${index}` })),
      { source: distDir, at: DIST_INSIDE },
    ],
  };
}

/** Whether `hidden_paths` names anything in the repository, however it is spelled. */
export function hidesRepositoryPaths({ env, worktree }: Runtime, { hidden_paths: hidden }: Settings): boolean {
  const outside = hostPaths(hidden, env.HOME).filter((file) => !isWithin(realPathOf(file) ?? file, worktree.root));
  return outside.length < hidden.length;
}

/** Globs, from the root, for what must be hidden inside the workspace. */
export function hiddenGlobsOf(runtime: Runtime, settings: Settings): string[] {
  const { env, worktree } = runtime;
  const hidden = hostPaths(settings.hidden_paths, env.HOME);
  const named = secretPaths({ env, hidden, workspace: worktree.root }).filter((file) => isWithin(file, worktree.root));
  return [
    ...settings.hidden_paths.filter((file) => hostPaths([file], env.HOME ?? '/').length === 0),
    ...named.map((file) => path.relative(worktree.root, file).replace(/[\\*?[\]{}()!]/g, '\\$&')),
    // Google's login action writes its key into the workspace.
    'gha-creds-*.json',
  ];
}

/** actions/setup-node names a private registry in a file that the sandbox hides. This gives its harmless part. */
function npmConfig(
  sandbox: Sandbox,
  env: Environment,
  name: string,
  variables: Variables,
  fetches: boolean,
): Variables {
  if (!env.NPM_CONFIG_USERCONFIG) return {};
  const { outside, inside } = sandbox.sharedFile(name);
  const text = sanitizedNpmrc(env.NPM_CONFIG_USERCONFIG, Object.keys(variables));
  fs.writeFileSync(outside, fetches ? text : withoutPathTokens(text));
  return { NPM_CONFIG_USERCONFIG: inside };
}

function makeGitView(
  { worktree, folder, journal }: Runtime,
  { settings, task, target }: Job,
  { commit, isCovered, history, copy }: PhaseOptions,
): GitView {
  const gitView = fs.mkdtempSync(path.join(folder.scratch, 'git-view-'));
  const isSandboxed = settings.sandbox !== 'none';
  // A submodule's history would give the model the files in it that it may not read.
  const submodules = isSandboxed && (commit || !isCovered) ? submoduleFolders(worktree.checkout.gitDir) : [];
  const objects = objectFoldersOf(worktree, submodules, history);
  writeGitView(worktree, gitView, {
    commit: commit ?? task.start,
    indexIn: copy?.folder,
    target,
    history,
    submodules,
    placeOf: (real) => (isSandboxed ? `${INSIDE}/objects-${objects.indexOf(real)}` : real),
    isSecret: (text) => journal.redactor.find(text).length > 0,
  });
  return { gitView, objects };
}

function trialState(sandbox: Sandbox, launcher: Launcher, attempts: Map<string, boolean>): TrialState {
  return {
    written: sandbox.layers,
    newFolder: () => sandbox.newFolder(),
    takeAttempts() {
      const taken = new Map(attempts);
      attempts.clear();
      return taken;
    },
    async endProcesses() {
      await launcher.run(
        { argv: ['/bin/sh', '-c', 'kill -9 -1'], cwd: '/', mayLeaveRunning: true },
        { timeoutMs: 30_000 },
      );
    },
  };
}

export function runnerIn(
  { launcher, explain }: SandboxSetup,
  { worktree, cancelled }: Runtime,
  { settings }: Job,
  { directory, isHidden, hidesTrackedFiles }: FileAccess,
  more?: Pick<CommandOptions, 'copyOnWrite' | 'programFolders'>,
): CommandRunner {
  return new CommandRunner(launcher, {
    root: worktree.root,
    directory,
    limits: { timeoutMs: settings.verify_timeout_minutes * 60_000, signal: cancelled },
    hidden: hiddenFinder(worktree, isHidden, hidesTrackedFiles),
    explain,
    ...more,
  });
}

export async function openSandbox(
  runtime: Runtime,
  job: Job,
  defer: Defer,
  { commit, isCovered, history, view: earlier, copy, registries: named, ...options }: PhaseOptions = {},
): Promise<SandboxSetup> {
  const { settings } = job;
  const { worktree, folder, journal, env } = runtime;
  const scrubbed = { ...withoutSecrets(scrubbedEnvironment(env), journal.redactor), GITHUB_WORKSPACE: worktree.root };
  const registries = registryVariables(env, journal.redactor, { withPathTokens: !job.modelHasNetwork });
  const passed = passedVariables(settings.pass_env, env, journal.redactor);
  const view = earlier ?? makeGitView(runtime, job, { commit, isCovered, history, copy });
  const { gitView, objects } = view;
  const coversTrackedFiles = isCovered ? await skipCoveredFiles(worktree, gitView, isCovered) : false;
  if (settings.sandbox === 'none') {
    const always: Variables = { ...scrubbed, ...networkVariables(env), ...passed };
    if (always.PATH && process.platform !== 'win32')
      always.PATH = writeGitShim(worktree, gitView, always.PATH, Boolean(options.isBase));
    const launcher = new Launcher(NO_SANDBOX, { always, online: registries }, folder.scratch);
    const gitEnv = { GIT_DIR: gitView, GIT_WORK_TREE: worktree.root };
    const outside = fs.mkdtempSync(path.join(folder.scratch, 'reports-'));
    defer(() => launcher.close());
    const scratch = { outside, inside: outside };
    return { view, launcher, scratch, gitEnv, coversTrackedFiles, explain: () => undefined, fact: '' };
  }

  const { services, allowed_domains: domains } = settings;
  const paths = {
    ...sandboxPathsOf(runtime, settings, gitView, objects),
    tree: copy?.root,
    hasNameServer: Boolean(named),
    fetches: Boolean(named ?? options.isBase) && !job.modelHasNetwork,
  };
  const sandbox = await Sandbox.open(paths, { ...options, scratch: folder.scratch });
  const online = {
    ...registries,
    ...networkVariables(env),
    ...npmConfig(sandbox, env, 'npmrc-online', { ...passed, ...namedVariables(job.setupEnv, {}) }, paths.fetches),
  };
  const offline = {
    ...(named
      ? { ...registries, ...trialVariables(named, domains, services) }
      : domains.length > 0
        ? proxyVariables(domains, services)
        : FAIL_FAST),
    ...npmConfig(sandbox, env, 'npmrc', passed, paths.fetches),
  };
  const launcher = new Launcher(sandbox, { always: { ...scrubbed, ...passed }, online, offline }, folder.scratch);
  defer(() => launcher.close());
  const refused = new Set<string>();
  const attempts = new Map<string, boolean>();
  const proxy = {
    domains,
    registries: named,
    onAttempt: (host: string, isReached: boolean) => void attempts.set(host, isReached || attempts.get(host) === true),
    upstreamFor: (url: string) => upstreamProxy(url, env),
    onRefusal: (host: string) => void refused.add(host),
  };
  defer(await forwardPorts(sandbox, launcher, services, proxy));
  const reachable = [...domains, ...services.map((port) => `localhost:${port}`)];
  return {
    view,
    trial: named && trialState(sandbox, launcher, attempts),
    launcher,
    sandbox,
    scratch: sandbox.scratch,
    gitEnv: {},
    coversTrackedFiles,
    explain(result) {
      const hint = networkHint(result, [...refused], sandbox.takeFailedConnections());
      refused.clear();
      if (hint && !job.modelHasNetwork) journal.emit({ type: 'notice', text: hint });
      return hint;
    },
    fact: named
      ? `Commands reach ${['the public network', ...reachable].join(', ')}.`
      : reachable.length > 0
        ? `Commands reach no network but ${reachable.join(', ')}.`
        : 'Commands have no network, so they can install nothing.',
  };
}
