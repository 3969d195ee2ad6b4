import fs from 'node:fs';
import path from 'node:path';
import { stringify } from 'yaml';
import { detectProject } from '../project/detect.js';
import { filesAt } from '../project/files.js';
import type { Project } from '../project/project.js';
import { SETTINGS_FILE } from '../settings/schema.js';
import { codeOf, UserError } from '../text/errors.js';
import { openProject, rootOf } from './project.js';
import { withScratchCopy } from './scratch-copy.js';
import type { Terminal } from './terminal.js';

const WORKFLOW_FILE = '.github/workflows/agent.yml';
export const ACTION_PLACEHOLDER = 'OWNER/patchbay@v1';

function settingsText(project: Project): string {
  const setup = project.setup.map(({ command }) => command);
  const verify = project.checks.map(({ command }) => command);
  const key = (name: string, values: string[], example: string): string =>
    values.length > 0 ? stringify({ [name]: values }, { lineWidth: 0 }) : `# ${name}: ${example}\n`;
  return [
    '# Settings for Patchbay. Every key is optional, and they are read from the default branch.\n',
    `# Runs once, with network, before the model starts. Later commands have none.\n${key('setup', setup, 'make deps')}`,
    `# The harness runs these on every change, and shows the results in the pull request.\n${key('verify', verify, 'make test')}`,
    '# The most that one run may cost, in US dollars.\nmax_cost_usd: 5\n',
    '# More commands that the model may run, and more files that it may not change.\n# allowed_commands: [make lint]\n# protected_paths: [migrations/**]\n',
  ].join('\n');
}

function writeNew(root: string, file: string, text: string): string {
  fs.mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
  try {
    fs.writeFileSync(path.join(root, file), text, { flag: 'wx' });
    return `Wrote ${file}`;
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
    return `Kept ${file}, which exists already`;
  }
}

export async function init(terminal: Terminal, action: string): Promise<number> {
  if (!/^[\w.-]+\/[\w./-]+@[\w./-]+$/.test(action))
    throw new UserError('--action must look like owner/repository@ref.');
  const root = rootOf(terminal.cwd);
  const local = await openProject(terminal, {});
  const commit = local.checkout.head;
  const project = await withScratchCopy(terminal, local, { commit, bare: true }, async ({ worktree }) =>
    detectProject(await filesAt(worktree.store, commit), { directory: '.', hasProgram: () => true }),
  );
  const workflow = fs.readFileSync(path.join(terminal.distDir, '..', 'examples', 'agent.yml'), 'utf8');
  const steps = [
    ...(action === ACTION_PLACEHOLDER
      ? [`In ${WORKFLOW_FILE}, replace OWNER with the account that hosts Patchbay.`]
      : []),
    'Add your key as a repository secret: gh secret set ANTHROPIC_API_KEY',
    'Under Settings → Actions → General, turn on "Allow GitHub Actions to create and approve pull requests".',
    'Try the settings, with no model call: patchbay doctor',
    'Commit both files to the default branch, then comment `/agent fix` on an issue.',
  ];
  terminal.out(
    project.toolchains.length > 0
      ? `Found: ${project.toolchains.join(', ')}`
      : `Found no checks. Name them under \`verify\` in ${SETTINGS_FILE}.`,
  );
  terminal.out(writeNew(root, WORKFLOW_FILE, workflow.replaceAll(ACTION_PLACEHOLDER, action)));
  terminal.out(writeNew(root, SETTINGS_FILE, settingsText(project)));
  terminal.out(`\nWhat is left:\n${steps.map((step, index) => `${index + 1}. ${step}`).join('\n')}`);
  return 0;
}
