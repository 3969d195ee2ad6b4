// What a command can see. It starts from nothing: a folder that is not named here does not exist in the sandbox.
import os from 'node:os';
import path from 'node:path';
import type { Environment } from '../../git/git.js';
import {
  homesOf,
  mavenRepository,
  packageSettingsFiles,
  registryFiles,
  sanitizedContent,
  secretPaths,
  textOf,
} from '../credentials.js';
import { withoutLogins, withoutPathTokens } from '../package-settings.js';
import { isWithin, realPathOf, statOf } from '../paths.js';
import { READ_ONLY_PATHS, TOOLCHAIN_ROOTS, VERSIONED_ROOT } from '../variable-lists.js';
import { hostsWithOwnName, NAME_SERVER } from './hosts.js';
import type { Mount } from './layout.js';

/** The folder inside the sandbox that holds the harness's own files. */
export const INSIDE = '/.patchbay';
/** What a command's own mounts are made from. It is covered before the command starts. */
export const PRIVATE = `${INSIDE}/private`;
const GIT_INSIDE = `${INSIDE}/git`;

export interface SandboxPaths {
  /** The host's environment, which says where toolchains and credentials are. */
  env: Environment;
  workspace: string;
  /** A folder to show in the workspace's place, under a layer. */
  tree?: string;
  /** A second place for the workspace. What the host has there is hidden. */
  alsoAt?: string;
  /** Further host paths to show read-only, and to hide. */
  visible: readonly string[];
  hidden: readonly string[];
  /** Read-only, at a place of our choosing. */
  binds: readonly { source: string; at: string }[];
  /** The git folder that commands see in place of the workspace's. What they write to it is thrown away. */
  gitView?: string;
  /** The sandbox's relay answers for every name. */
  hasNameServer?: boolean;
  /** It installs, and needs a registry's address even if a token is part of it. */
  fetches?: boolean;
}

