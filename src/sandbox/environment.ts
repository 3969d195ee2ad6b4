import type { Environment } from '../git/git.js';
import { bypassesProxy, proxyVariable } from '../git/no-proxy.js';
import type { Redactor } from '../redact/redactor.js';
import { UserError } from '../text/errors.js';

export type Variables = Record<string, string>;

/** Variables that name a folder where a toolchain lives or keeps its cache. */
export const TOOLCHAIN_ROOTS = `JAVA_HOME M2_HOME MAVEN_HOME GRADLE_HOME GRADLE_USER_HOME ANDROID_HOME ANDROID_SDK_ROOT
  GOROOT GOPATH GOMODCACHE GOCACHE CARGO_HOME RUSTUP_HOME CARGO_TARGET_DIR VIRTUAL_ENV CONDA_PREFIX PYENV_ROOT
  pythonLocation PIP_CACHE_DIR UV_CACHE_DIR UV_PYTHON_INSTALL_DIR NVM_DIR PNPM_HOME COREPACK_HOME VOLTA_HOME GEM_HOME
  DOTNET_ROOT RUNNER_TOOL_CACHE`.split(/\s+/);

export const CERTIFICATES = `SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS REQUESTS_CA_BUNDLE CURL_CA_BUNDLE PIP_CERT
  GIT_SSL_CAINFO`.split(/\s+/);

const BASIC_VARIABLES =
  `PATH HOME USER LOGNAME LANG LANGUAGE TZ TMPDIR LD_LIBRARY_PATH PKG_CONFIG_PATH PYTHONPATH PYENV_VERSION
  NODE_PATH GEM_PATH RUSTUP_TOOLCHAIN GOTOOLCHAIN SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT TEMP TMP USERPROFILE
  APPDATA LOCALAPPDATA PROGRAMFILES`.split(/\s+/);

const KEPT = new Set([...BASIC_VARIABLES, ...TOOLCHAIN_ROOTS, ...CERTIFICATES].map((name) => name.toUpperCase()));

const NON_INTERACTIVE: Variables = {
  CI: 'true',
  TERM: 'dumb',
  NO_COLOR: '1',
  PAGER: 'cat',
  GIT_PAGER: 'cat',
  GIT_TERMINAL_PROMPT: '0',
  GIT_OPTIONAL_LOCKS: '0',
  npm_config_update_notifier: 'false',
  // Python trusts a cached file of the same size and second, which is just what a one-character fix produces.
  PYTHONDONTWRITEBYTECODE: '1',
};

export function pickVariables(env: Environment, isWanted: (name: string) => boolean): Variables {
  return Object.fromEntries(
    Object.entries(env).flatMap(([name, value]) => (value !== undefined && isWanted(name) ? [[name, value]] : [])),
  );
}

/** Built from a list of what may pass, since a secret can have any name. */
export function scrubbedEnvironment(env: Environment): Variables {
  return {
    ...pickVariables(env, (name) => KEPT.has(name.toUpperCase()) || name.startsWith('LC_')),
    ...NON_INTERACTIVE,
  };
}

export function networkVariables(env: Environment): Variables {
  return pickVariables(env, (name) => /^(https?|no)_proxy$/i.test(name));
}

/** The machine's proxy for a URL, or an empty string. */
export function upstreamProxy(url: string, env: Environment): string {
  const name = `${new URL(url).protocol.slice(0, -1)}_proxy`;
  const value = proxyVariable(name, env);
  if (!value || bypassesProxy(url, env)) return '';
  const proxy = value.includes('://') ? value : `http://${value}`;
  if (/^https?:/i.test(proxy) && URL.canParse(proxy)) return proxy;
  // Without the value, which may hold a password.
  throw new UserError(
    `${name.toUpperCase()} is not the URL of an HTTP proxy. Write it as http://user:password@host:port, with the password percent-encoded.`,
  );
}

/** Resolves `NAME` and `NAME=value` items. A name that is not set is left out. */
export function namedVariables(items: readonly string[], env: Environment): Variables {
  const pairs = items.map((item) => {
    const [name = '', ...value] = item.split('=');
    return [name, value.length > 0 ? value.join('=') : env[name]] as const;
  });
  return pickVariables(Object.fromEntries(pairs), () => true);
}

/** Code that the model wrote sees these, so none may hold a secret of the run. */
export function passedVariables(items: readonly string[], env: Environment, redactor: Redactor): Variables {
  const variables = namedVariables(items, env);
  const secret = Object.entries(variables).find(([, value]) => redactor.findKnown(value).length > 0);
  if (secret) {
    throw new UserError(
      `pass_env: ${secret[0]} holds a secret of this run, which the model's code could read. Remove it from pass_env.`,
    );
  }
  return variables;
}
