// What the harness knows before the model starts: what the trial saw, and what the machine lacks of CI's set-up.
import { lackingOn } from '../../project/ci/lacking.js';
import { copyFromCi, jobsBehind, workflowLines } from '../../project/ci/workflow-file.js';
import { filesAt } from '../../project/files.js';
import type { Step } from '../../project/project.js';
import type { Lacking } from '../../proposal/setup.js';
import { textOf } from '../../sandbox/credentials.js';
import { keepStart, oneLine } from '../../text/clip.js';
import { cutOutput } from '../../text/cut-output.js';
import { count, duration, paragraphs } from '../../text/format.js';
import type { Observation } from '../../verify/run/trial.js';
import { hasPassed } from '../../verify/verdict/runs.js';
import { describeExit } from '../../workspace/command-runner.js';
import { programFinder } from '../checks/commands.js';
import type { OpenRun } from '../kinds/kind.js';
import { quotation } from '../prompt/prompt-context.js';

const MAX_STEPS_LENGTH = 10_000;
const MAX_LEFT_OUT_LENGTH = 4000;
const MAX_OUTPUT_LENGTH = 1000;

function installedPackages(): Set<string> {
  const entries = textOf('/var/lib/dpkg/status').split('\n\n');
  const lines = entries
    .filter((entry) => /^Status: .* installed$/m.test(entry))
    .flatMap((entry) => entry.match(/(?<=^(?:Package|Provides): ).*/gm) ?? []);
  return new Set(lines.flatMap((line) => line.split(', ').map((name) => name.replace(/ .*/, ''))));
}

export async function lackingHere({ runtime, job, workspace }: OpenRun): Promise<Lacking | undefined> {
  const files = await filesAt(runtime.worktree.store, job.baseCommit);
  const manifest = (await files.read('package.json')) ?? '';
  const copied = copyFromCi(jobsBehind(workspace.project.ciJobs), manifest.includes('"packageManager"'));
  const packages = installedPackages();
  const machine = {
    hasProgram: programFinder(runtime.env),
    hasPackage: (name: string) => packages.has(name.replace(/[=:].*/, '')),
    ports: job.settings.services,
  };
  const lacking = lackingOn(machine, copied);
  const lines = workflowLines(lacking);
  return lines.steps || lines.services ? { ...lines, ports: lacking.ports } : undefined;
}

function describeStep({ source, command }: Step, observed: Observation | undefined): string {
  const heading = `${source}: ${oneLine(command, 300)}`;
  if (!observed) return `${heading}\n  not run`;
  const { run, fetched, unreachable, left } = observed;
  const facts = [
    `${describeExit(run)} after ${duration(run.ms)}`,
    run.counts && `${count(run.counts.passed, 'test')} passed and ${run.counts.failed} failed`,
    fetched && 'used the network',
    unreachable.length > 0 && `could not reach ${unreachable.slice(0, 5).join(', ')}`,
    left.length > 0 && `left ${left.slice(0, 6).join(', ')}`,
  ];
  const output = hasPassed(run) ? '' : cutOutput(run.output, MAX_OUTPUT_LENGTH).trim();
  return `${heading}\n  ${facts.filter(Boolean).join('; ')}\n${output}`.trimEnd();
}

/** To be called once the trial has ended. */
export function firstSetupMessage({ workspace: { project, checks } }: OpenRun, lacking: Lacking | undefined): string {
  const { setUp, jobs, fallback, leftOut } = project.plan;
  const steps = new Set([...setUp, ...jobs.flatMap((job) => job.steps), ...(fallback?.steps ?? [])]);
  const seen = [...steps].map((step) => describeStep(step, checks.trial?.observations.get(step))).join('\n');
  const omitted = leftOut.map(({ source, command, reason }) => `${source}: ${oneLine(command, 200)}\n  ${reason}`);
  return paragraphs(
    seen
      ? `[harness] The trial ran what the rules found, with the network:\n${quotation('log', {}, keepStart(seen, MAX_STEPS_LENGTH))}`
      : '[harness] The rules found nothing that the trial could run.',
    omitted.length > 0 &&
      `It left these out:\n${quotation('log', {}, keepStart(omitted.join('\n'), MAX_LEFT_OUT_LENGTH))}`,
    lacking &&
      `CI sets these up and this machine lacks them. The report gives these lines already:\n${quotation('log', {}, lacking.services + lacking.steps)}`,
  );
}
