import os from 'node:os';
import * as core from '@actions/core';
import { FOLDER_STATE, RunFolder } from './engine/run/run-folder.js';
import { identityOf, PROCESS_STATE } from './action/main-process.js';
import { hasFailed } from './action/outcome.js';
import { canSkipEvent } from './action/prefilter.js';
import { NO_REQUEST_IN_EVENT } from './report/requests.js';
import { readActionContext, reportToRunner } from './runner.js';

export async function main(distDir: string): Promise<number> {
  const action = readActionContext(distDir);
  if (await canSkipEvent(action)) {
    await reportToRunner({ outputs: { result: 'skipped' }, message: NO_REQUEST_IN_EVENT });
    return 0;
  }
  // Loaded only now, because most events are skipped.
  const { runJob } = await import('./action/job.js');
  const folder = RunFolder.createIn(process.env.RUNNER_TEMP ?? os.tmpdir());
  core.saveState(FOLDER_STATE, folder.root);
  core.saveState(PROCESS_STATE, identityOf(process.pid) ?? '');
  const outcome = await runJob(action, folder);
  await reportToRunner(outcome, folder.transcript);
  return hasFailed(outcome) ? 1 : 0;
}
