// Where secrets are kept on a machine, and so what the sandbox hides.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { Environment } from '../git/git.js';
import { sanitizedGoEnv, sanitizedPipConfig, sanitizedUvConfig, withoutLogins } from './package-settings.js';
import { realPathOf, statOf } from './paths.js';
import { isRegistryVariable } from './variable-lists.js';

/** All of .config is hidden: a list of the credential files in it would always miss one. */
const IN_HOME = `.config .ssh .gnupg .aws .azure .docker .kube .oci .pki .terraform.d .terraformrc .pulumi .ansible
  .netrc .git-credentials .gitconfig .git-credential-cache .npmrc .yarnrc .yarnrc.yml .bunfig.toml .pypirc .pip .pgpass
  .my.cnf .s3cfg .boto .gsutil .vault-token .env .envrc .sentryclirc .gem/credentials .bundle/config .nuget/NuGet
  .composer/auth.json .ivy2/.credentials .sbt/.credentials .m2/settings-security.xml .cache/huggingface/token
  .local/share/keyrings .local/share/gem/credentials .local/share/uv/credentials .password-store .mozilla .thunderbird
  .claude .claude.json .codex .Xauthority .bashrc .bash_profile .profile .zshrc .zshenv .zprofile .bash_history
  .zsh_history .python_history .psql_history .node_repl_history snap .var runners actions-runner
  .pam_environment`.split(/\s+/);

const IN_SYSTEM = `shadow shadow- gshadow gshadow- ssh ssl/private sudoers sudoers.d environment gitconfig docker
  kubernetes rancher apt/auth.conf apt/auth.conf.d krb5.keytab environment.d security/pam_env.conf
  pip.conf xdg/pip/pip.conf uv/uv.toml xdg/uv/uv.toml`.split(/\s+/);

const PATH_VARIABLES = `GOOGLE_APPLICATION_CREDENTIALS CLOUDSDK_CONFIG AWS_SHARED_CREDENTIALS_FILE AWS_CONFIG_FILE
  AWS_WEB_IDENTITY_TOKEN_FILE AZURE_CONFIG_DIR AZURE_FEDERATED_TOKEN_FILE ANTHROPIC_IDENTITY_TOKEN_FILE
  ANTHROPIC_CONFIG_DIR KUBECONFIG DOCKER_CONFIG GH_CONFIG_DIR GNUPGHOME NETRC NPM_CONFIG_USERCONFIG GIT_CONFIG_GLOBAL
  XDG_CONFIG_HOME XDG_RUNTIME_DIR RUNNER_TEMP GITHUB_ENV GITHUB_PATH GITHUB_OUTPUT GITHUB_STATE`.split(/\s+/);

/** The runner's own folder holds its credentials, and its work folder holds other repositories and actions. */
function runnerFolders({ RUNNER_TEMP: temp }: Environment): string[] {
  if (!temp || path.basename(temp) !== '_temp') return [];
  const work = path.dirname(temp);
  return [
    work,
    ...['.credentials', '.credentials_rsaparams', '.runner', '.env', '_diag'].map((name) =>
      path.join(work, '..', name),
    ),
  ];
}

function credentialPaths(env: Environment, homes: readonly string[]): string[] {
  const cargo = [env.CARGO_HOME, ...homes.map((home) => path.join(home, '.cargo'))];
  const gradle = [env.GRADLE_USER_HOME, ...homes.map((home) => path.join(home, '.gradle'))];
  return [
    ...homes.flatMap((home) => [...IN_HOME, '.m2/settings.xml'].map((name) => path.join(home, name))),
    ...cargo.flatMap((folder) =>
      folder ? ['credentials', 'credentials.toml'].map((name) => path.join(folder, name)) : [],
    ),
    ...gradle.flatMap((folder) => (folder ? path.join(folder, 'gradle.properties') : [])),
    ...IN_SYSTEM.map((name) => path.join('/etc', name)),
    ...PATH_VARIABLES.flatMap((name) => env[name]?.split(path.delimiter) ?? []),
    ...runnerFolders(env),
  ].filter((file) => path.isAbsolute(file));
}

export function homesOf(env: Environment): string[] {
  let account: string | undefined;
  try {
    account = os.userInfo().homedir;
  } catch {
    // A container may run as a user that has no account.
  }
  return [...new Set([env.HOME, account].flatMap((home) => (home && realPathOf(home)) || []))];
}

/** Credential files and further hidden paths that exist, by their real paths. */
export function secretPaths({
  env,
  hidden,
  workspace,
}: {
  env: Environment;
  hidden: readonly string[];
  workspace: string;
}): string[] {
  const homes = homesOf(env);
  const paths = [...credentialPaths(env, homes), ...hidden].flatMap((file) => realPathOf(file) ?? []);
  const isOrdinary = (file: string): boolean => Boolean(statOf(file)?.isFile() || statOf(file)?.isDirectory());
  return [...new Set(paths)].filter(
    (file) => file !== '/' && file !== workspace && !homes.includes(file) && isOrdinary(file),
  );
}

