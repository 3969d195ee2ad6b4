// Which commands install and check a project: those that the settings name, or else those that the repository does.
import fs from 'node:fs';
import path from 'node:path';
import type { Environment } from '../git/git.js';
import type { Store } from '../git/store.js';
import { detectProject } from '../project/detect.js';
import { filesAt } from '../project/files.js';
import type { Check, Install, LeftOut, Project } from '../project/project.js';
import type { Settings } from '../settings/schema.js';
import type { Job } from './task.js';

export interface Commands {
  setup: Install[];
  /** Nobody asked for a detected set-up, so it is trusted less, and its failure is only a remark. */
  isSetupDetected: boolean;
  checks: Check[];
  leftOut: LeftOut[];
}

const isNone = (commands: readonly string[]): boolean => commands.length === 1 && commands[0]?.toLowerCase() === 'none';

export function commandsFor(project: Project, settings: Pick<Settings, 'setup' | 'verify' | 'sandbox'>): Commands {
  const { setup, verify, sandbox } = settings;
  const named = (commands: readonly string[], source: string): Check[] =>
    isNone(commands) ? [] : commands.map((command) => ({ command, source: `the setting ${source}` }));
  const isSetupDetected = setup.length === 0;
  const reason = 'a detected set-up runs only in the sandbox';
  const [detected, unsafe] = sandbox === 'none' ? [[], project.setup] : [project.setup, []];
  return {
    setup: isSetupDetected ? detected : named(setup, 'setup').map((step) => ({ ...step, leaves: [] })),
    isSetupDetected,
    checks: verify ? named(verify, 'verify') : project.checks,
    leftOut: [
      ...(isSetupDetected ? unsafe.map(({ command, source }) => ({ command, source, reason })) : []),
      ...(verify ? [] : project.leftOut),
    ],
  };
}

export function programFinder(env: Environment): (name: string) => boolean {
  const folders = (env.PATH ?? '').split(path.delimiter).filter(Boolean);
  return (name) => folders.some((folder) => fs.existsSync(path.join(folder, name)));
}

/**
 * CI's files come from the pinned commit and manifests from the base branch, so that a change cannot choose how it is
 * judged. Only if those name no check at all is the starting commit asked, as it may be what adds the first.
 */
export async function projectOf(store: Store, job: Job, directory: string, env: Environment): Promise<Project> {
  const { pinnedCommit, baseCommit, task } = job;
  const options = { directory, baseBranch: job.baseBranch, hasProgram: programFinder(env) };
  const detectAt = async (commit: string): Promise<Project> => {
    const differences = commit === pinnedCommit ? [] : await store.differences(commit, pinnedCommit);
    const ci = differences.filter(({ path: file }) => file.startsWith('.github/'));
    return detectProject(await filesAt(store, ci.length > 0 ? await store.treeWith(commit, ci) : commit), options);
  };
  const project = await detectAt(baseCommit);
  if (project.checks.length > 0 || task.start === baseCommit) return project;
  return { ...(await detectAt(task.start)), setup: project.setup };
}
