// What a run would install and check, read from the last commit. Nothing of the repository's is run.
import path from 'node:path';
import { configured, expectedJobs, isCheck, projectOf } from '../engine/checks/commands.js';
import type { Command, Project, Role } from '../project/project.js';
import { plainText } from '../sandbox/capture.js';
import type { RawInputs } from '../settings/load.js';
import type { Settings } from '../settings/schema.js';
import { UserError } from '../text/errors.js';
import { localJob, openProject, withStore, type LocalProject } from './project.js';
import { printJson, type Terminal } from './terminal.js';

type Listed = Command & { role?: Role; reason?: string };

async function workingDirectory({ git, checkout, settings }: LocalProject): Promise<string> {
  const directory = path.posix.join(settings.working_directory, '.');
  const folders = await git.fields(['ls-tree', '-r', '-d', '-z', '--name-only', checkout.head]);
  if (directory === '.' || folders.includes(directory)) return directory;
  const namesake = folders.find(
    (folder) => path.basename(folder).toLowerCase() === path.basename(directory).toLowerCase(),
  );
  const remedy = namesake ? `Did you mean "${namesake}"?` : 'Name one from the root of the repository.';
  throw new UserError(`working_directory: there is no folder "${directory}" in the last commit. ${remedy}`);
}

export function localProject({ env }: Terminal, local: LocalProject): Promise<Project> {
  const job = localJob(local, { start: local.checkout.head });
  return withStore(local, env, async (store) =>
    projectOf(store, job, { directory: await workingDirectory(local), env }),
  );
}

/** Sorted by the table of tools. A run goes by what it observes. */
export function commandList(
  { plan }: Project,
  settings: Pick<Settings, 'setup'>,
): Record<'setup' | 'checks' | 'left_out', Listed[]> {
  const steps = expectedJobs(plan).flatMap((job) => job.steps);
  const named = (configured(settings.setup) ?? []).map((command) => ({ command, source: 'the setting setup' }));
  const setup = [...new Set([...plan.setUp, ...steps])].filter((step) => !steps.includes(step) || !isCheck(step));
  return {
    setup: [...named, ...setup.map(({ command, source }) => ({ command, source }))],
    checks: steps.filter(isCheck).map(({ command, source, about, origin }) => ({
      command,
      source,
      role: origin === 'settings' ? undefined : about.role,
    })),
    left_out: plan.leftOut.map(({ command, source, reason, role }) => ({ command, source, reason, role })),
  };
}

function section(title: string, steps: readonly Listed[]): string {
  const entries = steps.map(({ command, source, role, reason }) => {
    const origin = `${role ? `${role}, ` : ''}from ${source}${reason ? `; ${reason}` : ''}`;
    return `  ${command.trim().replaceAll('\n', '\n  ')}\n      # ${origin}`;
  });
  return `${title}\n${entries.join('\n') || '  none'}`;
}

export async function listCommands(terminal: Terminal, inputs: RawInputs, json: boolean): Promise<number> {
  const local = await openProject(terminal, inputs);
  const list = commandList(await localProject(terminal, local), local.settings);
  const sections = [
    section('Set-up:', list.setup),
    section('Checks:', list.checks),
    section('Left out:', list.left_out),
  ];
  if (json) printJson(terminal, list);
  else terminal.out(plainText(sections.join('\n\n')));
  return 0;
}
