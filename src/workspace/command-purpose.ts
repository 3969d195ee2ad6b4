// Decides what a command of the model's is for, and so whether what it writes belongs to the change.
import { parseCommandLine } from '../shell/grammar.js';
import type { ScriptCall } from './package-scripts.js';
import { asksForUpdate, purposeOfName, purposeOfProgram, strongest, type Purpose } from './programs.js';
import { isAssignment, leadingWrapper, programName, pythonStandIn } from '../shell/wrappers.js';

type Words = readonly string[];

export interface ProjectCommands {
  /** The configured and the detected checks. */
  checks: readonly string[];
  /** Where the command runs, from the root. */
  directory: string;
  scriptCall(words: Words, directory: string): ScriptCall | undefined;
}

const INTERPRETER = /^(sh|bash|node|tsx|ts-node|python[\d.]*|ruby|php)$/;
const OPTION_WITH_VALUE = /^(-[rWX]|--(require|import|loader))$/;
const INLINE_CODE = /^(-[cep]|-pe|--(eval|print))$/;
const PACKAGE_MANAGER = /^(npm|pnpm|yarn|bun|lerna)$/;
const PACKAGE_OPTION_WITH_VALUE = /^(-[CF]|--(prefix|filter|dir|cwd|workspace|scope)|workspace)$/;
const SCRIPT_RUNNER = /^(npm-run-all2?|run-[sp])$/;
const HOUSEKEEPING = /^(cd|echo|true|rm|rimraf|mkdir|export|set)$/;

/** The simple commands of a maintainer's script, roughly if it is beyond the model's grammar. */
function partsOf(script: string): Words[] {
  try {
    return parseCommandLine(script).flatMap(({ commands }) => commands.map(({ words }) => words.map((w) => w.text)));
  } catch {
    return script.split(/&&|[|;\n()]/).flatMap((part) => (part.trim() ? [part.trim().split(/\s+/)] : []));
  }
}

export const stepsOf = (script: string): Words[] =>
  partsOf(script).filter(([first]) => !HOUSEKEEPING.test(programName(first)));

function afterOptions(words: Words, takesValue: RegExp): Words {
  const start = words.findIndex(
    (word, index) => !word.startsWith('-') && !takesValue.test(word) && !takesValue.test(words[index - 1] ?? ''),
  );
  return start < 0 ? [] : words.slice(start);
}

/** `CI=1 npx jest a` is `jest a`, `python -m pytest` is `pytest`, and `sh build.sh` is `build.sh`. */
export function unwrapped(words: Words): Words {
  const length = leadingWrapper(words, { inAnyFolder: true })?.length ?? pythonStandIn(words);
  if (length) return unwrapped(afterOptions(words.slice(length), OPTION_WITH_VALUE));
  const program = programName(words[0]);
  if (/^(node|tsx)$/.test(program) && words.includes('--test')) return ['node', ...words.slice(1)];
  if (!INTERPRETER.test(program) || inlineScript(words)) return words;
  // Code on the command line is no file, whatever names are in it.
  if (
    !/sh$/.test(program) &&
    words.slice(1, 3).some((word, at) => INLINE_CODE.test(word) && (at === 0 || words[1]?.startsWith('-')))
  )
    return [program];
  return afterOptions(words.slice(1), OPTION_WITH_VALUE);
}

export function inlineScript([program, option = '', script]: Words): string | undefined {
  return /^(ba)?sh$/.test(programName(program)) && /^-\w*c$/.test(option) ? script : undefined;
}

/** What follows `npm run` and its like, in any package. */
export function packageTask([program, ...args]: Words): Words | undefined {
  if (!PACKAGE_MANAGER.test(programName(program))) return undefined;
  // To npm `-w` names a package, and to pnpm it means the root.
  const spelledOut = args.map((word) => (word === '-w' && programName(program) === 'npm' ? '--workspace' : word));
  const [verb = '', ...rest] = afterOptions(spelledOut, PACKAGE_OPTION_WITH_VALUE);
  if (/^(run|run-script|exec)$/.test(verb)) return afterOptions(rest, PACKAGE_OPTION_WITH_VALUE);
  return [verb === 't' ? 'test' : verb, ...rest];
}

