// Steps that come from the settings or a manifest, and how any step is written for people.
import path from 'node:path';
import { describeCalls } from '../programs/describe.js';
import { expandScript, type ScriptFiles } from '../shell/expand.js';
import { quote } from '../shell/grammar.js';
import type { Command, Role, Script, Step } from './project.js';

export const isInFolder = (file: string, folder: string): boolean =>
  folder === '.' ? !path.posix.isAbsolute(file) : file === folder || file.startsWith(`${folder}/`);

/** As a script that starts in `from`. */
export function commandOf({ text, directory }: Pick<Script, 'text' | 'directory'>, from: string): string {
  const script = text.trim();
  const way = path.posix.isAbsolute(directory) ? directory : path.posix.relative(`/${from}`, `/${directory}`);
  return way ? `cd ${quote(way)}${/[\n;|]|&$/.test(script) ? '\n' : ' && '}${script}` : script;
}

export function plainStep(
  { command, source, role }: Command & { role?: Role },
  origin: Step['origin'],
  files: ScriptFiles,
  directory: string,
): Step {
  const about = describeCalls(expandScript(command, directory, files));
  const script = { text: command, shell: 'bash', directory, env: {} };
  return { command, source, origin, about: role ? { ...about, role } : about, resolve: () => script };
}
