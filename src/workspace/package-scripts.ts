// What `npm test` and its like would run.
import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { programName } from '../shell/wrappers.js';

const LARGEST_MANIFEST = 1024 * 1024;
const manifestSchema = z.object({
  scripts: z.record(z.string(), z.string()).default({}),
  packageManager: z.string().default(''),
});

const QUIET = /^(-s|-q|--silent|--quiet|--if-present|--(no-)?color|--loglevel=\w+)$/;
const FOLDER = /^(?:--prefix|--cwd|--dir|-C)(?:=(.+))?$/;
/** A script of the same name does not replace these. */
const BUILT_IN = /^(install|i|ci|add|remove|exec|dlx|x|audit|pack|publish|version|check|link|rebuild|workspaces?)$/;

export interface ScriptCall {
  /** Of its package.json, from the root. */
  directory: string;
  /** In order, with any `pre` and `post` script. A program of node_modules/.bin stands as a script of its name. */
  scripts: { text: string; takesArguments: boolean }[];
  /** The index of the first word that is passed on to the script. */
  argumentsFrom: number;
}

/** The model may have written it, so it is no link to elsewhere, no pipe and not huge. */
function readManifest(root: string, directory: string): z.infer<typeof manifestSchema> | undefined {
  try {
    const file = fs.realpathSync(path.join(root, directory, 'package.json'));
    const stats = fs.statSync(file);
    if (!file.startsWith(fs.realpathSync(root) + path.sep) || !stats.isFile() || stats.size > LARGEST_MANIFEST) return;
    return manifestSchema.parse(JSON.parse(fs.readFileSync(file, 'utf8').trimStart()));
  } catch {
    return undefined;
  }
}

/** A folder and those above it, up to the root. */
export function foldersUpFrom(directory: string): string[] {
  return directory === '.' ? ['.'] : [directory, ...foldersUpFrom(path.posix.dirname(directory))];
}

/** Nothing if it leads out of the repository. */
export function folderAt(directory: string, to: string): string | undefined {
  const folder = path.posix.join(directory, to, '.');
  return /^[/~-]/.test(to) || /^\.\.(\/|$)/.test(folder) ? undefined : folder;
}

/** The scripts of the package.json nearest to a folder. */
export function packageScripts(root: string, directory: string): Map<string, string> {
  const nearest = foldersUpFrom(directory).find((folder) => fs.existsSync(path.join(root, folder, 'package.json')));
  return new Map(Object.entries(readManifest(root, nearest ?? '.')?.scripts ?? {}));
}

export function scriptCall(words: readonly string[], root: string, from: string): ScriptCall | undefined {
  const manager = programName(words[0]);
  if (!/^(npm|pnpm|yarn|bun)$/.test(manager)) return undefined;
  let start: string | undefined = from;
  let name: string | undefined;
  let isRun = false;
  let index = 1;
  // npm reads its own options after the script's name too.
  for (; index < words.length && start && (!name || manager === 'npm'); index++) {
    const word = words[index] ?? '';
    const folder = FOLDER.exec(word);
    if (folder) start = folderAt(start, folder[1] ?? words[++index] ?? '/');
    else if (QUIET.test(word)) continue;
    else if (name) break;
    else if (!isRun && /^run(-script)?$/.test(word)) isRun = true;
    else name = !isRun && word === 't' ? 'test' : word;
  }
  if (!start || !name || name.startsWith('-')) return undefined;
  if (!isRun && (manager === 'npm' ? name !== 'test' : BUILT_IN.test(name))) return undefined;
  if (!isRun && manager === 'bun' && /^(test|build)$/.test(name)) return undefined;
  // pnpm passes `--` on, and the others drop it.
  if (words[index] === '--' && manager !== 'pnpm') index++;
  else if (manager === 'npm' && words.slice(index).some((word) => word.startsWith('-'))) return undefined;

  const has = (folder: string, file: string): boolean => fs.existsSync(path.join(root, folder, file));
  const folders = foldersUpFrom(start);
  const directory = folders.find((folder) => has(folder, 'package.json'));
  const manifest = directory && readManifest(root, directory);
  // With Plug'n'Play only Yarn itself can find a program.
  if (!manifest || folders.some((folder) => has(folder, '.pnp.cjs'))) return undefined;

  const scripts = new Map(Object.entries(manifest.scripts));
  const main = scripts.get(name);
  if (main === undefined) {
    const isProgram =
      manager !== 'npm' && /^[\w.-]+$/.test(name) && folders.some((folder) => has(folder, `node_modules/.bin/${name}`));
    return isProgram ? { directory, scripts: [{ text: name, takesArguments: true }], argumentsFrom: index } : undefined;
  }
  const isModernYarn =
    manager === 'yarn' &&
    (/^yarn@(?!1\.)/.test(manifest.packageManager) || folders.some((folder) => has(folder, '.yarnrc.yml')));
  const hook = (prefix: string): ScriptCall['scripts'] => {
    const text = scripts.get(prefix + name);
    return text && !isModernYarn ? [{ text, takesArguments: false }] : [];
  };
  return {
    directory,
    scripts: [...hook('pre'), { text: main, takesArguments: true }, ...hook('post')],
    argumentsFrom: index,
  };
}
