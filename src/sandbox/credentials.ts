// Where secrets are kept on a machine, and so what the sandbox covers.
import fs from 'node:fs';
import path from 'node:path';
import type { Environment } from '../git/git.js';

/** All of .config goes: a list of the credential files in it would always miss one. */
const IN_HOME = `.config .ssh .gnupg .aws .azure .docker .kube .oci .pki .terraform.d .terraformrc .pulumi .ansible
  .netrc .git-credentials .gitconfig .git-credential-cache .npmrc .yarnrc .yarnrc.yml .bunfig.toml .pypirc .pip .pgpass
  .my.cnf .s3cfg .boto .gsutil .vault-token .env .envrc .sentryclirc .gem/credentials .bundle/config .nuget/NuGet
  .composer/auth.json .ivy2/.credentials .sbt/.credentials .m2/settings-security.xml .cache/huggingface/token
  .local/share/keyrings .local/share/gem/credentials .local/share/uv/credentials .password-store .mozilla .thunderbird
  .claude .claude.json .codex .Xauthority .bashrc .bash_profile .profile .zshrc .zshenv .zprofile .bash_history
  .zsh_history .python_history .psql_history .node_repl_history snap .var runners actions-runner`.split(/\s+/);

const IN_SYSTEM = `shadow shadow- gshadow gshadow- ssh ssl/private sudoers sudoers.d environment gitconfig docker
  kubernetes rancher apt/auth.conf apt/auth.conf.d krb5.keytab`.split(/\s+/);

const NAMED_BY = `GOOGLE_APPLICATION_CREDENTIALS CLOUDSDK_CONFIG AWS_SHARED_CREDENTIALS_FILE AWS_CONFIG_FILE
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

export function credentialPaths(env: Environment, homes: readonly string[]): string[] {
  const cargo = [env.CARGO_HOME, ...homes.map((home) => path.join(home, '.cargo'))];
  const gradle = [env.GRADLE_USER_HOME, ...homes.map((home) => path.join(home, '.gradle'))];
  return [
    ...homes.flatMap((home) => [...IN_HOME, '.m2/settings.xml'].map((name) => path.join(home, name))),
    ...cargo.flatMap((folder) =>
      folder ? ['credentials', 'credentials.toml'].map((name) => path.join(folder, name)) : [],
    ),
    ...gradle.flatMap((folder) => (folder ? path.join(folder, 'gradle.properties') : [])),
    ...IN_SYSTEM.map((name) => path.join('/etc', name)),
    ...NAMED_BY.flatMap((name) => env[name]?.split(path.delimiter) ?? []),
    ...runnerFolders(env),
  ].filter((file) => path.isAbsolute(file));
}

/** Maven rejects an empty settings file, and finds nothing offline unless it knows the mirror that filled its cache. */
export function standInFor(file: string): string {
  if (!file.endsWith('/settings.xml')) return '';
  const settings = fs.readFileSync(file, 'utf8').replace(/<!--[^]*?-->/g, '');
  const harmless = settings.match(/<(mirrors|localRepository)>[^]*?<\/\1>/g) ?? [];
  return `<settings>${harmless.join('').replace(/\/\/[^/@<]*@/g, '//')}</settings>\n`;
}
