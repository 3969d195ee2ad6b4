// Published actions that install or check, as the commands that they would run.
import { roleOfName } from './classify.js';
import type { Role } from '../project.js';
import type { CiStep } from './workflows.js';

type Inputs = Record<string, string | undefined>;

const pinned = (version: string | undefined): string => (/^v?\d+(\.\d+){2}$/.test(version ?? '') ? `@${version}` : '');

function golangciLint({ version = '', args = '' }: Inputs, ref: string): string {
  const isFirst = version.startsWith('v1') || (!version.startsWith('v2') && /^v[1-6]\b/.test(ref));
  const module = `github.com/golangci/golangci-lint${isFirst ? '' : '/v2'}/cmd/golangci-lint`;
  return `go install ${module}@${/^v\d/.test(version) ? version : 'latest'}\ngolangci-lint run ${args}`;
}

const ACTIONS: [name: RegExp, script: (inputs: Inputs, ref: string) => string | false][] = [
  [/^golangci\/golangci-lint-action$/, golangciLint],
  [/^dominikh\/staticcheck-action$/, () => 'go install honnef.co/go/tools/cmd/staticcheck@latest\nstaticcheck ./...'],
  [
    /\/ruff-action$/,
    ({ args = 'check', src = '.', version }) =>
      `pip install ruff${pinned(version).replace(/@v?/, '==')}\nruff ${args} ${src}`,
  ],
  [/^psf\/black$/, ({ options = '--check --diff', src = '.' }) => `pip install black\nblack ${options} ${src}`],
  [/^pre-commit\/action$/, ({ extra_args = '--all-files' }) => `pip install pre-commit\npre-commit run ${extra_args}`],
  [/^ruby\/setup-ruby(-pkgs)?$/, (inputs) => inputs['bundler-cache'] === 'true' && 'bundle install'],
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

/** The step as a script, if its action is a known one that runs something. */
export function asScript(step: CiStep): CiStep {
  const [name = '', ref = ''] = step.uses.toLowerCase().split('@');
  const run = ACTIONS.find(([pattern]) => pattern.test(name))?.[1](step.with, ref);
  return run ? { ...step, run, uses: '', directory: step.with['working-directory'] || '.' } : step;
}

/** Of an action that Patchbay has no command for: its role, if it looks like a check. */
export function roleOfAction({ uses, name }: CiStep): Role | undefined {
  const action = uses.replace(/@.*/, '').replace(/\.github\/workflows|^[\w-]+\//g, '');
  if (
    /setup|install|checkout|cache|upload|download|report|comment|cove?r|toolchain|label|github-script|\/(init|autobuild|build_fuzzers)$/i.test(
      action,
    )
  )
    return undefined;
  if (/codeql|zizmor|typos|dependency-review|audit|deny|fuzzers|prek|biome/.test(action)) return 'lint';
  return roleOfName(action) ?? (uses.includes('.github/workflows/') ? (roleOfName(name) ?? 'test') : undefined);
}
