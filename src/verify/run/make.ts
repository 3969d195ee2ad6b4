import { filesOnDisk } from '../../shell/disk-files.js';
import { parseScript } from '../../shell/parse.js';
import { readAs } from '../../shell/tasks/finder.js';
import { parseMakefile } from '../../shell/tasks/makefile.js';
import { programName } from '../../shell/words.js';
import type { CheckPart } from './check-steps.js';

const FAILED_RECIPE = /^g?make: \*\*\* \[([\w.-]+):(\d+): (\S+)\] Error/m;

/** GNU Make names the line that failed. Whatever comes after it, in the recipe or among the goals, was not run. */
export function makeStoppedEarly(root: string, step: CheckPart | undefined, output: string): boolean {
  const [, file, number, target = ''] = FAILED_RECIPE.exec(output) ?? [];
  if (!step || !file || !/^g?make$/.test(programName(step.bare[0])) || step.bare.includes('-C')) return false;
  const rules = readAs(parseMakefile, filesOnDisk(root), step.directory, file) ?? [];
  const isReached = ({ line }: { line: number }): boolean => line <= Number(number);
  const recipe = rules.findLast((rule) => rule.recipe.some(isReached))?.recipe ?? [];
  const [failed, next] = recipe.slice(recipe.findLastIndex(isReached));
  const line = parseScript(failed?.text ?? '');
  const commands = line.commands.filter(({ words }) => words[0]?.text !== 'cd');
  if (next || commands.some(({ after, isRepeated }, index) => isRepeated || (index > 0 && after !== '|'))) return true;

  const goal = step.call.tasks.at(-1) ?? '';
  const rule = rules.find(({ targets }) => targets.includes(goal));
  if (!rule || rule.targets.includes(target)) return false;
  return rule.prerequisites.at(-1) !== target || rule.recipe.length > 0;
}
