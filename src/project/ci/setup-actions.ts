// The setup actions that `init` copies from CI. They run outside the sandbox, in a job that has secrets, so only
// known actions are copied, with only the inputs that choose a version.
import { actionName } from './actions.js';

export interface ActionStep {
  uses: string;
  with?: Record<string, string | boolean>;
}

/** None of these installs a project's dependencies unless an input tells it to. */
const KNOWN = new Set(
  `actions/setup-node actions/setup-python actions/setup-go actions/setup-java actions/setup-dotnet
  pnpm/action-setup oven-sh/setup-bun denoland/setup-deno astral-sh/setup-uv snok/install-poetry
  abatilo/actions-poetry gr1n/setup-poetry pdm-project/setup-pdm dtolnay/rust-toolchain actions-rs/toolchain
  actions-rust-lang/setup-rust-toolchain hecrj/setup-rust-action taiki-e/install-action ruby/setup-ruby
  shivammathur/setup-php erlef/setup-beam gradle/actions/setup-gradle graalvm/setup-graalvm sbt/setup-sbt
  stcarolas/setup-maven jwlawson/actions-setup-cmake lukka/get-cmake seanmiddleditch/gha-setup-ninja
  extractions/setup-just arduino/setup-task arduino/setup-protoc mlugg/setup-zig dart-lang/setup-dart
  haskell-actions/setup julia-actions/setup-julia swift-actions/setup-swift hashicorp/setup-terraform`.split(/\s+/),
);

/** Actions that add system packages to another, and take its inputs. */
const STAND_INS: Record<string, string> = { 'ruby/setup-ruby-pkgs': 'ruby/setup-ruby@v1' };

const VERSION_INPUT =
  /^([\w-]*version([-_](file|type))?|toolchain|components|targets?|distribution|java-package|allow-prereleases|extensions|tools?|sdk|bundler|global-json-file|package_json_file)$/i;

/** These cache unless told not to, and would save, or fail on, a folder that the sandboxed install never filled. */
const CACHE_SWITCHES: Record<string, string> = {
  'astral-sh/setup-uv': 'enable-cache',
  'actions-rust-lang/setup-rust-toolchain': 'cache',
};

export const looksLikeSetup = (uses: string): boolean =>
  !uses.startsWith('.') && /setup|toolchain|install|mise-action/.test(actionName(uses));

export const isPlain = (value: string): boolean => !value.includes('${{');

function cacheSwitch(uses: string, namesPackageManager: boolean): string | undefined {
  // From version 5 it caches when package.json names a package manager.
  if (actionName(uses) === 'actions/setup-node')
    return namesPackageManager && !/@v[1-4](\.|$)/.test(uses) ? 'package-manager-cache' : undefined;
  return CACHE_SWITCHES[actionName(uses)];
}

/** Nothing for an action that is not known. `unresolved` names the inputs that still held an expression. */
export function copyAction(
  uses: string,
  inputs: Record<string, string>,
  namesPackageManager: boolean,
): { step: ActionStep; unresolved: string[] } | undefined {
  if (!/^[\w-][\w./-]*@[\w./-]+$/.test(uses)) return undefined;
  const action = STAND_INS[actionName(uses)] ?? uses;
  if (!KNOWN.has(actionName(action))) return undefined;
  const versions = Object.entries(inputs).filter(([name, value]) => VERSION_INPUT.test(name) && value !== '');
  const kept: ActionStep['with'] = Object.fromEntries(versions.filter(([, value]) => isPlain(value)));
  const off = cacheSwitch(action, namesPackageManager);
  if (off) kept[off] = false;
  return {
    step: { uses: action, ...(Object.keys(kept).length > 0 && { with: kept }) },
    unresolved: versions.filter(([, value]) => !isPlain(value)).map(([name]) => name),
  };
}
