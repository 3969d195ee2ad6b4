import path from 'node:path';
import type { Step } from './check-steps.js';
import { readPlainFile } from '../plain-file.js';
import { programName } from '../../shell/wrappers.js';

const LARGEST_MAKEFILE = 1024 * 1024;
const FAILED_RECIPE = /^g?make: \*\*\* \[([\w.-]+):(\d+): (\S+)\] Error/m;

/** GNU Make names the line that failed. Whatever comes after it, in the recipe or among the goals, was not run. */
export function makeStoppedEarly(root: string, step: Step | undefined, output: string): boolean {
  const [, file, number, target] = FAILED_RECIPE.exec(output) ?? [];
  if (!step || !file || !/^g?make$/.test(programName(step.bare[0])) || step.bare.includes('-C')) return false;
  const makefile = readPlainFile(root, path.join(step.directory, file), LARGEST_MAKEFILE) ?? '';
  const rulesOf = (text: string): string[] =>
    text
      .replace(/\\\r?\n/g, ' ')
      .split(/\r?\n/)
      .filter((line) => !/^\s*(#|$)/.test(line));
  const [failed = '', next = ''] = rulesOf(
    makefile
      .split('\n')
      .slice(Number(number) - 1)
      .join('\n'),
  );
  if (next.startsWith('\t') || /&&\s*\S/.test(failed.replace(/^\s*@?cd \S+ &&/, ''))) return true;

  const goal = step.bare.slice(1).findLast((word) => /^[A-Za-z_][^=]*$/.test(word));
  const lines = rulesOf(makefile);
  const rule = lines.findIndex((line) => (goal ? line.startsWith(`${goal}:`) : /^\w[\w-]*:(?!=)/.test(line)));
  if (rule < 0 || lines[rule]?.startsWith(`${target}:`)) return false;
  const lastPrerequisite = lines[rule]
    ?.replace(/#.*/, '')
    .trim()
    .split(/[\s:]+/)
    .at(-1);
  return lastPrerequisite !== target || Boolean(lines[rule + 1]?.startsWith('\t'));
}
