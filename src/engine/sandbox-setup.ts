// Chooses what a task's commands may reach, and builds the launcher that holds them to it.
import fs from 'node:fs';
import path from 'node:path';
import { sanitizedNpmrc, secretPaths } from '../sandbox/credentials.js';
import { DIST_INSIDE, forwardPorts, proxyVariables } from '../sandbox/linux/port-forward.js';
import {
  namedVariables,
  networkVariables,
  passedVariables,
  scrubbedEnvironment,
  upstreamProxy,
  type Variables,
} from '../sandbox/environment.js';
import { Launcher, NO_SANDBOX, type ProcessResult } from '../sandbox/launcher.js';
import { isWithin } from '../sandbox/paths.js';
import { networkHint } from '../sandbox/network-hints.js';
import { Sandbox } from '../sandbox/linux/sandbox.js';
import { INSIDE, type SandboxPaths } from '../sandbox/linux/visibility.js';
import type { Settings } from '../settings/schema.js';
import { UserError } from '../text/errors.js';
import { objectFoldersOf, writeGitView } from '../workspace/git-view.js';
import type { Defer } from './cleanup.js';
import type { Runtime } from './runtime.js';
import type { Job } from './task.js';

export interface SandboxSetup {
  launcher: Launcher;
  /** What the model's git commands need in order to see the commit being worked on. */
  gitEnv: Variables;
  /** The git folder that commands see. */
  gitView: string;
  explain: (result: ProcessResult) => string | undefined;
  /** For the model. */
  fact: string;
}

/** Without a network npm waits for minutes, in silence, before it fails. */
const FAIL_FAST: Variables = { npm_config_fetch_retries: '0', PIP_RETRIES: '0', CARGO_NET_RETRY: '0' };

/** A fork's code gets no way out, and must have the sandbox. */
export function settingsForFork(settings: Settings): Settings {
  if (settings.sandbox === 'none') {
    throw new UserError("A fork's code always needs the sandbox. Remove `sandbox: none`, and use a Linux runner.");
  }
  return { ...settings, setup: [], services: [], allowed_domains: [] };
}

function hostPaths(paths: readonly string[], home = ''): string[] {
  return paths.map((file) => file.replace(/^~(?=\/)/, home)).filter((file) => path.isAbsolute(file));
}

/** The sandbox's view, with `.git` replaced by the harness's harmless copy. */
function sandboxPathsOf(
  { worktree, folder, env, distDir, originalRoot }: Runtime,
  settings: Settings,
  gitView: string,
): SandboxPaths {
  const { root, checkout } = worktree;
  const gitFile = path.join(folder.scratch, 'git-file');
  fs.writeFileSync(gitFile, `gitdir: ${INSIDE}/git\n`);
  const dotGit = fs.statSync(path.join(root, '.git')).isDirectory() ? gitView : gitFile;
  const elsewhere = [checkout.commonDir, checkout.gitDir].filter((gitDir) => !isWithin(gitDir, root));
  return {
    env,
    workspace: root,
    alsoAt: originalRoot,
    visible: [...hostPaths(settings.visible_paths, env.HOME), folder.pinned],
    hidden: [
      ...hostPaths(settings.hidden_paths, env.HOME),
      ...elsewhere,
      ...(isWithin(root, folder.root) ? [] : [folder.root]),
    ],
    binds: [
      { source: dotGit, at: path.join(root, '.git') },
      { source: gitView, at: `${INSIDE}/git` },
      ...objectFoldersOf(worktree).map((source, index) => ({ source, at: `${INSIDE}/objects-${index}` })),
      { source: distDir, at: DIST_INSIDE },
    ],
  };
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
function npmConfig(sandbox: Sandbox, env: Runtime['env'], name: string, variables: Variables): Variables {
  if (!env.NPM_CONFIG_USERCONFIG) return {};
  const { outside, inside } = sandbox.sharedFile(name);
  fs.writeFileSync(outside, sanitizedNpmrc(env.NPM_CONFIG_USERCONFIG, Object.keys(variables)));
  return { NPM_CONFIG_USERCONFIG: inside };
}

export async function openSandbox(runtime: Runtime, job: Job, defer: Defer): Promise<SandboxSetup> {
  const { settings, task } = job;
  const { worktree, folder, journal, env } = runtime;
  const scrubbed = scrubbedEnvironment(env);
  const passed = passedVariables(settings.pass_env, env, journal.redactor);
  const gitView = fs.mkdtempSync(path.join(folder.scratch, 'git-view-'));
  if (settings.sandbox === 'none') {
    writeGitView(worktree, gitView, task.start, objectFoldersOf(worktree));
    const launcher = new Launcher(
      NO_SANDBOX,
      { always: { ...scrubbed, ...networkVariables(env), ...passed } },
      folder.scratch,
    );
    const gitEnv = { GIT_DIR: gitView, GIT_WORK_TREE: worktree.root };
    defer(() => launcher.close());
    return { launcher, gitEnv, gitView, explain: () => undefined, fact: '' };
  }

  const { services, allowed_domains: domains } = settings;
  writeGitView(
    worktree,
    gitView,
    task.start,
    objectFoldersOf(worktree).map((_, index) => `${INSIDE}/objects-${index}`),
  );
  const sandbox = await Sandbox.open(sandboxPathsOf(runtime, settings, gitView));
  const online = {
    ...networkVariables(env),
    ...npmConfig(sandbox, env, 'npmrc-online', { ...passed, ...namedVariables(job.setupEnv, {}) }),
  };
  const offline = {
    ...(domains.length > 0 ? proxyVariables(domains) : FAIL_FAST),
    ...npmConfig(sandbox, env, 'npmrc', passed),
  };
  const launcher = new Launcher(sandbox, { always: { ...scrubbed, ...passed }, online, offline }, folder.scratch);
  defer(() => launcher.close());
  const refused = new Set<string>();
  const proxy = {
    domains,
    upstreamFor: (url: string) => upstreamProxy(url, env),
    onRefusal: (host: string) => void refused.add(host),
  };
  defer(await forwardPorts(sandbox, launcher, services, proxy));
  const reachable = [...domains, ...services.map((port) => `localhost:${port}`)];
  return {
    launcher,
    gitEnv: {},
    gitView,
    explain(result) {
      const hint = networkHint(result, [...refused]);
      refused.clear();
      if (hint) journal.emit({ type: 'notice', text: hint });
      return hint;
    },
    fact:
      reachable.length > 0
        ? `Commands reach no network but ${reachable.join(', ')}.`
        : 'Commands have no network, so nothing can be installed.',
  };
}
