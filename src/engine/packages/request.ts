// Works out which manifests a call of `dependencies` means, and what each manager is to do.
import { posix } from 'node:path';
import type { Store } from '../../git/store.js';
import { isFixtureOrExample } from '../../project/dependencies.js';
import { filesAt } from '../../project/files.js';
import { directPackages, type DirectPackage } from '../../project/packages/changes.js';
import { isSamePackage, toolchainOfManifest } from '../../project/packages/declared.js';
import { lockNames } from '../../project/packages/locked.js';
import type { Resolution, Wanted } from '../../project/packages/manager.js';
import { projectsOf, unsupported, type PackageProject } from '../../project/packages/projects.js';
import { isInFolder } from '../../project/steps.js';
import { UserError } from '../../text/errors.js';
import type { PackageRequest } from '../../tools/builtin/dependencies.js';
import type { OpenRun } from '../kinds/kind.js';

/** A new package goes in the first of these that its folder has. */
const PREFERRED = [/(^|\/)(package\.json|Cargo\.toml|go\.mod|requirements\.txt)$/, /pyproject\.toml$/, /./];

function checkNames({ manager }: PackageProject, packages: readonly Wanted[]): void {
  const wrong = packages.find(({ name }) => !manager.packageName.test(name));
  if (wrong) throw new UserError(`${wrong.name} is not the name of a package for ${manager.name}.`);
}

/** Managers compare with their lock file, so a project that keeps none gets one for the moment. */
export async function newestVersions(
  { manager, root }: PackageProject,
  at: Resolution,
  names: string[],
): Promise<Map<string, string>> {
  if (!lockNames(manager.toolchain).some((lock) => at.read(posix.join(root, lock)))) await manager.fetch(at);
  return manager.newest(at, names);
}

/** Python's managers print a name in its normal form. */
export const newestOf = (newest: Map<string, string>, { name, manifest }: DirectPackage): string | undefined =>
  [...newest].find(([other]) => isSamePackage(manifest, name, other))?.[1];

/** Not a package of the repository's own, nor one from an address. */
export const isFromRegistry = ({ range }: DirectPackage): boolean => !/^(?!catalog:)[a-z+]+:|\//.test(range);

/** Also returns the manifests of the folder that was named. */
export async function projectsFor(
  { workspace, runtime }: OpenRun,
  tree: string,
  { directory, action }: PackageRequest,
): Promise<[PackageProject[], string[]]> {
  const files = await filesAt(runtime.worktree.store, tree);
  const at = directory ?? workspace.directory;
  const all = files.paths.filter((file) => toolchainOfManifest(file) && workspace.permissions.mayRead(file));
  const here = all.filter(
    (file) =>
      file === at ||
      posix.dirname(file).replace(/(^|\/)requirements$/, '') === at.replace(/^\.$/, '') ||
      posix.dirname(file) === at,
  );
  const below = all.filter(
    (file) => isInFolder(file, at) && !isFixtureOrExample(file, { checks: workspace.checkCommands, directory: at }),
  );
  if (here.length === 0 && (action === 'add' || below.length === 0))
    throw below.length > 0
      ? new UserError(`${at} has no manifest. Set directory to the folder of one of: ${below.slice(0, 20).join(', ')}.`)
      : unsupported(`${at} has no package.json, pyproject.toml, requirements.txt, Cargo.toml or go.mod`);
  // An exported requirements.txt may lie beside the manifest that counts.
  const found = await Promise.allSettled((here.length > 0 ? here : below).map((file) => projectsOf(files, [file])));
  const usable = found.flatMap((one) => (one.status === 'fulfilled' ? one.value : []));
  if (usable.length === 0) throw (found[0] as PromiseRejectedResult).reason;
  const projects = await projectsOf(
    files,
    usable.flatMap(({ manifests }) => manifests),
  );
  const isNamed = directory !== undefined && here.length > 0;
  return [projects, action === 'add' || isNamed ? here : projects.flatMap(({ manifests }) => manifests)];
}

export async function changesFor(
  store: Store,
  tree: string,
  projects: PackageProject[],
  named: string[],
  { action, packages, dev = false }: PackageRequest,
): Promise<[PackageProject, (at: Resolution) => Promise<unknown>][]> {
  const direct = await directPackages(store, tree, named);
  const wantedAs = (one: DirectPackage): Wanted | undefined =>
    packages.find(({ name }) => isSamePackage(one.manifest, name, one.name));
  const others = packages.filter((wanted) => !direct.some((one) => wantedAs(one) === wanted));
  if (action === 'remove' && others[0]) throw new UserError(`No manifest here lists ${others[0].name}.`);

  if (action === 'add' || others.length > 0 || packages.length === 0) {
    // A pyproject.toml that only holds the settings of tools lists nothing.
    const listing = projects.filter(({ manifests }) => direct.some(({ manifest }) => manifests.includes(manifest)));
    const [project, ...more] = listing.length > 0 ? listing : projects;
    if (!project || more.length > 0)
      throw new UserError(
        `There are several projects here. Set directory to one of: ${named.slice(0, 20).join(', ')}.`,
      );
    if (action !== 'add' && others.length < packages.length)
      throw new UserError(`No manifest here lists ${others[0]?.name}. Update it in a call of its own.`);
    checkNames(project, packages);
    const own = named.filter((file) => project.manifests.includes(file));
    const preferred = dev ? [/(dev|test)[^/]*\.txt$|(dev|test).requirements/, ...PREFERRED] : PREFERRED;
    const manifest = preferred.flatMap((pattern) => own.filter((file) => pattern.test(file)))[0] ?? '';
    const { manager } = project;
    return [
      [project, (at) => (action === 'add' ? manager.add(at, manifest, packages, dev) : manager.refresh(at, packages))],
    ];
  }

  return projects.flatMap((project) => {
    const { manager, manifests } = project;
    const own = direct.filter((one) => wantedAs(one) && manifests.includes(one.manifest));
    checkNames(project, own);
    const change = async (at: Resolution): Promise<void> => {
      if (action === 'remove') {
        for (const one of own) await manager.remove(at, one);
        return;
      }
      const open = own.filter((one) => !wantedAs(one)?.version).map(({ name }) => name);
      const newest = open.length > 0 ? await newestVersions(project, at, open) : new Map<string, string>();
      const versionOf = (one: DirectPackage): string =>
        wantedAs(one)?.version ?? `${/^[~^]/.exec(one.range)?.[0] ?? ''}${newestOf(newest, one)}`;
      const due = own.filter((one) => wantedAs(one)?.version ?? (newestOf(newest, one) ?? one.version) !== one.version);
      if (due.length > 0) await manager.update(at, due, versionOf);
    };
    return own.length > 0 ? [[project, change]] : [];
  });
}
