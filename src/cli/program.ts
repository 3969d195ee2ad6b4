import { Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import type { RawInputs } from '../settings/load.js';
import { runInputs, sharedSettings } from '../settings/schema.js';
import { messageOf } from '../text/errors.js';
import type { EvalOptions } from './eval/eval.js';
import type { InitOptions } from './init.js';
import type { RunOptions } from './run.js';
import { printJson, type Terminal } from './terminal.js';

const { model, effort, verify, install, setup, allowed_commands, sandbox, working_directory } = sharedSettings;
const { fallback_model, context_tokens, max_turns, max_cost_usd, timeout_minutes } = sharedSettings;
const WORKSPACE_FLAGS = { verify, install, setup, allowed_commands, sandbox, working_directory };
const MODEL_FLAGS = {
  model,
  fallback_model,
  context_tokens,
  effort,
  provider: runInputs.provider,
  max_turns,
  max_cost_usd,
  timeout_minutes,
};
const LISTS = ['verify', 'install', 'setup', 'allowed_commands'];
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

function whole(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('It must be a whole number above 0.');
  return Number(text);
}

/** Each command loads its code only when it is the one that was asked for. */
function define(program: Command, terminal: Terminal, finish: (exitCode: number) => void): void {
  const command = (name: string, summary: string): Command =>
    program.command(name).summary(summary).description(summary);
  const json = (): Option => new Option('--json', 'print the result as JSON').default(false);

  const running = command('run [prompt...]', 'work on a request, and leave the change on a new branch')
    .option('--task <name>', 'run a task from the settings file')
    .addOption(json());
  const runSettings = withSettings(running, { ...MODEL_FLAGS, ...WORKSPACE_FLAGS });
  running.action(async (words: string[], flags: RunOptions) => {
    const { run } = await import('./run.js');
    finish(await run(terminal, { ...flags, prompt: words.join(' ') }, runSettings(flags)));
  });

  const reviewing = command(
    'review [base]',
    'look for defects in the commits that this branch adds to its base',
  ).addOption(json());
  const reviewSettings = withSettings(reviewing, { ...MODEL_FLAGS, ...WORKSPACE_FLAGS });
  reviewing.action(async (base: string | undefined, flags: { json: boolean }) => {
    const { review } = await import('./review.js');
    finish(await review(terminal, { base, json: flags.json }, reviewSettings(flags)));
  });

  const settingUp = command(
    'setup [hints...]',
    'find and prove the commands that install and test, and leave them on a new branch',
  ).addOption(json());
  const setupSettings = withSettings(settingUp, MODEL_FLAGS);
  settingUp.action(async (words: string[], flags: { json: boolean }) => {
    const { setup: findSetup } = await import('./setup.js');
    finish(await findSetup(terminal, { hints: words.join(' '), json: flags.json }, setupSettings(flags)));
  });

  command('init', 'write the workflow and a settings file')
    .option('--action <owner/repository@ref>', 'where the workflow finds Patchbay')
    .option('--maintenance', 'write the scheduled workflow, and tasks that fit this project')
    .action(async (options: InitOptions) => {
      const { init } = await import('./init.js');
      finish(await init(terminal, options));
    });

  const examining = command('doctor', 'try the settings, the sandbox, setup and the checks, with no model call')
    .option('--list', 'run nothing, and print what would run, where it came from and what is left out', false)
    .addOption(new Option('--json', 'print that list as JSON').default(false).implies({ list: true }));
  const doctorSettings = withSettings(examining, WORKSPACE_FLAGS);
  examining.action(async (flags: { list: boolean; json: boolean }) => {
    if (flags.list) {
      const { listCommands } = await import('./list-commands.js');
      return finish(await listCommands(terminal, doctorSettings(flags), flags.json));
    }
    const { doctor } = await import('./doctor.js');
    finish(await doctor(terminal, doctorSettings(flags)));
  });

  const listing = command('tools [directory]', 'list the tools and rules in force').addOption(json());
  const toolsSettings = withSettings(listing, { sandbox });
  listing.action(async (directory: string | undefined, flags: { json: boolean }) => {
    const { tools } = await import('./tools.js');
    finish(await tools(terminal, directory, toolsSettings(flags), flags.json));
  });

  command('show <transcript>', 'print a transcript so that it can be read')
    .option('--brief', 'one line a step', false)
    .action(async (file: string, { brief }: { brief: boolean }) => {
      const { show } = await import('./show.js');
      finish(show(terminal, file, brief));
    });

  const evaluating = command('eval', "measure the agent on this repository's own past commits")
    .option('--commits <number>', 'how many to attempt', whole, 10)
    .option('--search <number>', 'how many of the newest commits to look through', whole, 200)
    .option('--budget <usd>', 'the most that all attempts together may cost', positive, 10)
    .addOption(json());
  const evalSettings = withSettings(evaluating, { ...MODEL_FLAGS, ...WORKSPACE_FLAGS });
  evaluating.action(async (flags: EvalOptions) => {
    const { evaluate } = await import('./eval/eval.js');
    finish(await evaluate(terminal, flags, evalSettings(flags)));
  });

  command('demo', 'watch a whole run, with no key, account or network')
    .option('--live', 'use the real model, with the key in ANTHROPIC_API_KEY', false)
    .action(async ({ live }: { live: boolean }) => {
      const { runDemo } = await import('../demo/demo.js');
      const write = (text: string): void => terminal.out(text.replace(/\n$/, ''));
      finish(await runDemo({ distDir: terminal.distDir, live, env: terminal.env, write }));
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
    if (args.includes('--json')) printJson(terminal, { result: 'failed', detail: messageOf(error) });
    terminal.err(`patchbay: ${messageOf(error)}`);
    return 1;
  }
}
