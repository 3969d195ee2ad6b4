// Tries everything that a run depends on, short of the model.
import { withCleanup, type Defer } from '../engine/cleanup.js';
import { programFinder, type Commands } from '../engine/commands.js';
import { profilesOf } from '../engine/models.js';
import type { Runtime } from '../engine/runtime.js';
import { SetupFailed } from '../engine/setup.js';
import type { Job } from '../engine/task.js';
import { loadRegistry } from '../engine/toolset.js';
import { openWorkspace, type Workspace } from '../engine/workspace.js';
import type { Listener } from '../journal/journal.js';
import type { Check } from '../project/project.js';
import { SandboxUnavailable } from '../sandbox/linux/sandbox.js';
import type { RawInputs } from '../settings/load.js';
import { cutOutput } from '../text/cut-output.js';
import { messageOf, UserError } from '../text/errors.js';
import { count, duration } from '../text/format.js';
import type { CheckRun } from '../verify/evidence.js';
import { hasPassed, isLint } from '../verify/verdict/verdict.js';
import { describeExit } from '../workspace/command-runner.js';
import { causeOfInstall, causesOfCheck, servesOnlyLint, type Machine } from './causes.js';
import { localCommands } from './list-commands.js';
import { localJob, openProject, type LocalProject } from './project.js';
import { withScratchCopy } from './scratch-copy.js';
import type { Terminal } from './terminal.js';

const OUTPUT_CHARACTERS = 2000;

class Findings {
  hasFailure = false;

  constructor(private readonly terminal: Terminal) {}

  say(mark: 'ok' | 'note' | 'FAIL', subject: string, ...lines: string[]): void {
    this.hasFailure ||= mark === 'FAIL';
    this.terminal.out(`${mark.padEnd(6)}${subject}: ${lines.join('\n').trim().replaceAll('\n', '\n        ')}`);
  }

  /** Nothing if the step failed. Without `describe`, only a failure is shown. */
  async step<Result>(
    subject: string,
    attempt: () => Result | Promise<Result>,
    describe?: (result: Result) => string,
  ): Promise<Result | undefined> {
    try {
      const result = await attempt();
      if (describe) this.say('ok', subject, describe(result));
      return result;
    } catch (error) {
      // An error about one setting begins with its name.
      const [, setting = subject, text = ''] = /^(?:(working_directory): )?(.*)$/s.exec(messageOf(error)) ?? [];
      this.say('FAIL', error instanceof SandboxUnavailable ? 'sandbox' : setting, cutOutput(text, 4000));
      return undefined;
    }
  }
}

const quoted = (output: string): string =>
  cutOutput(output, OUTPUT_CHARACTERS)
    .trim()
    .replace(/^(?=.)/gm, '| ');

async function gitVersion({ git }: LocalProject): Promise<string> {
  const version = await git.text(['version']);
  const [major = 0, minor = 0] = (version.match(/\d+/g) ?? []).map(Number);
  if (major === 2 && minor < 38) throw new UserError(`${version} is too old. Install 2.38 or later.`);
  return version.replace('git version ', '');
}

/** One try of the set-up, the tools and the checks, on a copy of the repository. */
class Examination {
  readonly #machine: Machine;
  readonly #installs = new Set<string>();
  /** The source of each install that failed. */
  readonly #failed: string[] = [];

  constructor(
    private readonly terminal: Terminal,
    private readonly findings: Findings,
    private readonly project: LocalProject,
    private readonly commands: Commands,
  ) {
    this.#machine = { hasProgram: programFinder(terminal.env) };
  }

