// Works out how a project is installed and checked. Nothing in the repository is run in order to find out.
import { forDirectory, forPullRequest, inOrder, noteOtherVersions } from './ci/choose.js';
import { planJob, type PlannedJob } from './ci/jobs.js';
import { readWorkflows } from './ci/workflows.js';
import { fromManifests, type Manifests } from './ecosystems/index.js';
import { ScriptReader } from './files.js';
import { planOf, type PlanOptions } from './plan.js';
import type { DetectOptions, Project, RepositoryFiles } from './project.js';

interface Options extends DetectOptions, Omit<PlanOptions, 'installed'> {
  /** Whether an earlier step of the workflow has left this file or folder, for the same manifests. */
  isInstalled?(file: string): boolean;
}

function installedToolchains({ installs }: Manifests, options: Options): PlanOptions['installed'] {
  const isLeft = ({ outputPaths }: Manifests['installs'][number]): boolean =>
    outputPaths.some((file) => options.isInstalled?.(file));
  const missing = installs.filter((install) => install.outputPaths.length > 0 && !isLeft(install));
  return installs
    .filter(isLeft)
    .flatMap(({ toolchain }) => (missing.some((other) => other.toolchain === toolchain) ? [] : toolchain));
}

export interface DetectedProject extends Project {
  /** Those that are taken, with the one that tests first. */
  ciJobs: PlannedJob[];
}

export async function detectProject(files: RepositoryFiles, options: Options): Promise<DetectedProject> {
  const [manifests, workflows] = await Promise.all([
    fromManifests(files, options),
    readWorkflows(files, options.baseBranch ?? 'main'),
  ]);
  const reader = new ScriptReader(files);
  const all = (await Promise.all(workflows.jobs.map((job) => planJob(job, reader, options)))).flat();
  const taken = forPullRequest(all.filter(({ ci }) => ci.trigger));
  const jobs = inOrder(taken.map((job) => forDirectory(job, options.directory)));
  noteOtherVersions(jobs);
  const agentSetUp = all.filter(({ ci }) => !ci.trigger);
  const sources = { jobs, agentSetUp, manifests, leftOut: workflows.leftOut };
  const installed = installedToolchains(manifests, options);
  const plan = await reader.run((scripts) => planOf({ ...sources, files: scripts }, { ...options, installed }));

  const used = jobs.flatMap(({ steps }) =>
    steps.flatMap(({ about }) => (about.role ? about.toolchains.slice(0, 1) : [])),
  );
  const isNew = (toolchain: string): boolean => toolchain !== 'node' || !manifests.toolchains.includes('bun');
  return {
    toolchains: [...new Set([...manifests.toolchains, ...used.filter(isNew)])],
    plan,
    detectedChecks: [...jobs.flatMap(({ steps }) => steps.filter(({ about }) => about.role)), ...manifests.checks].map(
      ({ command }) => command,
    ),
    installs: manifests.installs,
    prefetches: manifests.prefetches,
    commands: manifests.commands,
    ciJobs: [...jobs, ...agentSetUp],
  };
}