/** The steps of the package scripts that a command starts. Each script counts once, since they may call each other. */
function innerSteps(words: Words, project: ProjectCommands, seen: Set<string>): [Words, ProjectCommands][] {
  const call = project.scriptCall(words, project.directory);
  if (!call) return [];
  const texts = call.scripts.map(({ text }) => text).filter((text) => !seen.has(text));
  for (const text of texts) seen.add(text);
  return texts.flatMap(stepsOf).map((step) => [step, { ...project, directory: call.directory }]);
}

function knownPurpose(command: Words, project: ProjectCommands, seen = new Set<string>()): Purpose | undefined {
  const words = unwrapped(command);
  const [script, task] = [inlineScript(words), packageTask(words)];
  let purpose: Purpose | undefined;
  if (script) {
    purpose = together(stepsOf(script).map((step) => knownPurpose(step, project, seen)));
  } else if (SCRIPT_RUNNER.test(programName(words[0]))) {
    const names = words.slice(1).filter((word) => !word.startsWith('-'));
    purpose = together(names.map((name) => knownPurpose(['npm', 'run', name], project, seen)));
  } else if (task) {
    const inner = innerSteps(words, project, seen).map(([step, place]) => knownPurpose(step, place, seen));
    // `yarn jest` runs a program, and a script in many packages is known by its name alone.
    const named = purposeOfName(task[0] ?? '') ?? (inner.length > 0 ? undefined : purposeOfProgram(task));
    purpose = named === 'check' && inner.includes('update') ? 'update' : (named ?? together(inner));
  } else {
    purpose = purposeOfProgram(words);
  }
  return purpose === 'check' && isToldToUpdate(command) ? 'update' : purpose;
}

function together(purposes: (Purpose | undefined)[]): Purpose | undefined {
  return purposes.includes(undefined) ? undefined : strongest(purposes);
}

/** A wrapper's own options do not count, as in `python -u -m pytest`. */
function isToldToUpdate(command: Words): boolean {
  return asksForUpdate([...command.filter(isAssignment), ...unwrapped(command)]);
}

/** A step of a check, after those of the package scripts that it starts. */
function expanded(step: Words, project: ProjectCommands, seen: Set<string>): Words[] {
  const words = unwrapped(step);
  const inner = innerSteps(words, project, seen).flatMap(([part, place]) => expanded(part, place, seen));
  return words.length > 0 ? [...inner, words] : inner;
}

/** `npm t` is `npm run test`, and `./a.js` is `a.js`. */
function canonical(words: Words): Words {
  const task = packageTask(words);
  return task ? ['npm', 'run', ...task] : words.map((word) => word.replace(/^\.\//, ''));
}

export const comparesFiles = (words: Words): boolean =>
  words[0] === 'git' && words.some((word) => /^--(exit-code|quiet|porcelain)$/.test(word));

function isPartOfCheck(command: Words, project: ProjectCommands): boolean {
  const words = canonical(unwrapped(command));
  const checks = project.checks.map((check) => stepsOf(check).flatMap((step) => expanded(step, project, new Set())));
  return checks.some((parts, checkIndex) =>
    parts.some((part, index) => {
      if (INTERPRETER.test(part.join(' ')) || canonical(part).some((word, at) => word !== words[at])) return false;
      // That `make` is a check says nothing of `make docs`.
      const known = knownPurpose(part, project);
      if (known) return known === 'check' || known === 'update';
      // In `sh schema.sh && git diff --exit-code`, the first part is a generator and only the second checks.
      const later = [...parts.slice(index + 1), ...(checks[checkIndex + 1]?.slice(0, 1) ?? [])];
      const next = later.find((other) => comparesFiles(other) || knownPurpose(other, project) === 'check');
      return !next || !comparesFiles(next);
    }),
  );
}

/** Of one simple command. Nothing means any other program, whose writes are taken to be meant. */
export function purposeOf(command: Words, project: ProjectCommands): Purpose | undefined {
  const known = knownPurpose(command, project);
  // A configured check stays one even if its script fixes things along the way.
  const mayBeCheck = known === undefined || (known === 'update' && packageTask(unwrapped(command)));
  if (!mayBeCheck || !isPartOfCheck(command, project)) return known;
  return isToldToUpdate(command) ? 'update' : 'check';
}

/** Of a configured check that is run whole. */
export function purposeOfCheck(check: string, project: ProjectCommands): Purpose {
  const parts = stepsOf(check);
  const [first, ...rest] = parts.map((words) => (comparesFiles(words) ? 'check' : purposeOf(words, project)));
  if (rest.some((purpose) => purpose !== first)) return 'check';
  return first ?? 'edit';
}
