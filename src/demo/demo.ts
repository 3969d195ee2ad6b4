import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { Forge, Issue } from './github/forge.js';
import { Repository } from './github/repository.js';
import { commentEvent } from './github/resources.js';
import { startGitHub, WRITE_TOKEN } from './github/server.js';
import { isolatedEnvironment } from './host.js';
import { MODEL_KEY, startModel } from './model/server.js';
import { Job, type JobResult } from './runner/job.js';
import type { WorkflowCommand } from './runner/protocol.js';
import { ISSUE, PROJECT, REQUEST, SCRIPT } from './story.js';

interface DemoOptions {
  /** The built action. `action.yml` is in the folder above it. */
  distDir: string;
  /** Use the real model, with the key in `env`. */
  live: boolean;
  env: NodeJS.ProcessEnv;
  write: (text: string) => void;
}

interface ModelAccess {
  key: string;
  url: string | undefined;
}

const ASKER = 'maintainer';
const COST_CAP_USD = 1;
const STEP_TIMEOUT_MS = 40 * 60 * 1000;

const SETTING = 'Patchbay demo: the real action and real git, against a stand-in for GitHub on this machine.';
const SCRIPTED =
  'The model is SCRIPTED: its replies were written in advance. This shows that the harness works,\n' +
  'not that a model can fix bugs. For a real model, set ANTHROPIC_API_KEY and add --live.';
const LIVE = `The model is live, and billed to your ANTHROPIC_API_KEY. The run is capped at $${COST_CAP_USD}.`;
const NO_SANDBOX =
  '  No sandbox can be built on this machine. Asking again with `sandbox: none`: commands run as you.\n';
const NO_KEY =
  'The live demo needs a key: set ANTHROPIC_API_KEY, or leave out --live to run it with a scripted model.\n';

/** Takes an issue to a pull request and prints each stage. Returns the exit status. */
export async function runDemo(options: DemoOptions): Promise<number> {
  const { live, env, write } = options;
  if (live) {
    if (!env.ANTHROPIC_API_KEY) {
      write(NO_KEY);
      return 1;
    }
    write(`${SETTING}\n${LIVE}\n`);
    return play(options, { key: env.ANTHROPIC_API_KEY, url: env.ANTHROPIC_BASE_URL });
  }
  write(`${SETTING}\n${SCRIPTED}\n`);
  const model = await startModel(SCRIPT);
  return play(options, { key: MODEL_KEY, url: model.url }).finally(() => model.close());
}

async function play(options: DemoOptions, model: ModelAccess): Promise<number> {
  // The real path: macOS reaches its temporary folder through a link, and Windows may give a short name.
  const root = fs.realpathSync.native(fs.mkdtempSync(path.join(os.tmpdir(), 'patchbay-demo-')));
  try {
    const repository = new Repository(path.join(root, 'origin.git'), isolatedEnvironment(options.env, root), 'main');
    repository.commit('main', PROJECT, { message: 'Turn timeouts into deadlines' });
    const github = await startGitHub(repository);
    return await solveIssue(options, model, github.forge, root).finally(() => github.close());
  } finally {
    fs.rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  }
}

async function solveIssue(options: DemoOptions, model: ModelAccess, forge: Forge, root: string): Promise<number> {
  const { distDir, env, live, write } = options;
  const issue = forge.openIssue(ISSUE);
  write(section(`Issue #${issue.number}: ${issue.title}`, `${issue.body}\n\n${ASKER} comments: ${REQUEST}`));

  const ask = (sandbox: 'required' | 'none'): Promise<JobResult> => {
    const event = commentEvent(forge, issue, ASKER, REQUEST);
    return new Job({ forge, event, token: WRITE_TOKEN, home: path.join(root, `runner-${sandbox}`), host: env }).run({
      manifestPath: path.join(distDir, '..', 'action.yml'),
      distDir,
      inputs: { anthropic_api_key: model.key, max_cost_usd: String(COST_CAP_USD), sandbox },
      env: model.url ? { ANTHROPIC_BASE_URL: model.url } : {},
      timeoutMs: STEP_TIMEOUT_MS,
      onCommand(command) {
        if (lacksSandbox(command)) write(NO_SANDBOX);
        else if (command.name === 'group') write(`  ${command.value}\n`);
        else if (command.name === 'warning' || command.name === 'error') write(`  ${command.name}: ${command.value}\n`);
      },
    });
  };

  write(heading('Steps'));
  let result = await ask('required');
  const sandboxed = !result.main.commands.some(lacksSandbox);
  if (!sandboxed) result = await ask('none');

  write(outcome(forge, issue, result));
  if (result.main.exitCode !== 0 || result.outputs.result !== 'opened') return 1;
  write(`\nCommands and checks ran ${sandboxed ? 'in the sandbox' : 'unsandboxed'}.\n`);
  if (!live) write('The model was scripted: the cost is what its tokens would have cost, and nothing was billed.\n');
  return 0;
}

/** The action stops before any model call where it can build no sandbox, and names the way round. */
function lacksSandbox({ name, value }: WorkflowCommand): boolean {
  return name === 'error' && value.includes('sandbox: none');
}

function outcome(forge: Forge, issue: Issue, { main, outputs }: JobResult): string {
  const [pull] = forge.pulls;
  const report = issue.comments.findLast(({ author }) => author !== ASKER);
  const names = ['result', 'stop_reason', 'verification', 'cost_usd'];
  return [
    pull &&
      section(`${pull.draft ? 'Draft pull' : 'Pull'} request #${pull.number}: ${pull.title}`, rendered(pull.body)),
    report && section(`Comment on issue #${issue.number}`, rendered(report.body)),
    pull && section(`Diff of ${pull.head}`, forge.repository.diff(pull.head, pull.base)),
    // The runner would hide what these lines name, and they name the key.
    !report && section('Log', main.log.replace(/^::add-mask::.*\n/gm, '')),
    section('Outputs', names.map((name) => `${name}: ${outputs[name] ?? ''}`).join('\n')),
  ]
    .filter(Boolean)
    .join('');
}

/** Without the HTML comments, which GitHub does not show either. */
function rendered(markdown: string | null): string {
  return (markdown ?? '').replace(/<!--.*?-->\n*/gs, '');
}

function heading(title: string): string {
  return `\n${`── ${title} `.padEnd(100, '─')}\n\n`;
}

function section(title: string, body: string): string {
  return `${heading(title)}${body.trim()}\n`;
}
