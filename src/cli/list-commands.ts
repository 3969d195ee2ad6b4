// What a run would install and check, read from the last commit. Nothing of the repository's is run.
import path from 'node:path';
import { commandsFor, projectOf, type Commands } from '../engine/commands.js';
import type { Check, LeftOut } from '../project/project.js';
import { plainText } from '../sandbox/capture.js';
import type { RawInputs } from '../settings/load.js';
import { UserError } from '../text/errors.js';
import { localJob, openProject, withStore, type LocalProject } from './project.js';
import { printJson, type Terminal } from './terminal.js';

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

export async function localCommands({ env }: Terminal, local: LocalProject): Promise<Commands> {
  const { settings, checkout } = local;
  const job = localJob(local, { start: checkout.head });
  const project = await withStore(local, env, async (store) =>
    projectOf(store, job, await workingDirectory(local), env),
  );
  return commandsFor(project, settings);
}

function section(title: string, steps: readonly (Check & Partial<LeftOut>)[]): string {
  const entries = steps.map(({ command, source, role, reason }) => {
    const origin = `${role ? `${role}, ` : ''}from ${source}${reason ? `; ${reason}` : ''}`;
    return `  ${command.trim().replaceAll('\n', '\n  ')}\n      # ${origin}`;
  });
  return `${title}\n${entries.join('\n') || '  none'}`;
}

export async function listCommands(terminal: Terminal, inputs: RawInputs, json: boolean): Promise<number> {
  const { setup, checks, leftOut } = await localCommands(terminal, await openProject(terminal, inputs));
  if (json) {
    printJson(terminal, {
      setup: setup.map(({ command, source }) => ({ command, source })),
      checks,
      left_out: leftOut,
    });
  } else {
    const sections = [
      section('Set-up, with the network:', setup),
      section('Checks:', checks),
      section('Left out:', leftOut),
    ];
    terminal.out(plainText(sections.join('\n\n')));
  }
  return 0;
}
