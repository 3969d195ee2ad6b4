// A few narrow tasks that fit a project, for `init --maintenance`.
import { posix } from 'node:path';
import { isMap } from 'yaml';
import { expectedJobs } from '../engine/checks/commands.js';
import type { Toolchain } from '../programs/program.js';
import { isFixtureOrExample } from '../project/dependencies.js';
import { declaredIn, toolchainOfManifest } from '../project/packages/declared.js';
import { projectsOf } from '../project/packages/projects.js';
import { isTest, type Project, type RepositoryFiles } from '../project/project.js';
import { isInFolder } from '../project/steps.js';
import { loadSettings } from '../settings/load.js';
import { editableSettings } from '../settings/rewrite.js';
import { quote } from '../shell/grammar.js';
import { isLint } from '../verify/verdict/runs.js';

/** What silences a linter in each toolchain's files, as `git grep -E` reads it. */
const SUPPRESSIONS: Partial<Record<Toolchain, [pattern: string, ...extensions: string[]]>> = {
  node: ['eslint-disable|biome-ignore|@ts-ignore', 'js', 'jsx', 'mjs', 'cjs', 'ts', 'tsx'],
  python: ['# (noqa|type: ignore|pylint: disable)', 'py'],
  go: ['//nolint', 'go'],
  rust: ['allow.clippy::', 'rs'],
  ruby: ['rubocop:(disable|todo)', 'rb'],
  jvm: ['@Suppress', 'java', 'kt'],
  php: ['@phpstan-ignore|@psalm-suppress|phpcs:ignore', 'php'],
  dotnet: ['#pragma warning disable', 'cs'],
  c: ['NOLINT', 'c', 'cc', 'cpp', 'h', 'hpp'],
};

export type Tasks = Record<string, Record<string, string | number>>;

export async function maintenanceTasks(
  files: RepositoryFiles,
  { plan, toolchains }: Project,
  directory: string,
): Promise<Tasks> {
  const steps = expectedJobs(plan).flatMap((job) => job.steps);
  const own = files.paths.filter(
    (file) => isInFolder(file, directory) && !isFixtureOrExample(file, { checks: [], directory }),
  );
  const manifests = own.filter(toolchainOfManifest).slice(0, 50);
  const usable = await Promise.all(
    manifests.map(async (file) => {
      const projects = await projectsOf(files, [file]).catch(() => []);
      return declaredIn(file, (await files.read(file)) ?? '').length > 0 ? projects : [];
    }),
  );
  const managers = [...new Set(usable.flat().map(({ manager }) => manager.name))];
  const linted = toolchains.flatMap((toolchain) => {
    const row = SUPPRESSIONS[toolchain];
    return row && steps.some(({ about }) => isLint(about) && about.role !== 'format') ? [row] : [];
  });
  const globs = linted.flatMap(([, ...extensions]) => extensions.map((extension) => quote(`*.${extension}`)));

  const tasks: Tasks = {};
  if (managers.length > 0)
    tasks['dependency-bump'] = {
      prompt: `With the dependencies tool, see which of the packages of ${managers.join(' and ')} are outdated. Update one, or a few that belong together, and fix whatever that breaks. Leave alone what a maintainer has turned down.`,
      max_cost_usd: 3,
    };
  if (linted.length > 0)
    tasks['lint-debt'] = {
      prompt:
        'Choose up to five of these places that silence a linter. Fix the code, and remove the suppression. Keep behaviour as it is. Leave one that gives a good reason.',
      unless: `! git grep -nE ${quote(linted.map(([pattern]) => pattern).join('|'))} -- ${globs.join(' ')}`,
      max_cost_usd: 2,
    };
  if (steps.some(isTest) || toolchains.length > 0)
    tasks['bug-hunt'] = {
      prompt: 'Look for bugs in the code that has changed most in the last month, by `git log`.',
      output: 'issues',
      max_cost_usd: 3,
    };
  const readme = own.find((file) => /^readme(\.\w+)?$/i.test(posix.relative(directory, file)));
  if (readme)
    tasks['stale-docs'] = {
      prompt: `Compare ${readme} with the code. Correct commands, options, defaults and paths that are no longer true. Change only documentation, and do not reword what is right. If nothing is stale, change nothing.`,
      effort: 'medium',
      max_cost_usd: 1,
    };
  return tasks;
}

/** Adds those that the settings lack, and keeps their comments and other keys. */
export function withTasks(settings: string, tasks: Tasks): { text: string; added: string[] } {
  const known = loadSettings(settings).tasks;
  const added = Object.keys(tasks).filter((name) => !Object.hasOwn(known, name));
  const document = editableSettings(settings);
  if (!isMap(document.get('tasks'))) document.set('tasks', document.createNode({}));
  for (const name of added) document.setIn(['tasks', name], tasks[name]);
  const text = document.toString({ lineWidth: 120, flowCollectionPadding: false });
  return { text: settings.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text, added };
}
