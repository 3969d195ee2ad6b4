// Installs changed packages from what has been downloaded. Their scripts run here, without the network.
import type { Store } from '../../git/store.js';
import { fromManifests } from '../../project/ecosystems/index.js';
import { filesAt } from '../../project/files.js';
import { packageChanges, wholeText } from '../../project/packages/changes.js';
import type { BothVersions } from '../../project/packages/manager.js';
import { projectsOf } from '../../project/packages/projects.js';
import { buildsFromCache, type Plan, type Step } from '../../project/project.js';
import { plainStep } from '../../project/steps.js';
import { registryVariables } from '../../sandbox/environment.js';
import { NO_FILES } from '../../shell/expand.js';
import { cacheOnlyVariables, packageManagerVariables } from '../../verify/run/package-variables.js';
import type { CommandRunner } from '../../workspace/command-runner.js';
import type { Runtime } from '../run/runtime.js';
import { runSetupCommand, type SetupRun } from '../workspace/setup.js';

export interface InstallSources {
  store: Store;
  plan: Plan;
  /** The commands of the setting, and where they run. */
  setup: readonly string[];
  directory: string;
  /** The tree whose packages are there already. */
  installed: string;
}

const stepOf = (command: string, directory: string, origin: Step['origin'] = 'manifest'): Step =>
  plainStep({ command, source: '' }, origin, NO_FILES, directory);

/** `changed` are manifests and lock files. A job of the checks repeats its own installs, and needs only the rest. */
export async function offlineInstalls(
  { store, plan, setup, directory, installed }: InstallSources,
  tree: string,
  changed: readonly string[],
  where: 'job' | 'workspace',
): Promise<Step[]> {
  const files = await filesAt(store, tree);
  const changes = await packageChanges(store, installed, tree);
  const read: BothVersions = (file) => Promise.all([wholeText(store, installed, file), wholeText(store, tree, file)]);
  const steps: Step[] = [];
  for (const { manager, root, manifests } of await projectsOf(files, changed)) {
    const { toolchain } = manager;
    const before = await manager.beforeInstall?.(
      root,
      changes.filter(({ manifest }) => manifests.includes(manifest)),
      read,
    );
    if (before) steps.push(stepOf(before, root));
    const own = [...setup.map((command) => stepOf(command, directory, 'settings')), ...plan.setUp].filter(({ about }) =>
      about.installs.includes(toolchain),
    );
    if (where === 'job' && (buildsFromCache(toolchain) || own.some(({ origin }) => origin !== 'settings'))) continue;
    const { installs } = await fromManifests(files, { directory: root, hasProgram: () => true });
    const detected = installs.filter((one) => one.toolchain === toolchain).map(({ command }) => stepOf(command, root));
    // Only the project's own commands know which of Python's environments its tests use.
    steps.push(...(toolchain === 'python' && own.length > 0 ? own : detected));
  }
  return [...new Set(steps)];
}

/** Returns the run that failed, if one did. */
export async function installOffline(
  { journal, env: machine }: Pick<Runtime, 'journal' | 'env'>,
  commands: CommandRunner,
  steps: readonly Step[],
): Promise<SetupRun | undefined> {
  // A cache is filed under the registry's address.
  const registries = registryVariables(machine, journal.redactor, { withPathTokens: false });
  for (const step of steps) {
    const script = step.resolve({ root: commands.root, baseCommit: '', env: {}, resultOf: () => undefined });
    if ('reason' in script) continue;
    const env = {
      ...registries,
      ...packageManagerVariables(step, commands.variables),
      ...cacheOnlyVariables(commands.variables),
      ...Object.fromEntries(['ENV', 'PATH', 'OUTPUT'].map((name) => [`GITHUB_${name}`, '/dev/null'])),
      ...script.env,
    };
    const runner = commands.with({ directory: script.directory, explain: () => undefined });
    const run = await runSetupCommand(journal, runner, script.text, { env });
    if (run.exitCode !== 0) return run;
  }
  return undefined;
}
