import * as core from '@actions/core';
import { FOLDER_STATE, RunFolder } from './engine/run-folder.js';
import { messageOf } from './text/errors.js';

/** Its code is loaded only now, because after a skipped event there is nothing to do. */
async function tidy(folder: RunFolder, distDir: string): Promise<void> {
  const [{ readActionContext, tellRunner }, { fetchFor }, { Run }, { recover }] = await Promise.all([
    import('./runner.js'),
    import('./engine/proxy-fetch.js'),
    import('./action/run.js'),
    import('./action/recover.js'),
  ]);
  const outcome = await recover(new Run(readActionContext(distDir), folder, await fetchFor(process.env)));
  if (outcome) await tellRunner(outcome, folder.transcript);
  folder.removeScratch();
}

/** Never fails the job: whether the run failed is the main step's to say. */
export async function main(distDir: string): Promise<number> {
  const root = core.getState(FOLDER_STATE);
  try {
    if (root) await tidy(new RunFolder(root), distDir);
  } catch (error) {
    const { inert } = await import('./action/job-log.js');
    core.warning(inert(`Patchbay could not tidy up: ${messageOf(error)}`));
  }
  return 0;
}
