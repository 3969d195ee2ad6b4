// What well-known programs, options and task names say about the purpose of a command.
import { operandsOf, type Words } from '../shell/words.js';
import type { Program, Purpose } from './program.js';
import { does, nameOf, roleOfProgram, rowOf } from './table.js';
import { wordsOfName } from './task-names.js';

export type { Purpose };

const setOf = (names: string): Set<string> => new Set(names.trim().split(/\s+/));

const RUNS_TASK = /^(deno task|composer run(-script)?|go mod)$/;

const EDIT_WORDS = setOf('fmt format prettier fix gen generate codegen regen regenerate tidy apply');
const UPDATE_WORDS = setOf('update bless record accept');
const CHECK_WORDS = setOf(`
  test tests spec e2e check checks lint verify vet clippy nextest typecheck types coverage cover analyze`);
const BUILD_WORDS = setOf('build compile bundle assemble package dist jar');

const UPDATE_OPTION =
  /^(-u|--?(test-)?update([-_]?(snapshots?|goldens?|all|expected))?|--snapshot-update|--fix(-only)?|--write|--apply(-unsafe)?|--bless|--accept|--auto-?correct(-all)?|--force-regen|--regen-all|--inline-snapshot)(=.*)?$/i;
const UPDATE_VARIABLE = /^((?!NO_)(\w+_)?(UPDATE|BLESS|REGENERATE)(_\w+)?=.+|\w+=overwrite)$/;
const TURNED_OFF = /=(0|false|no|none|never|off|disable|report)$/i;
const ONLY_CHECKS = /^--(check|check-only|list-different|dry-run|diff|verify-no-changes|noEmit)$/;
const TEST_FILE = /(^|[._-])(tests?|spec)[._-]/;

/** Of a program that does one thing whatever its arguments. */
function purposeOfRow(row: Program = {}): Purpose | undefined {
  if (row.purpose) return row.purpose;
  if ([row.test, row.lint, row.types].includes(true)) return 'check';
  if (row.format === true) return 'edit';
  return row.build === true ? 'build' : undefined;
}

/** A test runner, a linter, a formatter or a compiler. */
export const isDevelopmentTool = (program: string): boolean =>
  !program.includes('/') && purposeOfRow(rowOf([program])) !== undefined;

/** It only judges files or coverage, so no test needs it to have run. */
export const onlyJudges = (words: Words): boolean =>
  does(words, 'reportsCoverage') ||
  (/^(lint|types|format)$/.test(roleOfProgram(words) ?? '') && purposeOfProgram(words) !== 'build');

export const comparesFiles = (words: Words): boolean =>
  words[0] === 'git' && words.some((word) => /^--(exit-code|quiet|porcelain)$/.test(word));

export function asksForUpdate(words: readonly string[]): boolean {
  return words.some((word, index) => {
    // To mocha, `-u` names the style of the tests.
    if (word === '-u' && /^(bdd|tdd|qunit|exports)$/.test(words[index + 1] ?? '')) return false;
    return (UPDATE_OPTION.test(word) || UPDATE_VARIABLE.test(word)) && !TURNED_OFF.test(word);
  });
}

/** Of a package script, a make target or a Gradle task: `test:unit`, `fmt-check`, `spotlessApply`. */
export function purposeOfName(name: string): Purpose | undefined {
  const words = wordsOfName(name);
  const has = (set: Set<string>): boolean => words.some((word) => set.has(word));
  if (words.includes('check')) return 'check';
  if (has(UPDATE_WORDS)) return has(CHECK_WORDS) || /snap|golden|bless/i.test(name) ? 'update' : 'edit';
  if (CHECK_WORDS.has(words[0] ?? '')) return words.includes('fix') ? 'update' : 'check';
  if (has(EDIT_WORDS)) return 'edit';
  if (BUILD_WORDS.has(words[0] ?? '')) return 'build';
  return CHECK_WORDS.has(words.at(-1) ?? '') ? 'check' : undefined;
}

/** Of several things done together. What is meant to write wins, since dropping that would lose work. */
export function strongest(purposes: readonly (Purpose | undefined)[]): Purpose | undefined {
  return (['update', 'edit', 'build', 'check'] as const).find((purpose) => purposes.includes(purpose));
}

/** `words` begin with the program itself, not with a wrapper. Update options are left to the caller. */
export function purposeOfProgram(words: Words): Purpose | undefined {
  const [program, row, operands] = [nameOf(words), rowOf(words), operandsOf(words)];
  let purpose: Purpose | undefined;
  if (program === 'cargo' && operands[0] === 'insta') purpose = purposeOfName(`test-${operands[1]}`);
  else if (RUNS_TASK.test(`${program} ${operands[0]}`)) purpose = purposeOfName(operands[1] ?? '');
  else if (row?.takes === 'subcommand') purpose = purposeOfName(operands[0] ?? '');
  else if (row?.takes === 'tasks') purpose = row.purpose ?? purposeOfTasks(program, operands);
  else purpose = purposeOfRow(row) ?? (does(words, 'test') ? 'check' : purposeOfScriptFile(program));
  return purpose && words.some((word) => ONLY_CHECKS.test(word)) ? 'check' : purpose;
}

function purposeOfTasks(program: string, operands: readonly string[]): Purpose | undefined {
  const tasks = operands.filter((word) => !/^(\d+|clean)$/.test(word));
  const buildsAll = tasks.includes('all') || (tasks.length === 0 && !operands.includes('clean'));
  const installs = program.startsWith('mvn') && tasks.includes('install');
  const builds = installs || (buildsAll && /^g?make$/.test(program));
  return strongest([...tasks.map(purposeOfName), builds ? 'build' : undefined]);
}

/** A file's name says less than a task's, so only the plainest names count. */
function purposeOfScriptFile(file: string): Purpose | undefined {
  if (/^build\.\w+$/.test(file)) return 'build';
  if (/\.(test|spec)\.\w+$|^test_/.test(file)) return 'check';
  const purpose = purposeOfName(file.replace(/\.\w+$/, ''));
  if (purpose === 'edit' || purpose === 'update') return purpose;
  return purpose === 'check' && TEST_FILE.test(file) ? 'check' : undefined;
}
