// What is installed and checked: what the settings name, or else what the repository does.
import fs from 'node:fs';
import path from 'node:path';
import type { Environment } from '../../git/git.js';
import type { Store } from '../../git/store.js';
import { detectProject, type DetectedProject } from '../../project/detect.js';
import { filesAt } from '../../project/files.js';
import { isPreparation, isTest, type CheckJob, type Plan, type Step } from '../../project/project.js';
import type { Settings } from '../../settings/schema.js';
import type { Job } from '../task.js';

/** The commands of `install`, `setup` or `verify`. Nothing if the setting is not given. */
export function configured(commands: readonly string[] | undefined): readonly string[] | undefined {
  return commands?.length === 1 && commands[0]?.toLowerCase() === 'none' ? [] : commands;
}

export function whyNoInstall({
  install,
  setup,
  sandbox,
}: Pick<Settings, 'install' | 'setup' | 'sandbox'>): string | undefined {
  if (install) return 'the setting `install` takes its place';
  if (setup) return 'the setting `setup` takes its place';
  return sandbox === 'none' ? 'a detected set-up runs only in the sandbox' : undefined;
}

/** The jobs that are expected to run. The manifests' tests may yet be needed beside them. */
export function expectedJobs({ jobs, fallback }: Plan): CheckJob[] {
  return fallback && !jobs.some(({ steps }) => steps.some((step) => isTest(step) && !step.mayFail))
    ? [...jobs, fallback]
    : jobs;
}

export const isCheck = (step: Step): boolean => step.origin === 'settings' || !isPreparation(step);

/** Those that the model can run as they are written. */
export function checkCommands(plan: Plan): string[] {
  const steps = expectedJobs(plan).flatMap((job) => job.steps.filter(isCheck));
  return [...new Set(steps.map(({ command }) => command))].filter((command) => !command.includes('${{'));
}

export function programFinder(env: Environment): (name: string) => boolean {
  const folders = (env.PATH ?? '').split(path.delimiter).filter(Boolean);
  return (name) => folders.some((folder) => fs.existsSync(path.join(folder, name)));
}

interface ProjectOptions {
  directory: string;
  env: Environment;
  /** Whether an earlier step of the workflow has left this file or folder, for the same manifests. */
  isInstalled?: (file: string) => boolean;
}

/**
 * CI's files come from the pinned commit and manifests from the base branch, so that a change cannot choose how it is
 * judged. Only if those name no check at all is the starting commit asked, as it may be what adds the first.
 */
export async function projectOf(
  store: Store,
  job: Job,
  { directory, env, isInstalled }: ProjectOptions,
): Promise<DetectedProject> {
  const { pinnedCommit, baseCommit, task, settings } = job;
  const options = {
    directory,
    baseBranch: job.baseBranch,
    repository: env.GITHUB_REPOSITORY,
    hasProgram: programFinder(env),
    verify: configured(settings.verify),
    install: configured(settings.install),
    whyNoInstall: whyNoInstall(settings),
    isInstalled,
    isUnsandboxed: settings.sandbox === 'none',
  };
  const detectAt = async (commit: string): Promise<DetectedProject> => {
    const differences = commit === pinnedCommit ? [] : await store.differences(commit, pinnedCommit);
    const ci = differences.filter(({ path: file }) => file.startsWith('.github/'));
    return detectProject(await filesAt(store, ci.length > 0 ? await store.treeWith(commit, ci) : commit), options);
  };
  const project = await detectAt(baseCommit);
  if (settings.verify || expectedJobs(project.plan).length > 0 || task.start === baseCommit) return project;
  const { plan, toolchains, commands } = await detectAt(task.start);
  const fallback = plan.fallback && {
    ...plan.fallback,
    steps: plan.fallback.steps.filter(isCheck),
    borrowsSetUp: true,
    isOffline: true,
  };
  return { ...project, toolchains, commands, plan: { ...project.plan, fallback } };
}
