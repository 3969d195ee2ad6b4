import * as core from '@actions/core';
import { FOLDER_STATE, RunFolder } from './engine/run/run-folder.js';
import { messageOf } from './text/errors.js';

/** Its code is loaded only now, because after a skipped event there is nothing to do. */
async function cleanUp(folder: RunFolder, distDir: string): Promise<void> {
  const { endProcess, PROCESS_STATE } = await import('./action/main-process.js');
  await endProcess(core.getState(PROCESS_STATE));
  const { readActionContext, reportToRunner } = await import('./runner.js');
  const { recover } = await import('./action/recover.js');
  const outcome = await recover(readActionContext(distDir), folder);
  if (outcome) await reportToRunner(outcome, folder.transcript);
  folder.removeScratch();
}

/** Never fails the job: whether the run failed is the main step's to say. */
export async function main(distDir: string): Promise<number> {
  const root = core.getState(FOLDER_STATE);
  try {
    if (root) await cleanUp(new RunFolder(root), distDir);
  } catch (error) {
    const { escapeCommands } = await import('./action/job-log.js');
    core.warning(escapeCommands(`Patchbay could not tidy up: ${messageOf(error)}`));
  }
  return 0;
}
