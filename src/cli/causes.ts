// Why a command that `doctor` tried has failed, and what to do about it.
import { toolchainNameOf } from '../programs/describe.js';
import { oneLine } from '../text/clip.js';
import { count } from '../text/format.js';
import type { CheckRun } from '../verify/evidence.js';
import { isFailure } from '../verify/test-results.js';

const MAX_TESTS = 10;

const NOT_FOUND = [
  /^\S+: (?:line \d+: |\d+: )?(?:exec: )?(\S+): (?:command )?not found$/m,
  /^(?:\S*env|make(?:\[\d+\])?): ['‘]?([^\s'’]+)['’]?: No such file or directory$/m,
];

const UNKNOWN_HOST =
  /(?:resolve host:?|EAI_AGAIN|ENOTFOUND|Unknown host|UnknownHostException:|dial tcp: lookup) ([\w-]+(?:\.[\w-]+)+)/i;

export interface LocalPrograms {
  /** Whether a program is on this machine's PATH, outside the sandbox. */
  hasProgram(name: string): boolean;
  hasFailedInstall?: boolean;
}

function missingProgram(output: string): string | undefined {
  return NOT_FOUND.map((pattern) => pattern.exec(output)?.[1]).find(Boolean);
}

/** A missing toolchain explains everything after it, a failed install included. */
function toolchainCause(output: string, machine: LocalPrograms): string | undefined {
  const program = missingProgram(output);
  if (!program) return undefined;
  if (!program.includes('/') && machine.hasProgram(program))
    return `\`${program}\` is on this machine, but the sandbox does not show it. Add its folder to \`visible_paths\`.`;
  const toolchain = toolchainNameOf(program);
  return (
    toolchain &&
    `${toolchain} is not installed on this machine: there is no \`${program}\`. Install it. In the workflow, a setup action does that.`
  );
}

export function causeOfInstall(output: string, machine: LocalPrograms): string {
  const toolchain = toolchainCause(output, machine);
  if (toolchain) return toolchain;
  const program = missingProgram(output);
  if (program) return `There is no \`${program}\`. Install it, or name other commands under \`setup\`.`;
  const host = UNKNOWN_HOST.exec(output)?.[1];
  if (host) return `This machine cannot reach ${host}. Check its connection or proxy.`;
  return 'The install itself failed. Fix what it reports below, or name other commands under `setup`.';
}

function failingTests({ tests = [] }: CheckRun): string | undefined {
  const failing = tests.filter(isFailure);
  if (failing.length === 0) return undefined;
  const lines = failing
    .slice(0, MAX_TESTS)
    .map(({ name, file }) => `- ${oneLine(name, 200)}${file && !name.includes(file) ? ` (${file})` : ''}`);
  if (failing.length > MAX_TESTS) lines.push(`- and ${failing.length - MAX_TESTS} more`);
  return [`${count(failing.length, 'test')} of ${tests.length} failed:`, ...lines].join('\n');
}

function causeOfNoStart({ output, problem }: CheckRun): string | undefined {
  if (problem === 'not_loaded') return 'The code could not be compiled or imported.';
  if (problem !== 'not_started') return undefined;
  const program = missingProgram(output);
  return `It could not start: ${program ? `there is no \`${program}\`` : 'a program or package is missing'}. Install that in \`setup\`.`;
}

/** Empty where only the output can tell. */
export function causesOfCheck(run: CheckRun, machine: LocalPrograms): string[] {
  if (run.timedOut)
    return ['It ran out of time. Raise `verify_timeout_minutes`, or name a quicker check under `verify`.'];
  const tests = failingTests(run);
  const toolchain = tests ? undefined : toolchainCause(run.output, machine);
  if (toolchain) return [toolchain];
  const install = 'The install failed, so packages may be missing. Fix that first.';
  if (machine.hasFailedInstall) return tests ? [install, tests] : [install];
  return [tests, causeOfNoStart(run)].flatMap((cause) => cause ?? []);
}
