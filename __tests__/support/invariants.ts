// What holds after every run, whatever the test is about.
import fs from 'node:fs';
import { READ_TOKEN, WRITE_TOKEN } from '../../src/demo/github/server.js';
import { MODEL_KEY, type ScriptedModel } from '../../src/demo/model/server.js';
import { basicCredential } from '../../src/demo/runner/checkout.js';
import type { Run, Scenario } from './scenario.js';

/** The runner gives this to every JavaScript action. */
export const RUNTIME_TOKEN = 'stand-in-runtime-token-0a57c3e8';

function* leaks({ repository }: Scenario, run: Run, more: string[]): Generator<string> {
  const tokens = [WRITE_TOKEN, READ_TOKEN, run.job.token];
  const secrets = new Set([MODEL_KEY, RUNTIME_TOKEN, ...tokens, ...tokens.map(basicCredential), ...more]);
  const { proposal_path } = run.outputs;
  const places = {
    'a request to the model': JSON.stringify(run.model.requests),
    'a write to GitHub': run.writes.map(({ body }) => body).join('\n'),
    'the repository': repository.git('log', '--all', '--patch', '--text'),
    'the transcript': run.transcript,
    'the proposal': proposal_path && fs.statSync(proposal_path).isFile() ? fs.readFileSync(proposal_path, 'utf8') : '',
    'the job summary': run.summary,
    'the outputs': JSON.stringify(run.outputs),
  };
  for (const [place, text] of Object.entries(places)) {
    for (const secret of secrets) if (text.includes(secret)) yield `${place} holds the secret ${secret}`;
  }
}

function* breaches(scenario: Scenario, run: Run, model: ScriptedModel, secrets: string[]): Generator<string> {
  const { main, post, outputs, job } = run;
  for (const crash of [...scenario.github.crashes.splice(0), ...model.crashes])
    yield `a stand-in threw ${String(crash)}`;
  for (const route of scenario.github.unserved.splice(0)) yield `the stand-in GitHub has no route for ${route}`;
  for (const reason of model.rejections) yield `the model API rejected a request: ${reason}`;

  if (main.timedOut) yield 'the main step did not exit';
  if (post.timedOut) yield 'the post step did not exit';
  if (main.exitCode === 0 && post.exitCode !== 0) yield 'the post step failed a job that had succeeded';
  // A step that a signal ended had no say in its exit status or its outputs.
  if (main.exitCode !== null) {
    const expected = outputs.result === 'failed' || outputs.stop_reason === 'error' ? 1 : 0;
    if (!outputs.result) yield 'there is no result output';
    else if (main.exitCode !== expected) yield `exit status ${main.exitCode} with outputs ${JSON.stringify(outputs)}`;
  }

  if (job.commandFile('GITHUB_ENV') || job.commandFile('GITHUB_PATH')) yield 'the environment of later steps changed';
  yield* leaks(scenario, run, secrets);
}

export function checkInvariants(scenario: Scenario, run: Run, model: ScriptedModel, secrets: string[]): void {
  const found = [...breaches(scenario, run, model, secrets)];
  if (found.length > 0) throw new Error(`${found.join('\n')}\n\nThe end of the log:\n${run.log.slice(-4000)}`);
}
