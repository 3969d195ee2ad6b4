import fs from 'node:fs';
import path from 'node:path';
import { checkCommands } from '../engine/checks/commands.js';
import { ciTriggersOf, NO_CI, withCiTriggers, type CiTriggers } from '../project/ci/ci-triggers.js';
import { copyFromCi, jobsBehind, workflowText, type Copied } from '../project/ci/workflow-file.js';
import { detectProject } from '../project/detect.js';
import { filesAt } from '../project/files.js';
import { plainText } from '../sandbox/capture.js';
import { SETTINGS_FILE } from '../settings/schema.js';
import { codeOf, messageOf, UserError } from '../text/errors.js';
import { count } from '../text/format.js';
import { maintenanceTasks, withTasks, type Tasks } from './maintenance-tasks.js';
import { openProject, rootOf, withStore } from './project.js';
import type { Terminal } from './terminal.js';

const WORKFLOW_FILE = '.github/workflows/agent.yml';
const MAINTENANCE_FILE = '.github/workflows/maintenance.yml';
const ACTION_PLACEHOLDER = 'OWNER/patchbay@v1';

const servicesLine = (ports: readonly number[]): string => `services: [${ports.join(', ')}]`;

/** It names no command, so that the install and the checks go on following CI. */
function settingsText(ports: readonly number[]): string {
  return [
    '# Settings for Patchbay. Every key is optional, and they are read from the default branch.\n# The install and the checks come from your CI: `patchbay doctor --list` shows them.\n',
    '# The most that one run may cost, in US dollars.\nmax_cost_usd: 5\n',
    ...(ports.length > 0
      ? [`# The ports of the workflow's service containers, which commands may reach.\n${servicesLine(ports)}\n`]
      : []),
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

interface Repository {
  found: string;
  copied: Copied;
  triggers: CiTriggers;
  tasks: Tasks;
}

async function readRepository(terminal: Terminal): Promise<Repository> {
  const local = await openProject(terminal, {});
  const { settings, checkout, baseBranch } = local;
  return withStore(local, terminal.env, async (store) => {
    const files = await filesAt(store, checkout.head);
    const directory = path.posix.join(settings.working_directory, '.');
    const [project, manifest = ''] = await Promise.all([
      detectProject(files, { directory, baseBranch, hasProgram: () => true }),
      files.read('package.json'),
    ]);
    const checks = checkCommands(project.plan);
    const found =
      checks.length > 0
        ? `Found: ${[...project.toolchains, count(checks.length, 'check')].join(', ')}. \`patchbay doctor --list\` shows what would run.`
        : `Found no checks. Name them under \`verify\` in ${SETTINGS_FILE}.`;
    const triggers = await ciTriggersOf(files, baseBranch ?? 'main', settings.repair_branches);
    const tasks = await maintenanceTasks(files, project, directory);
    return {
      found,
      triggers,
      tasks,
      copied: copyFromCi(jobsBehind(project.ciJobs), manifest.includes('"packageManager"')),
    };
  });
}

function addTasks(root: string, tasks: Tasks): string {
  const file = path.join(root, SETTINGS_FILE);
  const { text, added } = withTasks(fs.readFileSync(file, 'utf8'), tasks);
  if (added.length > 0) fs.writeFileSync(file, text);
  return added.length > 0 ? `Added the tasks ${added.join(', ')} to ${SETTINGS_FILE}` : 'Added no task';
}

export interface InitOptions {
  action?: string;
  maintenance?: boolean;
}

export async function init(
  terminal: Terminal,
  { action = ACTION_PLACEHOLDER, maintenance }: InitOptions,
): Promise<number> {
  if (!/^[\w.-]+\/[\w./-]+@[\w./-]+$/.test(action))
    throw new UserError('--action must look like owner/repository@ref.');
  const root = rootOf(terminal.cwd);
  // A repository with no commit, or with settings that are wrong, still gets its workflow.
  const { found, copied, triggers, tasks } = await readRepository(terminal).catch((error: unknown) => {
    if (!(error instanceof UserError) || maintenance) throw error;
    return {
      found: `Nothing was copied from CI. ${messageOf(error)}`,
      copied: copyFromCi([], false),
      triggers: NO_CI,
      tasks: {},
    };
  });
  const file = maintenance ? MAINTENANCE_FILE : WORKFLOW_FILE;
  const example = fs.readFileSync(path.join(terminal.distDir, '..', 'examples', path.basename(file)), 'utf8');
  const [hasWorkflow, hasSettings] = [file, SETTINGS_FILE].map((name) => fs.existsSync(path.join(root, name)));
  const names = [
    ...copied.steps.map(({ uses }) => uses),
    ...copied.packages.map((name) => `the package ${name}`),
    ...Object.keys(copied.services).map((name) => `the service ${name}`),
  ];
  const steps = [
    action === ACTION_PLACEHOLDER && `In ${file}, replace OWNER with the account that hosts Patchbay.`,
    ...(hasWorkflow ? [] : copied.remarks),
    !hasWorkflow &&
      hasSettings &&
      copied.ports.length > 0 &&
      `See that ${SETTINGS_FILE} has \`${servicesLine(copied.ports)}\`.`,
    'Add your key as a repository secret: gh secret set ANTHROPIC_API_KEY',
    'Under Settings → Actions → General, turn on "Allow GitHub Actions to create and approve pull requests".',
    'Try the install and the checks, with no model call: patchbay doctor',
    maintenance
      ? 'Read the tasks, and commit both files to the default branch. They run each week, or now with: gh workflow run maintenance.yml'
      : 'Commit both files to the default branch, then comment `/agent fix` on an issue.',
  ].filter(Boolean);
  terminal.out(found);
  const workflow = workflowText(example.replaceAll(ACTION_PLACEHOLDER, action), copied);
  terminal.out(writeNew(root, file, maintenance ? workflow : withCiTriggers(workflow, triggers)));
  if (!hasWorkflow && names.length > 0) terminal.out(`Copied from CI: ${names.join(', ')}`);
  if (!maintenance || !hasSettings) terminal.out(writeNew(root, SETTINGS_FILE, settingsText(copied.ports)));
  if (maintenance) terminal.out(addTasks(root, tasks));
  terminal.out(plainText(`\nWhat is left:\n${steps.map((step, index) => `${index + 1}. ${step}`).join('\n')}`));
  return 0;
}
