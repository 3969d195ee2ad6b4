// What the main step and the post step take from GitHub's runner, and give back to it.
import * as core from '@actions/core';
import { escapeCommands, jobLog } from './action/job-log.js';
import { cancellation } from './engine/run/cancellation.js';
import type { ActionContext } from './action/context.js';
import { hasFailed, type Outcome } from './action/outcome.js';
import { currentWorkflowRun } from './github/workflow-run.js';
import { INPUT_NAMES } from './settings/schema.js';

export function readActionContext(distDir: string): ActionContext {
  return {
    env: process.env,
    inputs: Object.fromEntries(INPUT_NAMES.map((name) => [name, core.getInput(name)])),
    ...currentWorkflowRun(),
    workspace: process.env.GITHUB_WORKSPACE ?? process.cwd(),
    distDir,
    cancelled: cancellation(),
    log: jobLog(),
  };
}

export async function reportToRunner(outcome: Outcome, transcript?: string): Promise<void> {
  const { report } = outcome;
  const outputs = { ...outcome.outputs, ...(transcript && { transcript_path: transcript }) };
  const defaults = { stop_reason: 'finished', verification: 'none', cost_usd: '0' };
  for (const [name, value] of Object.entries({ ...defaults, ...outputs })) core.setOutput(name, value ?? '');
  if (report && process.env.GITHUB_STEP_SUMMARY) await core.summary.addRaw(report, true).write();
  const isIncomplete =
    ['refused', 'pushed'].includes(outputs.result) ||
    (outputs.result === 'proposed' && core.getInput('mode') !== 'propose') ||
    (outputs.stop_reason ?? 'finished') !== 'finished';
  const say = hasFailed(outcome) ? core.error : isIncomplete ? core.warning : core.info;
  say(escapeCommands(outcome.message));
}
