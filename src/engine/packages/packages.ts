// What the tool `dependencies` does, and the same for versions that the model has edited by hand.
import { filesAt } from '../../project/files.js';
import { directPackages, packageChanges, type PackageChange } from '../../project/packages/changes.js';
import { isSamePackage, toolchainOfManifest } from '../../project/packages/declared.js';
import { toolchainOfLock } from '../../project/packages/locked.js';
import type { Resolution, Wanted } from '../../project/packages/manager.js';
import { projectsOf, type PackageProject } from '../../project/packages/projects.js';
import { UserError } from '../../text/errors.js';
import { paragraphs } from '../../text/format.js';
import { DEPENDENCIES, dependenciesTool, type PackageRequest } from '../../tools/builtin/dependencies.js';
import { Refusal, type Tool } from '../../tools/tool.js';
import type { OpenRun } from '../kinds/kind.js';
import { describeFailure } from '../workspace/setup.js';
import { installFailureForModel } from '../prompt/verdict-prompt.js';
import { changesFor, isFromRegistry, newestOf, newestVersions, projectsFor } from './request.js';
import type { Resolver } from './resolver.js';

const describeChange = ({ name, manifest, before, after }: PackageChange): string =>
  `${name}: ${before ?? 'added'}${after ? `${before ? ' →' : ','} ${after}` : ', removed'} (${manifest})`;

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
    const [projects, named] = await projectsFor(this.run, before, request);
    const hints = [...new Set(projects.flatMap(({ manager }) => manager.hint ?? []))];
    return workspace.untimed(async () => {
      if (request.action === 'outdated')
        return paragraphs(await this.#outdated(before, projects, request.packages), ...hints);
      for (const [project, change] of await changesFor(runtime.worktree.store, before, projects, named, request))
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
    const unfetched = await dependencies.unfetched(tree);
    const isTrusted = await Promise.all(unfetched.map((file) => this.resolver.isTrusted(tree, file)));
    // A lock file of ours may be out of date, if its manifest was edited back.
    const unlocked = unfetched.filter((file, index) => toolchainOfManifest(file) ?? isTrusted[index]);
    // Go's manifest also follows the imports.
    const manifests = [...new Set([...unlocked, ...edited.filter((file) => toolchainOfManifest(file) === 'go')])];
    // With `allowed_domains` the model may have run the package manager itself.
    const isModels = dependencies.hasRegistry && unlocked.length < unfetched.length;
    const changes = await packageChanges(worktree.store, worktree.baseline, tree);
    const isAllowed = [undefined, ...changes.map(({ name }) => name)].every(
      (name) => workspace.permissions.decide(DEPENDENCIES, name) === 'allow',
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

  async #apply(project: PackageProject, change: (at: Resolution) => Promise<unknown>): Promise<void> {
    const { runtime, workspace } = this.run;
    const { worktree } = runtime;
    const { store } = worktree;
    const { dependencies } = workspace.checks;
    const before = await worktree.snapshot();
    const { files } = await this.resolver.resolve(before, project, async (at) => {
      await change(at);
      await project.manager.fetch(at);
    });
    const denied = [...files.keys()].find(
      (file) => !workspace.permissions.mayRead(file) || workspace.permissions.decide('edit_file', file) === 'deny',
    );
    if (denied) throw new Refusal(`This would change ${denied}, which a rule forbids.`);
    const oids = await store.writeBlobs([...files.values()].map((text) => Buffer.from(text)));
    const entries = [...files.keys()].map((path, index) => ({
      path,
      after: { mode: '100644', oid: oids[index] ?? '' },
    }));
    // Not only those that were named: an update of all, or an edit by hand, may have moved others.
    const changes = await packageChanges(store, worktree.baseline, await store.treeWith(before, entries));
    const forbidden = changes.find(({ name }) => workspace.permissions.decide(DEPENDENCIES, name) === 'deny');
    if (forbidden) throw new Refusal(`This would change ${forbidden.name}, which a rule forbids.`);

    const edits = (await store.differences(worktree.baseline, before)).map(({ path }) => path);
    for (const lock of edits.filter((file) => toolchainOfLock(file) && files.has(file)))
      if (!(await this.resolver.isTrusted(before, lock)))
        runtime.journal.emit({
          type: 'notice',
          text: `${lock} was made anew by ${project.manager.name}, without the agent's own edits to it.`,
        });
    await workspace.files.replace(files);
    dependencies.noteFetched(await worktree.snapshot(), project);
  }
}

export function packageTools(run: OpenRun): Tool[] {
  const packages = Packages.of(run);
  return packages ? [dependenciesTool((request) => packages.perform(request))] : [];
}
