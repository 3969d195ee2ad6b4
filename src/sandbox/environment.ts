import type { Environment } from '../git/git.js';
import { bypassesProxy, proxyVariable } from '../git/no-proxy.js';
import type { Redactor } from '../redact/redactor.js';
import { UserError } from '../text/errors.js';
import { withoutLogins, withoutPathTokens } from './package-settings.js';
import { isInherited, isRegistryVariable } from './variable-lists.js';

export type Variables = Record<string, string>;

const NON_INTERACTIVE: Variables = {
  CI: 'true',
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
  const inherited = Object.entries(pickVariables(env, isInherited));
  return { ...Object.fromEntries(inherited.filter(([, value]) => !/:\/\/\S*@/.test(value))), ...NON_INTERACTIVE };
}

/** Where set-up finds packages. An address with a login that cannot be told from its path is left out. */
export function registryVariables(
  env: Environment,
  redactor: Redactor,
  { withPathTokens }: { withPathTokens: boolean },
): Variables {
  const stripped = Object.entries(pickVariables(env, isRegistryVariable)).flatMap(([name, value]) => {
    const [address, masked] = [withoutLogins(value), withoutPathTokens(withoutLogins(value))];
    const isSafe = !/:\/\/[^/\s]*:\S*@/.test(address) && redactor.find(masked).length === 0;
    return isSafe ? [[name, withPathTokens ? address : masked] as const] : [];
  });
  return Object.fromEntries(stripped);
}

/** Nothing runs without PATH and HOME, and a folder in them may count as a secret when `setup_env` names it. */
export function withoutSecrets(variables: Variables, redactor: Redactor): Variables {
  return pickVariables(
    variables,
    (name) => /^(PATH|HOME)$/i.test(name) || !redactor.find(variables[name] ?? '').length,
  );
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
