// Installs with npm, pnpm, yarn and bun.
import { parse as parseYaml } from 'yaml';
import { globMatcher } from '../../text/glob.js';
import { entriesOf, parseJson, valueAt } from '../../text/manifests.js';
import type { Install } from '../project.js';
import type { Folder } from './folder.js';

export type NodeManager = 'npm' | 'pnpm' | 'yarn' | 'berry' | 'bun';

interface Recipe {
  locks: string[];
  locked: string;
  unlocked: string;
  withoutScripts?: string;
}

/** In the home folder. */
export const PNPM_STORE = '.cache/pnpm-store';

// Before `allow-git`, npm ran the `prepare` of a git or folder dependency in spite of `--ignore-scripts`.
export const RECENT_NPM =
  '{ npm config get allow-git | grep -qv undefined || { npm install --global --prefix ~/.local/npm-11 npm@^11.10 && PATH=~/.local/npm-11/bin:$PATH; }; }';

// Yarn has no install without scripts: it builds a git dependency whatever it is told.
const RECIPES: Record<NodeManager, Recipe> = {
  pnpm: {
    locks: ['pnpm-lock.yaml'],
    locked: 'pnpm install --frozen-lockfile',
    unlocked: 'pnpm install --no-lockfile',
    withoutScripts:
      'COREPACK_ENABLE_NETWORK=0 pnpm install --frozen-lockfile --ignore-scripts --ignore-pnpmfile --config.manage-package-manager-versions=false --config.pm-on-fail=ignore --config.confirm-modules-purge=false',
  },
  yarn: { locks: ['yarn.lock'], locked: 'yarn install --frozen-lockfile', unlocked: 'yarn install --no-lockfile' },
  berry: { locks: ['yarn.lock'], locked: 'yarn install --immutable', unlocked: 'yarn install --no-immutable' },
  npm: {
    locks: ['package-lock.json', 'npm-shrinkwrap.json'],
    locked: 'npm ci',
    unlocked: 'npm install --no-package-lock',
    // Unlike `npm ci`, this keeps what the unchanged packages built when they were installed.
    withoutScripts: `${RECENT_NPM} && npm install --no-save --ignore-scripts --allow-git=none --no-audit`,
  },
  bun: {
    locks: ['bun.lock', 'bun.lockb'],
    locked: 'bun install --frozen-lockfile',
    unlocked: 'bun install --no-save',
    withoutScripts: 'bun install --frozen-lockfile --ignore-scripts --config=/dev/null',
  },
};
const MANAGERS = Object.keys(RECIPES) as NodeManager[];
const LOCKS = MANAGERS.flatMap((manager) => RECIPES[manager].locks);
const OUTPUT_PATHS = ['node_modules', '.pnp.cjs'];
const PNPM_FOR_LOCK: Record<string, string> = { 5: '7', 6: '8', 9: '10' };
const NEEDS = ['dependencies', 'devDependencies', 'optionalDependencies', 'peerDependencies', 'workspaces'];

export const programOf = (manager: NodeManager): string => (manager === 'berry' ? 'yarn' : manager);

export const manifestOf = (folder: Folder): Promise<unknown> => folder.parse('package.json', parseJson);

/** The packages of the workspace whose root this is. */
export async function membersOf(folder: Folder): Promise<string[]> {
  const [manifest, pnpm] = await Promise.all([manifestOf(folder), folder.parse('pnpm-workspace.yaml', parseYaml)]);
  const listed =
    valueAt(pnpm, 'packages') ?? valueAt(manifest, 'workspaces.packages') ?? valueAt(manifest, 'workspaces');
  const globs = entriesOf(listed).flatMap(([, glob]) => (typeof glob === 'string' && glob.replace(/\/$/, '')) || []);
  const ignore = globs.filter((glob) => /^!./.test(glob)).map((glob) => glob.slice(1));
  const isMember = globMatcher(globs.filter((glob) => !glob.startsWith('!')));
  const isIgnored = globMatcher(ignore);
  const folders = folder.matching(/\/package\.json$/).map((file) => file.slice(0, -'/package.json'.length));
  return folders.filter((name) => isMember(name) && !isIgnored(name));
}

/** The folder in which a package is installed: its workspace's root, or its own. */
export async function installRootOf(folder: Folder): Promise<Folder> {
  if (folder.has(...LOCKS)) return folder;
  const parents = folder.lineage.slice(1);
  const members = await Promise.all(parents.map(membersOf));
  return parents.find((parent, index) => members[index]?.includes(parent.wayTo(folder))) ?? folder;
}

