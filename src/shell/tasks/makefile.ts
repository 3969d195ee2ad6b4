// What the targets of a Makefile or a justfile would run.
import { folderAt } from '../folders.js';
import { isAssignment, operandsOf, optionValue, programName } from '../words.js';
import { readAs, type TaskFinder, type TaskScript } from './finder.js';

export interface MakeRule {
  targets: string[];
  prerequisites: string[];
  /** Continued lines are joined. `line` is the number of the first, from 1. */
  recipe: { text: string; line: number }[];
}

const MAX_VALUE = 500;
export const MAKEFILES = ['GNUmakefile', 'Makefile', 'makefile'];
export const JUSTFILES = ['justfile', 'Justfile', '.justfile'];

/** Both branches of an `ifeq` count. `given` are the `NAME=value` words of the command line. */
export function parseMakefile(source: string, given: readonly string[] = []): MakeRule[] {
  const variables = new Map<string, string>();
  const rules: MakeRule[] = [];
  let rule: MakeRule | undefined;
  let line = 1;
  for (const whole of source.split(/(?<!\\)\n/)) {
    const text = whole.replace(/\\\n\s*/g, ' ');
    const [, name, value = ''] = /^(?:export )?(\w+)[ \t]*[:?]{0,2}=[ \t]*(.*)/.exec(text) ?? [];
    const [, targets, needs = '', inline] = /^@?([\w$][^:#]*)::?(?![:=])([^#;]*)(?:;(.*))?/.exec(text) ?? [];
    if (name) variables.set(name, value.replace(/^(["'])([^"']*)\1$/, '$2'));
    else if (/^\s+[^\s#]/.test(text)) rule?.recipe.push({ text: text.replace(/^\s+[@+-]*/, ''), line });
    else if (targets && !needs.includes('=')) {
      rule = { targets: [targets], prerequisites: [needs], recipe: inline ? [{ text: inline, line }] : [] };
      rules.push(rule);
    }
    line += whole.split('\n').length;
  }
  for (const word of ['MAKE=make', ...given]) variables.set(word.replace(/=.*/, ''), word.replace(/.*?=/, ''));
  const filled = new Map<string, string>();
  // What is unknown becomes the shell's variable, since `$(NAME)` would read as a command.
  const fill = (text: string): string =>
    text.replace(/\$\$|\$[({](\w+)[)}]|\{\{ *(\w+) *\}\}|\$\(shell /g, (whole, make?: string, just?: string) => {
      const name = make ?? just;
      if (!name) return whole === '$$' ? '$' : '$(';
      if (!filled.has(name)) {
        // This is also what a variable that refers to itself finds.
        filled.set(name, `\${${name}}`);
        if (variables.has(name))
          filled.set(name, fill(variables.get(name)?.slice(0, MAX_VALUE) ?? '').slice(0, MAX_VALUE));
      }
      return filled.get(name) ?? '';
    });
  const namesIn = ([text = '']: string[]): string[] => fill(text).match(/[^\s|]+/g) ?? [];
  return rules.map(({ targets, prerequisites, recipe }) => ({
    targets: namesIn(targets),
    prerequisites: namesIn(prerequisites),
    recipe: recipe.map((each) => ({ ...each, text: fill(each.text) })),
  }));
}

export const findTargets: TaskFinder = (words, from, files) => {
  const program = programName(words[0]);
  if (!/^(g?make|just)$/.test(program) || words.includes('--version')) return undefined;
  const directory = folderAt(from, optionValue(words, /^(-C|--directory)$/) ?? '.') ?? from;
  const file = optionValue(words, /^(-f|--(just|make)?file)$/);
  const given = words.filter(isAssignment);
  const candidates = file ? [file] : program === 'just' ? JUSTFILES : MAKEFILES;
  const [rules = []] = candidates.flatMap((name) => {
    const parsed = readAs((text) => parseMakefile(text, given), files, directory, name);
    return parsed ? [parsed] : [];
  });
  const named = operandsOf(words).filter((word) => !/^\d+$|\$/.test(word));
  const names = named.length > 0 ? named : [rules[0]?.targets[0] ?? 'all'];
  const isTarget = (name: string): boolean => rules.some(({ targets }) => targets.includes(name));
  const scripts = names
    .flatMap((name) => rules.filter(({ targets }) => targets.includes(name)))
    .flatMap(({ prerequisites, recipe }): TaskScript[] => [
      ...prerequisites
        .filter((name) => isTarget(name) || /^[\w:-]+$/.test(name))
        .map((name) => ({ run: [program, ...(file ? ['-f', file] : []), name, ...given] })),
      // Each line has a shell of its own, unless a recipe of just's is a script with blocks.
      ...(program === 'just' ? [recipe.map(({ text }) => text).join('\n')] : recipe.map(({ text }) => text)).map(
        (run) => ({ run }),
      ),
    ]);
  return { names, scripts, directory };
};
