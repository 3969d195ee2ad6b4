// Whether a change to a manifest or a lock file says more than names and versions. Whoever seems to have made it, an
// address in it may be the model's, and fetching that would be a way out of the sandbox.
import path from 'node:path';
import { parse as parseYaml } from 'yaml';
import { differIn, entriesOf, parseJson, parseToml, pick, valueAt } from '../text/manifests.js';
import type { FileVersions } from './dependencies.js';

/** No installer fetches what these hold. Deeper down, in a table of packages, they could be a package's name. */
const ONLY_DESCRIBES =
  /^(packages\0[^\0]*\0|packages-dev\0\d+\0|project\0|package\0)?(homepage|repository|bugs|funding|authors?|support|description|deprecated|license|scripts|urls|documentation)(\0|$)/;
const ADDRESS = /\/\/|\b(https?|git|ssh|ftp|github|gitlab|bitbucket|gist|exec)(\+\w+)?:|git@|[\t\r\n]|\\(?!$)/i;
const CHECKSUM = /^(sha\d+-|h1:)[\w+/=]+$/;
/** Anything else that npm and its like take for a version is an address, `user/repo` among it. */
const NPM_VERSION =
  /^((npm|jsr):(@[\w.-]+\/)?[\w.-]+@?|workspace:|catalog:)?[\w .^~<>=|*+$-]*$|^(file|link|workspace):[\w./-]+$/;
const NAMES_VERSIONS = /^(\w*[dD]ependencies|overrides|resolutions|catalogs?|pnpm\0overrides)\0/;
const PACKAGE_FILE =
  /^(https?:\/\/[^/@]+)\/[^?#]*(-\d[\w.+!-]*\.(tgz|whl|tar\.gz|zip)|\/(\d[\w.-]*|zipball)\/[\da-f]{40})(#[\w=]*)?$/;

function parsed(file: string, text: string): unknown {
  const name = path.posix.basename(file);
  if (/\.jsonc?$|^(bun|deno|composer)\.lock$/.test(name)) return parseJson(text);
  if (name.endsWith('.yaml')) return parseYaml(text);
  if (/\.toml$|^(uv|poetry|pdm|Cargo)\.lock$/.test(name)) return parseToml(text);
  return text.replace(/(^|\s)(#|\/\/ ).*/g, '').split(/\s+/);
}

/** Every key and text, with the keys above it. Parsed, so that no escape hides anything. */
function textsIn(data: unknown, keys = ''): [keys: string, text: string][] {
  if (ONLY_DESCRIBES.test(keys)) return [];
  if (typeof data === 'string') return [[keys, data]];
  return entriesOf(data).flatMap(([key, value]) => [
    ['', key] as [string, string],
    ...textsIn(value, keys ? `${keys}\0${key}` : key),
  ]);
}

/** An installer's own settings can name a proxy, or another folder to write to. */
function settingsIn(file: string, text: string): string {
  const data = text ? parsed(file, text) : {};
  const own = file.endsWith('pnpm-workspace.yaml') ? data : valueAt(data, file.endsWith('.toml') ? 'tool.uv' : 'pnpm');
  return JSON.stringify(
    entriesOf(own).filter(([key]) => !/^(overrides|catalogs?|packages|[\w-]+-dependencies)$/.test(key)),
  );
}

/** They choose the manager's own version or plugins, or where it looks for packages. */
const MANAGER_SETTINGS =
  'packageManager devEngines volta installConfig tool.poetry.source tool.poetry.requires-plugins';

export function changesManager({ path: file, oldText, newText }: FileVersions): boolean {
  return differIn((text) => pick(parsed(file, text), MANAGER_SETTINGS), oldText, newText);
}

/** A lock file may name a package's file on a registry from which the base's takes some too. */
export function namesNewAddress({ path: file, oldText, newText }: FileVersions): boolean {
  if (file.endsWith('.lockb')) return true;
  try {
    if (settingsIn(file, oldText) !== settingsIn(file, newText)) return true;
    const known = new Set(oldText ? textsIn(parsed(file, oldText)).map(([, text]) => text) : []);
    const registries = new Set([...known].flatMap((text) => PACKAGE_FILE.exec(text)?.[1] ?? []));
    const isLock = /lock|shrinkwrap/.test(path.posix.basename(file));
    const isNpm = /(^|\/)(package\.json|pnpm-workspace\.yaml)$/.test(file);
    return textsIn(newText ? parsed(file, newText) : {}).some(([keys, text]) => {
      if (known.has(text) || CHECKSUM.test(text)) return false;
      if (isNpm && NAMES_VERSIONS.test(keys)) return !NPM_VERSION.test(text);
      return ADDRESS.test(text) && !(isLock && registries.has(PACKAGE_FILE.exec(text)?.[1] ?? ''));
    });
  } catch {
    return true;
  }
}