  async run(settings = this.project.settings): Promise<void> {
    const { checkout } = this.project;
    const job = localJob({ ...this.project, settings }, { start: checkout.head });
    try {
      await withScratchCopy(
        this.terminal,
        this.project,
        { commit: checkout.head, listener: this.#onEvent },
        (runtime) => withCleanup((defer) => this.#tryWorkspace(runtime, job, defer)),
      );
    } catch (error) {
      if (!(error instanceof SetupFailed)) throw error;
      this.findings.say('note', 'setup', 'a run would end here. The rest is tried without it.');
      await this.run({ ...settings, setup: ['none'] });
    }
  }

  readonly #onEvent: Listener = (event) => {
    if (event.type !== 'command' || event.purpose !== 'Setup') return;
    const { command, exitCode, output, ms } = event;
    this.#installs.add(command);
    if (exitCode === 0) return this.findings.say('ok', 'setup', `${command} passed in ${duration(ms)}`);
    const { setup, checks } = this.commands;
    const source = setup.find((install) => install.command === command)?.source ?? '';
    this.#failed.push(source);
    const mark = servesOnlyLint(source, checks) ? 'note' : 'FAIL';
    const ending = exitCode === null ? `was ended after ${duration(ms)}` : `failed (exit code ${exitCode})`;
    this.findings.say(mark, 'setup', `${command} ${ending}`, causeOfInstall(output, this.#machine), quoted(output));
  };

  async #tryWorkspace(runtime: Runtime, job: Job, defer: Defer): Promise<void> {
    const { findings, commands } = this;
    const workspace = await openWorkspace(runtime, job, { tree: job.task.start }, defer);
    if (commands.setup.length === 0) findings.say('ok', 'setup', 'none');
    for (const { command } of commands.isSetupDetected ? commands.setup : [])
      if (!this.#installs.has(command))
        findings.say('note', 'setup', `${command} was skipped: its packages are installed here already.`);
    findings.say('ok', 'sandbox', job.settings.sandbox === 'none' ? 'turned off by `sandbox: none`' : 'works');
    await this.#tryTools(runtime, job, workspace, defer);

    if (commands.checks.length === 0) {
      const where = workspace.directory === '.' ? '' : ` in ${workspace.directory}`;
      const remedy = where ? 'Correct `working_directory`, or name' : 'Name';
      findings.say('note', 'checks', `none${where}, so changes would go untested. ${remedy} them under \`verify\`.`);
    } else if (commands.checks.every(isLint)) {
      findings.say('note', 'checks', 'none of them runs tests. Name a command that does under `verify`.');
    }
    const runs = await workspace.checker.runOnce(runtime.worktree.baseline);
    for (const [index, run] of runs.entries()) this.#reportCheck(run, commands.checks[index]);
  }

  async #tryTools(runtime: Runtime, job: Job, workspace: Workspace, defer: Defer): Promise<void> {
    const notices = (): string[] => [...runtime.journal.summary.notices];
    const earlier = notices();
    // A failed install has been reported with its cause.
    if (this.#failed.length === 0) for (const notice of earlier) this.findings.say('note', 'setup', notice);
    const load = (): ReturnType<typeof loadRegistry> => loadRegistry(runtime, job, workspace, defer);
    await this.findings.step('tools', load, (registry) => `${registry.inForce(workspace.directory).length} loaded`);
    for (const notice of notices().slice(earlier.length)) this.findings.say('FAIL', 'tools', notice);
  }

  #reportCheck(run: CheckRun, check: Check | undefined): void {
    const { findings } = this;
    if (hasPassed(run)) {
      const tests = run.counts ? `: ${count(run.counts.passed, 'test')}` : '';
      return findings.say('ok', 'check', `${run.command} passed in ${duration(run.ms)}${tests}`);
    }
    const hasFailedInstall = this.#failed.some(
      (source) => source === check?.source || !servesOnlyLint(source, this.commands.checks),
    );
    const failure = [
      `${run.command} failed (${describeExit(run)})`,
      ...causesOfCheck(run, { ...this.#machine, hasFailedInstall }),
    ];
    if (!check || !isLint(check)) return findings.say('FAIL', 'check', ...failure, quoted(run.output));
    findings.say('note', 'check', ...failure, 'It holds a change back only for something new.', quoted(run.output));
  }
}

export async function doctor(terminal: Terminal, inputs: RawInputs): Promise<number> {
  const findings = new Findings(terminal);
  const project = await findings.step(
    'settings',
    () => openProject(terminal, inputs),
    () => 'valid',
  );
  if (!project) return 1;
  const { settings } = project;
  await findings.step('git', () => gitVersion(project), String);
  await findings.step(
    'model',
    () => profilesOf(settings),
    ({ first, fallback }) =>
      `${(fallback ? [first, fallback] : [first])
        .map(({ id, price }) => `${id}, at $${price.input} in and $${price.output} out a million tokens`)
        .join(', then ')} (not called)`,
  );
  const commands = await findings.step('project', () => localCommands(terminal, project));
  if (!commands) return 1;
  await findings.step('workspace', () => new Examination(terminal, findings, project, commands).run());
  if (commands.leftOut.length > 0)
    findings.say(
      'note',
      'left out',
      `${count(commands.leftOut.length, 'step')}. \`patchbay doctor --list\` says which, and why.`,
    );
  return findings.hasFailure ? 1 : 0;
}
