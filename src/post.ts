import * as core from '@actions/core';
import { inert } from './report/job-log.js';
import { RunFolder } from './run/folder.js';
import { fetchFor } from './run/network.js';
import { FOLDER_STATE, readHost, tellRunner } from './runner.js';
import { messageOf } from './text/problem.js';

/** Never fails the job: whether the run failed is the main step's to say. */
export async function main(distDir: string): Promise<number> {
  const root = core.getState(FOLDER_STATE);
  if (!root) return 0;
  try {
    const [{ Run }, { recover }] = await Promise.all([import('./run/run.js'), import('./run/recover.js')]);
    const folder = new RunFolder(root);
    const outcome = await recover(new Run(readHost(distDir), folder, await fetchFor(process.env)));
    if (outcome) await tellRunner({ ...outcome, outputs: { ...outcome.outputs, transcript_path: folder.transcript } });
    folder.removeScratch();
  } catch (error) {
    core.warning(inert(`Patchbay could not tidy up: ${messageOf(error)}`));
  }
  return 0;
}
