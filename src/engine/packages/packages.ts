// What the tool `dependencies` does, and the same for versions that the model has edited by hand.
import { posix } from 'node:path';
import { isFixtureOrExample } from '../../project/dependencies.js';
import { filesAt } from '../../project/files.js';
import {
  directPackages,
  packageChanges,
  type DirectPackage,
  type PackageChange,
} from '../../project/packages/changes.js';
import { isSamePackage, toolchainOfManifest } from '../../project/packages/declared.js';
import { lockNames } from '../../project/packages/locked.js';
import type { Resolution, Wanted } from '../../project/packages/manager.js';
import { projectsOf, unsupported, type PackageProject } from '../../project/packages/projects.js';
import { isWithin } from '../../project/steps.js';
import { UserError } from '../../text/errors.js';
import { paragraphs } from '../../text/format.js';
import { DEPENDENCIES, dependenciesTool, type PackageRequest } from '../../tools/builtin/dependencies.js';
import { Refusal, type Tool } from '../../tools/tool.js';
import type { OpenRun } from '../kinds/kind.js';
import { describeFailure } from '../setup.js';
import { installFailureForModel } from '../verdict-prompt.js';
import type { Resolver } from './resolver.js';

/** A new package goes in the first of these that its folder has. */
const PREFERRED = [/(^|\/)(package\.json|Cargo\.toml|go\.mod|requirements\.txt)$/, /pyproject\.toml$/, /./];

const describeChange = ({ name, manifest, before, after }: PackageChange): string =>
  `${name}: ${before ?? 'added'}${after ? `${before ? ' →' : ','} ${after}` : ', removed'} (${manifest})`;

function checkNames({ manager }: PackageProject, packages: readonly Wanted[]): void {
  const wrong = packages.find(({ name }) => !manager.packageName.test(name));
  if (wrong) throw new UserError(`${wrong.name} is not the name of a package for ${manager.name}.`);
}

/** Managers compare with their lock file, so a project that keeps none gets one for the moment. */
async function newestVersions(
  { manager, root }: PackageProject,
  at: Resolution,
  names: string[],
): Promise<Map<string, string>> {
  if (!lockNames(manager.toolchain).some((lock) => at.read(posix.join(root, lock)))) await manager.fetch(at);
  return manager.newest(at, names);
}

/** Python's managers print a name in its normal form. */
const newestOf = (newest: Map<string, string>, { name, manifest }: DirectPackage): string | undefined =>
  [...newest].find(([other]) => isSamePackage(manifest, name, other))?.[1];

/** Not a package of the repository's own, nor one from an address. */
const isFromRegistry = ({ range }: DirectPackage): boolean => !/^(?!catalog:)[a-z+]+:|\//.test(range);

export class Packages {
  constructor(
    private readonly run: OpenRun,
    private readonly resolver: Resolver,
  ) {}

  /** Nothing without a sandbox, or for a fork. */
  static of(run: OpenRun): Packages | undefined {
    const { resolver } = run.workspace.checks;
    return resolver && new Packages(run, resolver);
  }

