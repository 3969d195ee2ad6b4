import fs from 'node:fs';
import path from 'node:path';
import { stringify } from 'yaml';
import { detectProject, type Project } from '../project/detect.js';
import { SETTINGS_FILE } from '../settings/schema.js';
import { codeOf, UserError } from '../text/errors.js';
import { rootOf } from './project.js';
import type { Terminal } from './terminal.js';

const WORKFLOW_FILE = '.github/workflows/agent.yml';
export const ACTION_PLACEHOLDER = 'OWNER/patchbay@v1';
const VIRTUAL_PYTHON = '.venv/bin/python';

/** Commands have no network, so whatever the checks need must be fetched by `setup`. */
function setupFor(kind: string, has: (file: string) => boolean): string[] {
  const requirements = ['requirements.txt', 'requirements-dev.txt'].filter(has).map((file) => ` -r ${file}`);
  const editable = has('pyproject.toml') || has('setup.py') ? ' -e .' : '';
  const commands: Record<string, string[]> = {
    npm: [has('package-lock.json') ? 'npm ci' : 'npm install --no-package-lock'],
    pnpm: ['command -v pnpm || npm install --global --prefix ~/.local pnpm', 'pnpm install --frozen-lockfile'],
    yarn: ['yarn install --frozen-lockfile'],
    pytest: ['python3 -m venv .venv', `${VIRTUAL_PYTHON} -m pip install pytest${requirements.join('')}${editable}`],
    cargo: ['cargo fetch'],
    go: ['go mod download'],
    // These two fetch their test runners only when the tests first run.
    maven: [`${has('mvnw') ? 'sh mvnw' : 'mvn'} -B -q test -Dmaven.test.failure.ignore`],
    gradle: [`${has('gradlew') ? 'sh gradlew' : 'gradle'} test || true`],
  };
  return commands[kind] ?? [];
}

function settingsText(root: string, { kinds, checks }: Project): string {
  const setup = kinds.flatMap((kind) => setupFor(kind, (file) => fs.existsSync(path.join(root, file))));
  const verify = checks.map((check) => check.replace(/^\S+(?= -m pytest)/, VIRTUAL_PYTHON));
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

export function init(terminal: Terminal, action: string): number {
  if (!/^[\w.-]+\/[\w./-]+@[\w./-]+$/.test(action))
    throw new UserError('--action must look like owner/repository@ref.');
  const root = rootOf(terminal.cwd);
  const project = detectProject(root, '.');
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
    project.kinds.length > 0
      ? `Found: ${project.kinds.join(', ')}`
      : `Found no checks. Name them under \`verify\` in ${SETTINGS_FILE}.`,
  );
  terminal.out(writeNew(root, WORKFLOW_FILE, workflow.replaceAll(ACTION_PLACEHOLDER, action)));
  terminal.out(writeNew(root, SETTINGS_FILE, settingsText(root, project)));
  terminal.out(`\nWhat is left:\n${steps.map((step, index) => `${index + 1}. ${step}`).join('\n')}`);
  return 0;
}