interface Choice {
  manager: NodeManager;
  version?: string;
}

/** The nearest declaration or lock file decides, unless CI has named the program. */
export async function managerOf(folder: Folder, named?: string): Promise<Choice> {
  const { lineage } = folder;
  const manifests = await Promise.all(lineage.map(manifestOf));
  const candidates = MANAGERS.filter((manager) => !named || manager === named);
  for (const [index, place] of lineage.entries()) {
    const [, name, version] = /^(\w+)@(\d[\w.-]*)?/.exec(String(valueAt(manifests[index], 'packageManager'))) ?? [];
    const declared = candidates.find((manager) => manager === name);
    if (declared && version)
      return { manager: declared === 'yarn' && !/^[01]\b/.test(version) ? 'berry' : declared, version };
    const manager = declared ?? candidates.find((candidate) => place.has(...RECIPES[candidate].locks));
    if (manager === 'yarn' && /^__metadata:/m.test(await place.read('yarn.lock'))) return { manager: 'berry' };
    if (manager === 'pnpm') {
      const format = /^lockfileVersion: '?(\d+)/m.exec(await place.read('pnpm-lock.yaml'))?.[1];
      return { manager, version: PNPM_FOR_LOCK[format ?? ''] };
    }
    if (manager) return { manager };
    if (!named && place.has('pnpm-workspace.yaml')) return { manager: 'pnpm' };
  }
  return { manager: (named && candidates[0]) || 'npm' };
}

/** Installs the package manager if the machine lacks it. */
function provideManager({ manager, version }: Choice, folder: Folder): Install[] {
  const name = manager === 'berry' ? '@yarnpkg/cli-dist' : manager;
  const install = `npm install --global --prefix ~/.local ${name}${version ? `@${version}` : ''}`;
  const step = (command: string): Install[] => [
    // The version is the base branch's, and it is installed by then.
    { command, source: folder.fromRoot('package.json'), outputPaths: [], withoutScripts: 'true' },
  ];
  if (manager === 'npm') return [];
  if (!folder.options.hasProgram(programOf(manager))) return step(install);
  // Runners come with Yarn 1, which refuses a project that declares a later one.
  return manager === 'berry' ? step(`yarn --version | grep -q '^[2-9]' || ${install}`) : [];
}

// Later Yarns run no script before an install, even of nothing.
const needsInstall = ({ manager }: Choice, root: Folder, manifest: unknown): boolean =>
  manager === 'berry' ||
  root.has('pnpm-workspace.yaml') ||
  NEEDS.some((key) => entriesOf(valueAt(manifest, key)).length > 0);

/** A missing Yarn or pnpm is not worth a download just to start a script, which npm does as well. */
export async function scriptRunnerOf(folder: Folder): Promise<Choice> {
  const [choice, root, own] = await Promise.all([managerOf(folder), installRootOf(folder), manifestOf(folder)]);
  const program = programOf(choice.manager);
  const isWanted =
    program === 'bun' ||
    folder.options.hasProgram(program) ||
    needsInstall(choice, root, await manifestOf(root)) ||
    entriesOf(valueAt(own, 'scripts')).some(([, script]) => String(script).includes(program));
  return isWanted ? choice : { manager: 'npm' };
}

export async function nodeSetup(choice: Choice, folder: Folder): Promise<Install[]> {
  const root = await installRootOf(folder);
  const manifest = await manifestOf(root);
  const recipe = RECIPES[choice.manager];
  const lock = root.find(...recipe.locks);
  if (!needsInstall(choice, root, manifest)) return provideManager(choice, root);

  const unlocked = recipe.withoutScripts?.replace(
    '--frozen-lockfile',
    choice.manager === 'bun' ? '--no-save' : '--no-lockfile',
  );
  const usual = lock ? recipe.locked : recipe.unlocked;
  const install = root.install(usual, lock ?? 'package.json', OUTPUT_PATHS, lock ? recipe.withoutScripts : unlocked);
  return [...provideManager(choice, root), install];
}

export function nodeManagers(folder: Folder): Promise<[string, Install[]][]> {
  return Promise.all(
    ['pnpm', 'yarn', 'bun'].map(async (name): Promise<[string, Install[]]> => [
      name,
      provideManager(await managerOf(folder, name), folder),
    ]),
  );
}