  /** Returns what the model is told. */
  async perform(request: PackageRequest): Promise<string> {
    const { workspace, runtime } = this.run;
    const before = await runtime.worktree.snapshot();
    const [projects, named] = await this.#projectsFor(before, request);
    const hints = [...new Set(projects.flatMap(({ manager }) => manager.hint ?? []))];
    return workspace.untimed(async () => {
      if (request.action === 'outdated')
        return paragraphs(await this.#outdated(before, projects, request.packages), ...hints);
      for (const [project, change] of await this.#changesFor(before, projects, named, request))
        await this.#apply(project, change);
      const after = await runtime.worktree.snapshot();
      const { store } = runtime.worktree;
      const files = (await store.differences(before, after)).map(({ path }) => path);
      const failure = await workspace.installPackages(after);
      const result = paragraphs(
        files.length > 0 ? `Changed ${files.join(', ')}.` : 'Nothing changed.',
        (
          await packageChanges(
            store,
            before,
            after,
            request.packages.map(({ name }) => name),
          )
        )
          .map(describeChange)
          .join('\n'),
        ...hints,
      );
      if (failure)
        throw new UserError(paragraphs(result, installFailureForModel(describeFailure(failure), failure.output)));
      return result;
    });
  }

  /** Locks and downloads what the manifests now name. A failure is kept for the verdict, and for the model. */
  async lockEdits(): Promise<void> {
    const { runtime, workspace } = this.run;
    const { worktree } = runtime;
    const { dependencies } = workspace.checks;
    const tree = await worktree.snapshot();
    const edited = await dependencies.differing(tree, [worktree.baseline]);
    if (edited.length === 0) return;
    await workspace.installed();
    const unlocked = (await dependencies.unfetched(tree)).filter(toolchainOfManifest);
    // Go's manifest also follows the imports.
    const manifests = [...new Set([...unlocked, ...edited.filter((file) => toolchainOfManifest(file) === 'go')])];
    // With `allowed_domains` the model may have run the package manager itself.
    const isModels = dependencies.hasRegistry && edited.some((file) => !toolchainOfManifest(file));
    const changes = await packageChanges(worktree.store, worktree.baseline, tree);
    const isAllowed = [undefined, ...changes.map(({ name }) => name)].every(
      (name) => workspace.permissions.verdict(DEPENDENCIES, name) === 'allow',
    );
    if (manifests.length === 0 || isModels || !isAllowed) return;
    const projects = await projectsOf(await filesAt(worktree.store, tree), manifests).catch(() => []);
    try {
      for (const project of projects) await this.#apply(project, async (at) => project.manager.lock?.(at));
      await workspace.installPackages(await worktree.snapshot());
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      const [why = '', ...output] = error.message.split('\n');
      if (!dependencies.hasRegistry)
        dependencies.noteFailure(await worktree.snapshot(), why.replace(/\.$/, ''), output.join('\n'));
    }
  }

  /** Also returns the manifests of the folder that was named. */
  async #projectsFor(tree: string, { directory, action }: PackageRequest): Promise<[PackageProject[], string[]]> {
    const { workspace, runtime } = this.run;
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
      (file) => isWithin(file, at) && !isFixtureOrExample(file, { checks: workspace.checkCommands, directory: at }),
    );
    if (here.length === 0 && (action === 'add' || below.length === 0))
      throw below.length > 0
        ? new UserError(
            `${at} has no manifest. Set directory to the folder of one of: ${below.slice(0, 20).join(', ')}.`,
          )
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

  async #outdated(tree: string, projects: PackageProject[], only: readonly Wanted[]): Promise<string> {
    const lines: string[] = [];
    for (const project of projects) {
      const direct = (await directPackages(this.run.runtime.worktree.store, tree, project.manifests)).filter(
        (one) =>
          !one.isIndirect &&
          isFromRegistry(one) &&
          (only.length === 0 || only.some(({ name }) => isSamePackage(one.manifest, name, one.name))),
      );
      const names = [...new Set(direct.map(({ name }) => name))].filter((name) =>
        project.manager.packageName.test(name),
      );
      if (names.length === 0) continue;
      const { result } = await this.resolver.resolve(tree, project, (at) => newestVersions(project, at, names));
      for (const one of direct) {
        const newest = newestOf(result, one) ?? one.version;
        if (newest !== one.version) lines.push(`${one.name}: ${one.version}, newest ${newest} (${one.manifest})`);
      }
    }
    return [...new Set(lines)].join('\n') || 'Every direct package is at its newest version.';
  }

  async #changesFor(
    tree: string,
    projects: PackageProject[],
    named: string[],
    { action, packages, dev = false }: PackageRequest,
  ): Promise<[PackageProject, (at: Resolution) => Promise<unknown>][]> {
    const direct = await directPackages(this.run.runtime.worktree.store, tree, named);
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
        [
          project,
          (at) => (action === 'add' ? manager.add(at, manifest, packages, dev) : manager.refresh(at, packages)),
        ],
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
        const due = own.filter(
          (one) => wantedAs(one)?.version ?? (newestOf(newest, one) ?? one.version) !== one.version,
        );
        if (due.length > 0) await manager.update(at, due, versionOf);
      };
      return own.length > 0 ? [[project, change]] : [];
    });
  }

  async #apply(project: PackageProject, change: (at: Resolution) => Promise<unknown>): Promise<void> {
    const { runtime, workspace } = this.run;
    const { worktree } = runtime;
    const { dependencies } = workspace.checks;
    const before = await worktree.snapshot();
    const { files } = await this.resolver.resolve(before, project, async (at) => {
      await change(at);
      await project.manager.fetch(at);
    });
    const denied = [...files.keys()].find(
      (file) => !workspace.permissions.mayRead(file) || workspace.permissions.verdict('edit_file', file) === 'deny',
    );
    if (denied) throw new Refusal(`This would change ${denied}, which a rule forbids.`);
    await workspace.files.replace(files);
    dependencies.noteFetched(await worktree.snapshot(), project);
  }
}

export function packageTools(run: OpenRun): Tool[] {
  const packages = Packages.of(run);
  return packages ? [dependenciesTool((request) => packages.perform(request))] : [];
}