export function textOf(file: string): string {
  try {
    return fs.readFileSync(file, 'utf8');
  } catch {
    return '';
  }
}

/** Maven rejects an empty settings file, and finds nothing offline unless it knows the mirror that filled its cache. */
function sanitizedMavenSettings(text: string): string {
  const harmless = text.replace(/<!--[^]*?-->/g, '').match(/<(mirrors|localRepository)>[^]*?<\/\1>/g) ?? [];
  return `<settings>${withoutLogins(harmless.join(''))}</settings>\n`;
}

/** Where Maven keeps its downloads, if the settings in this home move them. */
export function mavenRepository(home: string): string | undefined {
  const settings = sanitizedMavenSettings(textOf(path.join(home, '.m2/settings.xml')));
  return /<localRepository>([^<]*)</.exec(settings)?.[1]?.trim();
}

/** A suite that makes repositories of its own needs an identity, which CI usually sets in an earlier step. */
function sanitizedGitConfig(text: string): string {
  const harmless = /^(user\.(name|email)|init\.defaultbranch|protocol "file"\.allow)$/i;
  let section = '';
  const lines = text.split(/\r?\n/).flatMap((line) => {
    section = /^\s*\[([^\]]*)\]/.exec(line)?.[1] ?? section;
    // A value that goes on over several lines is left out, since half of it would not parse.
    const key = /^\s*(\w+)\s*=.*[^\\]$/.exec(line)?.[1];
    return key && harmless.test(`${section}.${key}`) ? `[${section}]\n${line}\n` : [];
  });
  return lines.join('');
}

/**
 * Which registries to use: without that, npm would ask the public one for a private package's name.
 * A line that only refers to a token is kept if its variable is among `variables`, since Yarn rejects any other.
 */
export function sanitizedNpmrc(file: string, variables: readonly string[] = []): string {
  const lines = textOf(file).split(/\r?\n/);
  const harmless = lines.filter((line) => {
    const variable = /^[^=]*:_(?:authToken|auth|password)\s*=\s*\$\{(\w+)\}\s*$/.exec(line)?.[1];
    return variable ? variables.includes(variable) : /^\s*((@[\w.-]+:)?registry|cafile|nodedir)\s*=[^$?]*$/.test(line);
  });
  return harmless.map((line) => `${withoutLogins(line)}\n`).join('');
}

/** What is seen in place of a hidden file: those few settings in it that ordinary builds need. */
export function sanitizedContent(file: string): string {
  const name = path.basename(file);
  if (name === 'settings.xml') return sanitizedMavenSettings(textOf(file));
  if (name === '.gitconfig') return sanitizedGitConfig(textOf(file));
  if (name === 'pip.conf') return sanitizedPipConfig(textOf(file));
  if (name === 'uv.toml') return sanitizedUvConfig(textOf(file));
  if (file.endsWith('/go/env')) return sanitizedGoEnv(textOf(file));
  return name === '.npmrc' || file.endsWith('/pnpm/rc') ? sanitizedNpmrc(file) : '';
}

/** The package managers' settings that lie in hidden folders: where each is read from, and where commands look for it. */
export function packageSettingsFiles(env: Environment): { source: string; at: string }[] {
  const home = realPathOf(env.HOME ?? '');
  if (!home) return [];
  const inHome = (name: string): string => realPathOf(path.join(home, name)) ?? path.join(home, name);
  const config = inHome('.config');
  const files = ['pip/pip.conf', 'uv/uv.toml', 'go/env', 'pnpm/rc'].map((name) => ({
    source: path.join(env.XDG_CONFIG_HOME || config, name),
    at: path.join(config, name),
  }));
  const legacy = path.join(inHome('.pip'), 'pip.conf');
  return [...files, { source: legacy, at: legacy }].filter(({ source }) => realPathOf(source));
}

/** The files in which this machine names its registries, but for those of `packageSettingsFiles`. */
export function registryFiles(env: Environment): string[] {
  const names = '.npmrc .yarnrc .yarnrc.yml .m2/settings.xml .gradle/init.gradle .gemrc .condarc .cargo/config.toml';
  return [
    ...homesOf(env).flatMap((home) => names.split(' ').map((name) => path.join(home, name))),
    ...['/etc/pip.conf', '/etc/xdg/pip/pip.conf', '/etc/uv/uv.toml'],
    ...(env.CARGO_HOME ? [path.join(env.CARGO_HOME, 'config.toml')] : []),
    ...[env.M2_HOME, env.MAVEN_HOME].flatMap((home) => (home ? path.join(home, 'conf/settings.xml') : [])),
  ];
}

/** The texts in which it does so. */
export function registrySettings(env: Environment): string[] {
  const files = [...registryFiles(env), ...packageSettingsFiles(env).map(({ source }) => source)];
  const variables = Object.entries(env).flatMap(([name, value]) =>
    isRegistryVariable(name) ? `registry=${value}` : [],
  );
  return [...[...files, env.NPM_CONFIG_USERCONFIG ?? ''].map(textOf), ...variables];
}
