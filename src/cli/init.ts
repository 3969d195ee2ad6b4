import fs from 'node:fs';
import path from 'node:path';
import { checkCommands } from '../engine/commands.js';
import { detectProject } from '../project/detect.js';
import { filesAt } from '../project/files.js';
import { plainText } from '../sandbox/capture.js';
import { SETTINGS_FILE } from '../settings/schema.js';
import { codeOf, messageOf, UserError } from '../text/errors.js';
import { count } from '../text/format.js';
import { openProject, rootOf, withStore } from './project.js';
import type { Terminal } from './terminal.js';
import { ciTriggersOf, NO_CI, withCiTriggers, type CiTriggers } from '../project/ci/ci-triggers.js';
import { copyFromCi, jobsBehind, workflowText, type Copied } from '../project/ci/workflow-file.js';

const WORKFLOW_FILE = '.github/workflows/agent.yml';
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

async function readRepository(terminal: Terminal): Promise<{ found: string; copied: Copied; triggers: CiTriggers }> {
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
    return { found, triggers, copied: copyFromCi(jobsBehind(project.ciJobs), manifest.includes('"packageManager"')) };
  });
}

export async function init(terminal: Terminal, action = ACTION_PLACEHOLDER): Promise<number> {
  if (!/^[\w.-]+\/[\w./-]+@[\w./-]+$/.test(action))
    throw new UserError('--action must look like owner/repository@ref.');
  const root = rootOf(terminal.cwd);
  // A repository with no commit, or with settings that are wrong, still gets its workflow.
  const { found, copied, triggers } = await readRepository(terminal).catch((error: unknown) => {
    if (!(error instanceof UserError)) throw error;
    return { found: `Nothing was copied from CI. ${messageOf(error)}`, copied: copyFromCi([], false), triggers: NO_CI };
  });
  const example = fs.readFileSync(path.join(terminal.distDir, '..', 'examples', 'agent.yml'), 'utf8');
  const [hasWorkflow, hasSettings] = [WORKFLOW_FILE, SETTINGS_FILE].map((file) => fs.existsSync(path.join(root, file)));
  const names = [
    ...copied.steps.map(({ uses }) => uses),
    ...copied.packages.map((name) => `the package ${name}`),
    ...Object.keys(copied.services).map((name) => `the service ${name}`),
  ];
  const steps = [
    action === ACTION_PLACEHOLDER && `In ${WORKFLOW_FILE}, replace OWNER with the account that hosts Patchbay.`,
    ...(hasWorkflow ? [] : copied.remarks),
    !hasWorkflow &&
      hasSettings &&
      copied.ports.length > 0 &&
      `See that ${SETTINGS_FILE} has \`${servicesLine(copied.ports)}\`.`,
    'Add your key as a repository secret: gh secret set ANTHROPIC_API_KEY',
    'Under Settings → Actions → General, turn on "Allow GitHub Actions to create and approve pull requests".',
    'Try the install and the checks, with no model call: patchbay doctor',
    'Commit both files to the default branch, then comment `/agent fix` on an issue.',
  ].filter(Boolean);
  terminal.out(found);
  const workflow = withCiTriggers(workflowText(example.replaceAll(ACTION_PLACEHOLDER, action), copied), triggers);
  terminal.out(writeNew(root, WORKFLOW_FILE, workflow));
  if (!hasWorkflow && names.length > 0) terminal.out(`Copied from CI: ${names.join(', ')}`);
  terminal.out(writeNew(root, SETTINGS_FILE, settingsText(copied.ports)));
  terminal.out(plainText(`\nWhat is left:\n${steps.map((step, index) => `${index + 1}. ${step}`).join('\n')}`));
  return 0;
}
