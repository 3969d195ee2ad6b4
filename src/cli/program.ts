import { Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import type { RawInputs } from '../settings/load.js';
import { runInputs, sharedSettings } from '../settings/schema.js';
import { messageOf } from '../text/problem.js';
import { ACTION_PLACEHOLDER, init } from './init.js';
import type { Terminal } from './terminal.js';

const { model, effort, verify, setup, allowed_commands, sandbox, working_directory } = sharedSettings;
const { max_turns, max_cost_usd, timeout_minutes } = sharedSettings;
const WORKSPACE_FLAGS = { verify, setup, allowed_commands, sandbox, working_directory };
const MODEL_FLAGS = { model, effort, provider: runInputs.provider, max_turns, max_cost_usd, timeout_minutes };
const LISTS = ['verify', 'setup', 'allowed_commands'];
const EXIT_USAGE = 2;

type Flags = Record<string, string | undefined>;

/** Gives a command a flag for each setting. They win over the file, as the action's inputs do. */
function withSettings(
  command: Command,
  settings: Record<string, { description?: string }>,
): (flags: object) => RawInputs {
  const options = Object.entries(settings).map(([name, { description = '' }]) => {
    const option = new Option(
      `--${name.replaceAll('_', '-')} <value>`,
      description.replace(', one command a line', ''),
    );
    if (LISTS.includes(name))
      option.argParser((item: string, earlier?: string) => (earlier ? `${earlier}\n${item}` : item));
    command.addOption(option.helpGroup('Settings, which win over .github/agent.yml:'));
    return [name, option.attributeName()] as const;
  });
  return (flags) => Object.fromEntries(options.map(([name, attribute]) => [name, (flags as Flags)[attribute]]));
}

function positive(text: string): number {
  if (!(Number(text) > 0 && Number.isFinite(Number(text))))
    throw new InvalidArgumentError('It must be a number above 0.');
  return Number(text);
}

function define(program: Command, terminal: Terminal, finish: (exitCode: number) => void): void {
  const run = program
    .command('run')
    .summary('work on a request, and leave the change on a new branch')
    .argument('[prompt]', 'what to do')
    .option('--task <name>', 'run a task from the settings file')
    .option('--json', 'print the result as JSON', false);
  const runInputs = withSettings(run, { ...MODEL_FLAGS, ...WORKSPACE_FLAGS });
  run.action(async (prompt: string | undefined, flags: { task?: string; json: boolean }) => {
    finish(
      await (
        await import('./run.js')
      ).run(terminal, { prompt, task: flags.task, json: flags.json, inputs: runInputs(flags) }),
    );
  });

  program
    .command('init')
    .summary('write the workflow and a settings file')
    .option('--action <owner/repository@ref>', 'where the workflow finds Patchbay', ACTION_PLACEHOLDER)
    .action(({ action }: { action: string }) => finish(init(terminal, action)));

  const doctor = program
    .command('doctor')
    .summary('try the settings, the sandbox, setup and the checks, with no model call');
  const doctorInputs = withSettings(doctor, WORKSPACE_FLAGS);
  doctor.action(async (flags: object) =>
    finish(await (await import('./doctor.js')).doctor(terminal, doctorInputs(flags))),
  );

  const tools = program
    .command('tools')
    .summary('list the tools and rules in force')
    .argument('[directory]', 'the working directory')
    .option('--json', 'print them as JSON', false);
  const toolsInputs = withSettings(tools, { sandbox });
  tools.action(async (directory: string | undefined, flags: { json: boolean }) => {
    finish(await (await import('./tools.js')).tools(terminal, directory, toolsInputs(flags), flags.json));
  });

  program
    .command('show')
    .summary('print a transcript so that it can be read')
    .argument('<transcript>')
    .option('--brief', 'one line a step', false)
    .action(async (file: string, { brief }: { brief: boolean }) =>
      finish((await import('./show.js')).show(terminal, file, brief)),
    );

  const evaluate = program
    .command('eval')
    .summary("measure the agent on this repository's own past commits")
    .option('--commits <number>', 'how many to attempt', positive, 10)
    .option('--search <number>', 'how many of the newest commits to look through', positive, 200)
    .option('--budget <usd>', 'the most that all attempts together may cost', positive, 10)
    .option('--json', 'print the result as JSON', false);
  const evalInputs = withSettings(evaluate, { ...MODEL_FLAGS, ...WORKSPACE_FLAGS });
  evaluate.action(async (flags: { commits: number; search: number; budget: number; json: boolean }) => {
    const options = { ...flags, search: Math.ceil(flags.search), budgetUsd: flags.budget, inputs: evalInputs(flags) };
    finish(await (await import('./eval.js')).evaluate(terminal, options));
  });

  program
    .command('demo')
    .summary('watch a whole run, with no key, account or network')
    .option('--live', 'use the real model, with the key in ANTHROPIC_API_KEY', false)
    .action(async ({ live }: { live: boolean }) => {
      const { runDemo } = await import('../demo/demo.js');
      finish(
        await runDemo({
          distDir: terminal.distDir,
          live,
          env: terminal.env,
          write: (text) => terminal.out(text.replace(/\n$/, '')),
        }),
      );
    });
}

export async function runProgram(terminal: Terminal, args: string[], version: string): Promise<number> {
  let exitCode = 0;
  const program = new Command('patchbay')
    .description('The model edits; the harness decides.')
    .version(version)
    .exitOverride();
  define(program, terminal, (code) => (exitCode = code));
  try {
    await program.parseAsync(args, { from: 'user' });
    return exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT_USAGE;
    if (args.includes('--json'))
      terminal.out(JSON.stringify({ version: 1, result: 'failed', detail: messageOf(error) }));
    terminal.err(`patchbay: ${messageOf(error)}`);
    return 1;
  }
}