const SYSTEM = ['/usr', '/etc', '/opt', '/nix', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/libx32'];
const DEVICES = ['null', 'zero', 'full', 'random', 'urandom', 'tty'];
const PROGRAMS = ['node', 'npm', 'pnpm', 'yarn', 'python3', 'python', 'java', 'mvn', 'gradle', 'go', 'cargo', 'git'];
const TOO_WIDE = /^\/(home\/[^/]+|var\/(tmp|lib|run)|home|root|tmp|var|run|mnt|media|srv)?$|^\/(proc|sys|dev)(\/|$)/;

const BASE_MOUNTS: Mount[] = [
  ...['/tmp', '/var/tmp', '/run', '/dev/shm'].map((at): Mount => ({ kind: 'empty', at })),
  ...DEVICES.map((name): Mount => ({ kind: 'bind', source: `/dev/${name}`, at: `/dev/${name}`, writable: false })),
  ...['stdin', 'stdout', 'stderr'].map((name, fd): Mount => ({
    kind: 'link',
    at: `/dev/${name}`,
    target: `/proc/self/fd/${fd}`,
  })),
  { kind: 'link', at: '/dev/fd', target: '/proc/self/fd' },
  { kind: 'link', at: '/dev/ptmx', target: 'pts/ptmx' },
  { kind: 'link', at: '/var/run', target: '/run' },
  { kind: 'kernel', at: '/dev/pts', type: 'devpts', options: 'newinstance,ptmxmode=0666' },
  { kind: 'kernel', at: '/proc', type: 'proc', options: 'nosuid,nodev,noexec' },
  { kind: 'kernel', at: '/sys', type: 'sysfs', options: 'nosuid,nodev,noexec' },
  // In a container job root works in a checkout that another user owns.
  { kind: 'file', at: `${INSIDE}/gitconfig`, content: '[safe]\n\tdirectory = *\n' },
];

/** The links that lead to `file`, so that it keeps the name by which programs know it. */
function linksTo(file: string): Mount[] {
  const parts = path.resolve(file).split('/');
  return parts.flatMap((_, depth): Mount[] => {
    const step = parts.slice(0, depth + 1).join('/');
    const [parent, target] = [realPathOf(path.dirname(step)), realPathOf(step)];
    return parent && target && statOf(step)?.isSymbolicLink()
      ? [{ kind: 'link', at: path.join(parent, path.basename(step)), target }]
      : [];
  });
}

/** The privileged programs are run from these folders, so no layer may make them writable. */
export function mayBeWritable(folder: string): boolean {
  const isAddOn = /^\/(opt|usr\/local)\/(?!(s?bin|lib|lib64|etc)(\/|$))./.test(folder);
  return folder !== '/' && (isAddOn || !SYSTEM.some((system) => isWithin(folder, system)));
}

/** The absolute paths that these variables hold. npm reads its own in either case. */
function pathsIn(env: Environment, names: readonly string[]): string[] {
  const values = names.flatMap((name) => (env[name] ?? env[name.toUpperCase()])?.split(':') ?? []);
  return values.filter((file) => path.isAbsolute(file));
}

/** Where a path that may not exist yet would really be. */
function futurePathOf(file: string): string {
  return realPathOf(file) ?? path.join(futurePathOf(path.dirname(file)), path.basename(file));
}

function hostsFile(hasNameServer = false): Mount[] {
  const at = realPathOf('/etc/hosts');
  // The relay reaches the other hosts that the file names, and their own addresses lead nowhere.
  const text = at && hasNameServer ? '127.0.0.1 localhost\n::1 localhost\n' : textOf(at ?? '');
  const content = at && hostsWithOwnName(text, os.hostname());
  return at && content ? [{ kind: 'file', at, content }] : [];
}

function resolverFile(): Mount[] {
  const at = realPathOf('/etc/resolv.conf') ?? '/etc/resolv.conf';
  return [{ kind: 'file', at, content: `nameserver ${NAME_SERVER}\n` }];
}

function toolchainFolders(env: Environment, isTooWide: (folder: string) => boolean): string[] {
  const listed = (name: string): string[] => pathsIn(env, [name]);
  const programs = PROGRAMS.flatMap((name) =>
    listed('PATH').flatMap((folder) => realPathOf(path.join(folder, name)) ?? []),
  );
  const interpreters = listed('UV_PYTHON').filter((file) => statOf(realPathOf(file) ?? '')?.isFile());
  const installations = [
    ...listed('PATH'),
    ...[process.execPath, ...programs, ...interpreters].map((file) => path.dirname(file)),
  ].map((folder) => {
    const parent = path.dirname(folder);
    return /^(\.?bin|shims|condabin)$/.test(path.basename(folder)) && !isTooWide(realPathOf(parent) ?? '/')
      ? parent
      : folder;
  });
  return [
    ...new Set([
      ...installations,
      ...[...TOOLCHAIN_ROOTS, 'LD_LIBRARY_PATH', 'PYTHONPATH', 'NODE_PATH'].flatMap(listed),
      ...Object.keys(env)
        .filter((name) => VERSIONED_ROOT.test(name))
        .flatMap(listed),
    ]),
  ];
}

/** Java goes by the account's home rather than HOME, and in a container job the two differ. */
function otherHomes(env: Environment): string[] {
  const shown = [...SYSTEM, '/dev', '/proc', '/sys', realPathOf(env.HOME ?? '') ?? []].flat();
  return homesOf(env).filter((home) => home !== '/' && !shown.some((folder) => isWithin(home, folder)));
}

/** The workspace's `.git` is a file in a linked work tree. Returns what takes its place, by its name inside. */
export function dotGitOf(workspace: string): string {
  return statOf(path.join(workspace, '.git'))?.isFile() ? `${INSIDE}/git-file` : GIT_INSIDE;
}

function gitMounts(source: string, workspace: string): Mount[] {
  return [
    { kind: 'layer', source, at: GIT_INSIDE, isNeverKept: true },
    { kind: 'file', at: `${INSIDE}/git-file`, content: `gitdir: ${GIT_INSIDE}\n` },
    { kind: 'hidden', at: path.join(workspace, '.git') },
  ];
}

/** As mounts of their own, since the layers of a sandbox that fetched may lie beneath, with the addresses whole. */
function withoutAddressTokens(mounts: Mount[], env: Environment): Mount[] {
  const isUnder = (file: string, ...kinds: Mount['kind'][]): boolean =>
    mounts.some(({ kind, at }) => kinds.includes(kind) && isWithin(file, at));
  const texts = new Map([
    ...registryFiles(env)
      .flatMap((file) => realPathOf(file) ?? [])
      .filter((at) => isUnder(at, 'layer', 'read-only') && !isUnder(at, 'hidden'))
      .map((at) => [at, textOf(at)] as const),
    ...mounts.flatMap((mount) =>
      mount.kind === 'hidden' || mount.kind === 'stand-in' ? [[mount.at, mount.content ?? ''] as const] : [],
    ),
  ]);
  const masks = [...texts].flatMap(([at, text]): Mount[] => {
    const content = withoutPathTokens(withoutLogins(text));
    return content === text ? [] : [{ kind: 'file', at, content }];
  });
  return [...mounts, ...masks];
}

export function mountsFor(paths: SandboxPaths): Mount[] {
  return paths.fetches ? allMounts(paths) : withoutAddressTokens(allMounts(paths), paths.env);
}

function allMounts(paths: SandboxPaths): Mount[] {
  const { env, workspace } = paths;
  const homes = homesOf(env);
  const secrets = secretPaths(paths);
  const forbidden = paths.hidden.flatMap((file) => realPathOf(file) ?? []);
  const isTooWide = (folder: string): boolean =>
    TOO_WIDE.test(folder) || homes.includes(folder) || secrets.includes(folder) || isWithin(workspace, folder);
  const show = (file: string, kind: 'read-only' | 'layer', isAllowed: (at: string) => boolean): Mount[] => {
    const at = realPathOf(file);
    if (!at || !isAllowed(at)) return [];
    if (isWithin(at, workspace) || forbidden.some((folder) => isWithin(at, folder))) return linksTo(file);
    return [...linksTo(file), { kind: kind === 'layer' && mayBeWritable(at) ? 'layer' : 'read-only', at }];
  };
  const isForbidden = (file: string): boolean => forbidden.some((folder) => isWithin(futurePathOf(file), folder));
  const missingCaches = pathsIn(env, TOOLCHAIN_ROOTS)
    .filter((folder) => !statOf(folder))
    .map(futurePathOf)
    .filter((at) => !isTooWide(at) && !SYSTEM.some((system) => isWithin(at, system)));
  const javaCaches = [
    ...otherHomes(env).flatMap((home) => ['.m2', '.gradle'].map((name) => path.join(home, name))),
    ...homes.flatMap((home) => mavenRepository(home) ?? []),
  ];
  // What a maintainer hides is hidden whole.
  const contentOf = (at: string): string => (forbidden.includes(at) ? '' : sanitizedContent(at));
  return [
    ...BASE_MOUNTS,
    ...otherHomes(env).map((at): Mount => ({ kind: 'empty', at })),
    ...[...SYSTEM, '/etc/resolv.conf'].flatMap((folder) => show(folder, 'read-only', () => true)),
    ...hostsFile(paths.hasNameServer),
    ...(paths.hasNameServer ? resolverFile() : []),
    ...missingCaches.map((at): Mount => ({ kind: 'empty', at, isFallback: true })),
    ...pathsIn(env, [...READ_ONLY_PATHS, 'PIP_FIND_LINKS']).flatMap((file) =>
      show(file, 'read-only', (at) => !isTooWide(at)),
    ),
    ...paths.visible.flatMap((file) => show(file, 'read-only', (at) => !/^\/((proc|sys|dev)(\/|$)|$)/.test(at))),
    ...[...toolchainFolders(env, isTooWide), ...javaCaches].flatMap((folder) =>
      show(folder, 'layer', (at) => !isTooWide(at)),
    ),
    ...show(env.HOME ?? '', 'layer', (at) => at !== '/'),
    // Those inside the workspace are hidden again for each command, since the files there come and go.
    ...secrets
      .filter((at) => !isWithin(at, workspace))
      .map((at): Mount => ({ kind: 'hidden', at, content: statOf(at)?.isFile() ? contentOf(at) : undefined })),
    ...packageSettingsFiles(env)
      .filter(({ source, at }) => !isForbidden(source) && !isForbidden(at))
      .map(({ source, at }): Mount => ({ kind: 'stand-in', at, content: sanitizedContent(source) })),
    ...(paths.alsoAt ? [{ kind: 'empty', at: paths.alsoAt } as const] : []),
    ...linksTo(env.GITHUB_WORKSPACE ?? workspace),
    paths.tree
      ? { kind: 'layer', source: paths.tree, at: workspace }
      : { kind: 'bind', source: workspace, at: workspace, writable: true },
    ...(paths.gitView ? gitMounts(paths.gitView, workspace) : []),
    ...paths.binds.map(({ source, at }): Mount => ({ kind: 'bind', source, at, writable: false })),
  ];
}
