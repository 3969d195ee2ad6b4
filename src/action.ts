import os from 'node:os';
import * as core from '@actions/core';
import { FOLDER_STATE, RunFolder } from './engine/run-folder.js';
import { hasFailed } from './action/context.js';
import { fetchFor } from './engine/proxy-fetch.js';
import { isCertainlyNotForUs } from './action/prefilter.js';
import { readActionContext, tellRunner } from './runner.js';

export async function main(distDir: string): Promise<number> {
  const host = readActionContext(distDir);
  if (await isCertainlyNotForUs(host)) {
    await tellRunner({ outputs: { result: 'skipped' }, message: 'This event asks nothing of Patchbay.' });
    return 0;
  }
  const [{ Run }, { runJob }] = await Promise.all([import('./action/run.js'), import('./action/job.js')]);
  const folder = RunFolder.createIn(process.env.RUNNER_TEMP ?? os.tmpdir());
  core.saveState(FOLDER_STATE, folder.root);
  const run = new Run(host, folder, await fetchFor(host.env));
  const outcome = await runJob(run).catch((error: unknown) => run.failure(error));
  await run.finish(outcome);
  await tellRunner(outcome, folder.transcript);
  return hasFailed(outcome) ? 1 : 0;
}
