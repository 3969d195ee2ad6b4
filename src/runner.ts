// What the main step and the post step take from GitHub's runner, and give back to it.
import * as core from '@actions/core';
import { context } from '@actions/github';
import { escapeCommands, jobLog } from './action/job-log.js';
import { cancellation } from './engine/cancellation.js';
import type { ActionContext } from './action/context.js';
import { hasFailed, type Outcome } from './action/outcome.js';
import { INPUT_NAMES } from './settings/schema.js';

export function readActionContext(distDir: string): ActionContext {
  const { repo, serverUrl, apiUrl, graphqlUrl, eventName, payload, runId } = context;
  // The variable may be empty. If it is unset the toolkit names github.com, which must not get another server's token.
  const isSameServer = URL.canParse(graphqlUrl) && new URL(graphqlUrl).origin === new URL(apiUrl).origin;
  return {
    env: process.env,
    inputs: Object.fromEntries(INPUT_NAMES.map((name) => [name, core.getInput(name)])),
    event: { name: eventName, payload },
    repository: { ...repo, serverUrl, apiUrl, graphqlUrl: isSameServer ? graphqlUrl : `${apiUrl}/graphql` },
    workspace: process.env.GITHUB_WORKSPACE ?? process.cwd(),
    runUrl: `${serverUrl}/${repo.owner}/${repo.repo}/actions/runs/${runId}`,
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
