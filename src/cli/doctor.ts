// Tries everything that a run depends on, short of the model.
import { profileOf } from '../model/catalog.js';
import { loadRegistry } from '../engine/toolset.js';
import { withCleanup, type Defer } from '../engine/cleanup.js';
import type { Runtime } from '../engine/runtime.js';
import { SetupFailed } from '../engine/setup.js';
import type { Job } from '../engine/task.js';
import { openWorkspace } from '../engine/workspace.js';
import type { RawInputs } from '../settings/load.js';
import { cutOutput } from '../text/cut-output.js';
import { count, duration } from '../text/format.js';
import { messageOf, UserError } from '../text/errors.js';
import { hasPassed } from '../verify/verdict.js';
import { describeExit } from '../workspace/command-runner.js';
import { localJob, openProject, type LocalProject } from './project.js';
import { withScratchCopy } from './scratch-copy.js';
import type { Terminal } from './terminal.js';

class Findings {
  hasFailure = false;

  constructor(private readonly terminal: Terminal) {}

  say(mark: 'ok' | 'note' | 'FAIL', subject: string, text: string): void {
    this.hasFailure ||= mark === 'FAIL';
    this.terminal.out(`${mark.padEnd(6)}${subject}: ${text.trim().replaceAll('\n', '\n        ')}`);
  }

  /** Nothing if the step failed. */
  async step<Result>(
    subject: string,
    attempt: () => Result | Promise<Result>,
    describe: (result: Result) => string,
  ): Promise<Result | undefined> {
    try {
      const result = await attempt();
      this.say('ok', subject, describe(result));
      return result;
    } catch (error) {
      this.say('FAIL', subject, cutOutput(messageOf(error), 4000));
      return undefined;
    }
  }
}

async function gitVersion({ git }: LocalProject): Promise<string> {
  const version = await git.text(['version']);
  const [major = 0, minor = 0] = (version.match(/\d+/g) ?? []).map(Number);
  if (major === 2 && minor < 38) throw new UserError(`${version} is too old. Install 2.38 or later.`);
  return version.replace('git version ', '');
}

async function tryWorkspace(findings: Findings, runtime: Runtime, job: Job, defer: Defer): Promise<void> {
  const { settings, task } = job;
  const workspace = await openWorkspace(runtime, job, { tree: task.start }, defer).catch((error: unknown) => {
    findings.say('FAIL', error instanceof SetupFailed ? 'setup' : 'sandbox', cutOutput(messageOf(error), 4000));
  });
  if (!workspace) return;
  findings.say('ok', 'sandbox', settings.sandbox === 'none' ? 'turned off by `sandbox: none`' : 'works');
  findings.say('ok', 'setup', settings.setup.length > 0 ? `${count(settings.setup.length, 'command')} passed` : 'none');
  const load = (): ReturnType<typeof loadRegistry> => loadRegistry(runtime, job, workspace, defer);
  await findings.step('tools', load, (registry) => `${registry.inForce(workspace.directory).length} loaded`);
  for (const notice of runtime.journal.summary.notices) findings.say('FAIL', 'tools', notice);

  if (workspace.checks.length === 0)
    findings.say('note', 'checks', 'none, so changes would go untested. Name them under `verify`.');
  for (const result of await workspace.checker.runOnce(runtime.worktree.baseline)) {
    const outcome = !hasPassed(result)
      ? `failed (${describeExit(result)})\n${cutOutput(result.output, 2000)}`
      : `passed in ${duration(result.ms)}`;
    findings.say(!hasPassed(result) ? 'FAIL' : 'ok', 'check', `${result.command} ${outcome}`);
    if (result.problem === 'not_started')
      findings.say('note', 'check', 'dependencies seem to be missing. Install them in `setup`.');
  }
}

export async function doctor(terminal: Terminal, inputs: RawInputs): Promise<number> {
  const findings = new Findings(terminal);
  const project = await findings.step(
    'settings',
    () => openProject(terminal, inputs),
    () => 'valid',
  );
  if (project) {
    const { settings, checkout } = project;
    await findings.step('git', () => gitVersion(project), String);
    const price = (): ReturnType<typeof profileOf> => profileOf(settings.model, settings.model_price);
    await findings.step(
      'model',
      price,
      ({ id, price }) => `${id}, at $${price.input} in and $${price.output} out a million tokens (not called)`,
    );
    await withScratchCopy(terminal, project, { commit: checkout.head }, (runtime) =>
      withCleanup((defer) => tryWorkspace(findings, runtime, localJob(settings, { start: checkout.head }), defer)),
    );
  }
  return findings.hasFailure ? 1 : 0;
}
