// Another repository's action is never run. Where we know the command that it would run, it is read as that.
import type { CiStep } from './steps.js';

type Inputs = Record<string, string | undefined>;

const pinned = (version = ''): string => (/^v?\d+(\.\d+){2}$/.test(version) ? `==${version.replace('v', '')}` : '');

function golangciLint({ version = '', args = '' }: Inputs, ref: string): string {
  const isFirst = version.startsWith('v1') || (!version.startsWith('v2') && /^v[1-6]\b/.test(ref));
  const module = `github.com/golangci/golangci-lint${isFirst ? '' : '/v2'}/cmd/golangci-lint`;
  return `go run ${module}@${/^v\d/.test(version) ? version : 'latest'} run ${args}`;
}

const ACTIVATE = 'uv venv\necho "VIRTUAL_ENV=$PWD/.venv" >> "$GITHUB_ENV"\necho "$PWD/.venv/bin" >> "$GITHUB_PATH"';
const POETRY = `echo VENV=.venv/bin/activate >> "$GITHUB_ENV"\necho POETRY_VIRTUALENVS_IN_PROJECT=true >> "$GITHUB_ENV"`;

/** Each script is a step of its own, so that an install is told from the check that follows it. */
const ACTIONS: [name: RegExp, scripts: (inputs: Inputs, ref: string) => string | string[] | false][] = [
  [/^golangci\/golangci-lint-action$/, golangciLint],
  [
    /^dominikh\/staticcheck-action$/,
    () => ['go install honnef.co/go/tools/cmd/staticcheck@latest', 'staticcheck ./...'],
  ],
  [
    /\/ruff-action$/,
    ({ args = 'check', src = '.', version }) => [`pip install ruff${pinned(version)}`, `ruff ${args} ${src}`],
  ],
  [/^psf\/black$/, ({ options = '--check --diff', src = '.' }) => ['pip install black', `black ${options} ${src}`]],
  [
    /^pre-commit\/action$/,
    ({ extra_args = '--all-files' }) => ['pip install pre-commit', `pre-commit run ${extra_args}`],
  ],
  [/^snok\/install-poetry$/, (inputs) => inputs['virtualenvs-in-project'] === 'true' && POETRY],
  [/^astral-sh\/setup-uv$/, (inputs) => inputs['activate-environment'] === 'true' && ACTIVATE],
  [
    /^ruby\/setup-ruby(-pkgs)?$/,
    (inputs) =>
      inputs['bundler-cache'] === 'true' && ['bundle config set --local path vendor/bundle', 'bundle install'],
  ],
  [/^pnpm\/action-setup$/, ({ run_install = 'false' }) => !/^(false|null|)$/.test(run_install) && 'pnpm install'],
  [/^ramsey\/composer-install$/, (inputs) => `composer install ${inputs['composer-options'] ?? ''}`],
  [
    /^actions-rs\/cargo$/,
    ({ command = '', args = '', ...rest }) => `${rest['use-cross'] === 'true' ? 'cross' : 'cargo'} ${command} ${args}`,
  ],
  [/^actions-rs\/clippy-check$/, ({ args = '' }) => `cargo clippy ${args}`],
  [/^actions-rust-lang\/rustfmt$/, () => 'cargo fmt --all --check'],
  [
    /^gradle\/gradle-build-action$/,
    (inputs) => !!inputs.arguments && `./gradlew ${inputs.arguments.replaceAll('\n', ' ')}`,
  ],
  [/^nick-(fields|invision)\/retry$/, ({ command = '' }) => command],
  [/\/(xvfb-action|setup-xvfb)$/, ({ run = '' }) => run],
];

export const actionName = (uses: string): string => uses.replace(/@.*/s, '').toLowerCase();

/** The step as scripts. An action that is not known has none. */
export function scriptsOf(step: CiStep): CiStep[] {
  if (!step.uses) return [step];
  const ref = step.uses.split('@')[1] ?? '';
  const scripts = ACTIONS.find(([pattern]) => pattern.test(actionName(step.uses)))?.[1](step.with, ref) || [];
  const directory = step.with['working-directory'] || '.';
  return [scripts].flat().map((run) => ({ ...step, run: run.trim(), uses: '', directory, shell: 'bash' }));
}

export type ActionKind = 'checkout' | 'toolchain' | 'brings files' | 'reports' | 'unknown';

const KINDS: [ActionKind, RegExp][] = [
  ['checkout', /^actions\/checkout$/],
  ['brings files', /^actions\/(cache(\/restore)?|download-artifact)$/],
  [
    'toolchain',
    /^(actions\/setup-\w+|pnpm\/action-setup|[\w-]+\/(setup-(bun|deno|(cached-)?uv|ruby|php|beam|pdm|rust(-\w+)?|maven)|(\w+-)?poetry|(rust-)?toolchain|rust-cache|actions\/setup-gradle))$/,
  ],
  ['reports', /^actions\/(upload-|cache\/save|labeler|stale)|^(codecov|coverallsapp|re-actors|step-security)\//],
];

export const kindOfAction = (uses: string): ActionKind =>
  KINDS.find(([, pattern]) => pattern.test(actionName(uses)))?.[0] ?? 'unknown';

/** The version of a toolchain that a setup action asks for. */
export function versionOf({ uses, with: inputs }: CiStep): string {
  const named = Object.entries(inputs).find(([name]) => /^([\w-]*version|toolchain)$/.test(name))?.[1];
  return named || (/rust-toolchain@(.*)/.exec(uses)?.[1] ?? '');
}
