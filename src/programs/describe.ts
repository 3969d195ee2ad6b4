// What a script does, by the table's rows for every program that it reaches.
import { everyCall, type ShellCall } from '../shell/expand.js';
import { isPlainInstall } from '../shell/tasks/package-scripts.js';
import { operandsOf, programName, type Words } from '../shell/words.js';
import type { Role, Toolchain, Traits } from './program.js';
import { does, nameOf, roleOfProgram, ROLES, rowOf } from './table.js';
import { isPublishName, roleOfName } from './task-names.js';

export type { Role, Toolchain };

export interface Description {
  /** Of all that it does, what says most about a change. */
  role?: Role;
  /** A test runner is reached, as opposed to a name that merely says test. */
  runsTests: boolean;
  /** Of the programs reached, first the main one. */
  toolchains: Toolchain[];
  /** Those whose project dependencies it installs. Global tools do not count. */
  installs: Toolchain[];
  /** Those of tools that make their own environment, such as tox. */
  installsAsItRuns: Toolchain[];
  /** It installs or downloads something, and the rest is housekeeping. */
  onlyInstalls: boolean;
  /** An install builds or copies from the repository's own files. */
  readsSource: boolean;
  downloads: boolean;
  asksRegistry: boolean;
  /** It judges what an earlier step's tests have measured, and runs none itself. */
  reportsCoverage: boolean;
  /** Nothing in it can fail a step on purpose. */
  isHousekeeping: boolean;
  /** On any branch, it publishes, deploys or uploads. */
  publishes: boolean;
  needs?: { what: 'sudo' | 'Docker'; isCertain: boolean };
  /** Without folders or versions. */
  programs: string[];
}

const GIT_HOOKS = /\b(husky|simple-git-hooks|lefthook|is-ci|core\.hooksPath)\b/;
/** Names with a word of publishing in them that send nothing anywhere. */
const STAYS_LOCAL = /local|dry|test|lint|check|notes|pre-?(push|publish)/i;

const distinct = <Item>(items: (Item | undefined)[]): Item[] =>
  [...new Set(items)].filter((item) => item !== undefined);

function onlyPrintsVersion(words: Words): boolean {
  if (words.length > 3) return false;
  const last = words.length > 1 ? (words.at(-1) ?? '') : '';
  if (/^(--version|-version|--help|-V|-vV|--info)$/.test(last)) return true;
  // To most programs `-v` means verbose.
  if (last === '-v')
    return (
      words.length === 2 &&
      /^(node|npm|yarn|pnpm|bun|ruby|gem|bundle|php|mvnw?|gradlew?|docker|gcc|clang|tsc)$/.test(nameOf(words))
    );
  return (
    last === 'version' &&
    rowOf(words) !== undefined &&
    rowOf(words)?.takes !== 'tasks' &&
    !words.includes('run') &&
    !words.includes('set')
  );
}

/** The program, and those that start it. */
const commandsOf = ({ wrappers, words }: ShellCall): Words[] => [
  ...wrappers,
  ...(onlyPrintsVersion(words) ? [] : [words]),
];
const has = (call: ShellCall, trait: keyof Traits): boolean => commandsOf(call).some((words) => does(words, trait));
const isInstall = ({ words }: ShellCall): boolean =>
  !onlyPrintsVersion(words) && (does(words, 'installs') || does(words, 'installsTools'));

function isHousekeeping(call: ShellCall): boolean {
  if (call.words.length === 0 || onlyPrintsVersion(call.words)) return true;
  if (isInstall(call)) return false;
  return call.inner.length > 0
    ? call.inner.every(isHousekeeping)
    : call.tasks.length === 0 && does(call.words, 'housekeeping');
}

function isInstallWork(call: ShellCall): boolean {
  if ((isInstall(call) && !roleOfProgram(call.words)) || has(call, 'downloads') || isHousekeeping(call)) return true;
  // The test of `if [ -f requirements.txt ]`, and the shell of `curl … | sh`.
  if (/^(\[\[?|test)$/.test(call.words[0] ?? ''))
    return call.origin.command.isConditional || call.origin.script.commands.some(({ isConditional }) => isConditional);
  if (call.origin.command.after === '|' && /^((ba)?sh|python)$/.test(nameOf(call.wrappers.at(-1) ?? call.words)))
    return true;
  return call.inner.length > 0 && call.inner.every(isInstallWork);
}

/** The calls that may judge a change: not an install's lifecycle scripts, and not version output. */
function workOf(calls: readonly ShellCall[]): ShellCall[] {
  return calls.filter((call) => !isPlainInstall(call.words) && !onlyPrintsVersion(call.words));
}

const isBenchmark = (call: ShellCall): boolean => does(call.words, 'benchmarks');

/** In `hatch run lint`, what looks like a program is a script of the project's. */
function taskNames({ tasks, words, wrappers }: ShellCall): Words {
  const isScript = tasks.length === 0 && !rowOf(words) && does(wrappers.at(-1) ?? [], 'runsScripts');
  return isScript ? words.slice(0, 1) : tasks;
}

function rolesOf(call: ShellCall): Role[] {
  const own = roleOfProgram(call.words);
  if (own) return [own];
  if (does(call.words, 'runsInContainer'))
    return distinct(call.words.map((word, index) => roleOfProgram(call.words.slice(index)) ?? roleOfName(word)));
  const parts = workOf(call.inner).map((part) => ({ part, roles: rolesOf(part) }));
  const inner = distinct(parts.flatMap(({ roles }) => roles));
  const named = distinct(taskNames(call).map(roleOfName));
  const onlyInstalls = everyCall(call.inner).some(isInstall) && call.inner.every(isInstallWork);
  if (onlyInstalls) return [];
  // In a script named `build`, `tsc` compiles, and a linter looks at what was built.
  if (named.length > 0 && named.every((role) => role === 'build')) return inner.includes('test') ? ['test'] : named;
  // `eslint . && node run.js` under the name `test` still tests, so the name counts if a part is not accounted for.
  const isExplained = parts.every(({ part, roles }) => roles.length > 0 || isInstallWork(part) || isBenchmark(part));
  const saysEnough = inner.some((role) => role !== 'build') || call.inner.some(isBenchmark);
  return saysEnough && isExplained ? inner : [...inner, ...named];
}

function publishes(call: ShellCall): boolean {
  const { words, tasks, inner } = call;
  if (words.some((word) => /^--dry-?run(=true)?$/.test(word)) || onlyPrintsVersion(words)) return false;
  // A program without a row is taken at its word.
  const verb = rowOf(words) || tasks.length > 0 ? undefined : operandsOf(words)[0];
  const names = tasks.map(programName).filter((name) => !STAYS_LOCAL.test(name));
  return (
    does(words, 'publishes') ||
    /^(publish|deploy|upload)$/.test(verb ?? '') ||
    names.some(isPublishName) ||
    inner.some(publishes)
  );
}

function readsSource(call: ShellCall): boolean {
  const builds = (script: ShellCall): boolean =>
    !GIT_HOOKS.test(script.written.join(' ')) &&
    (script.inner.length > 0
      ? script.inner.some(builds)
      : !/^(echo|true|:|exit|test|\[|only-allow)$/.test(script.words[0] ?? ':'));
  return isInstall(call) && (does(call.words, 'readsSource') || call.inner.some(builds));
}

function needsOf(all: ShellCall[]): Description['needs'] {
  const needs = all.flatMap((call) => {
    const what = has(call, 'needsDocker') ? 'Docker' : has(call, 'needsSudo') ? 'sudo' : undefined;
    return what ? [{ what, isCertain: !call.isConditional } as const] : [];
  });
  return needs.find(({ isCertain }) => isCertain) ?? needs[0];
}

export function describeCalls(calls: readonly ShellCall[]): Description {
  const all = everyCall(calls);
  const working = (some: readonly ShellCall[]): ShellCall[] =>
    workOf(some).flatMap((call) => [call, ...working(call.inner)]);
  const roles = workOf(calls).flatMap(rolesOf);
  const role = ROLES.find((each) => roles.includes(each));
  const toolchainsThat = (trait: keyof Traits): Toolchain[] =>
    distinct(all.flatMap(commandsOf).map((words) => (does(words, trait) ? rowOf(words)?.toolchain : undefined)));
  const main = role ? workOf(calls).filter((call) => rolesOf(call).includes(role)) : [];
  const programsOf = ({ wrappers, words }: ShellCall): Words[] => [...wrappers, words];
  return {
    role,
    runsTests: working(calls).some(
      ({ words, tasks }) =>
        roleOfProgram(words) === 'test' ||
        (/^(gradlew?|sbt)$/.test(nameOf(words)) && tasks.some((task) => roleOfName(task) === 'test')),
    ),
    toolchains: distinct([...everyCall(main), ...all].flatMap(programsOf).map((words) => rowOf(words)?.toolchain)),
    installs: toolchainsThat('installs'),
    installsAsItRuns: toolchainsThat('installsAsItRuns'),
    onlyInstalls: all.some((call) => isInstall(call) || has(call, 'downloads')) && calls.every(isInstallWork),
    readsSource: all.some(readsSource),
    downloads: all.some((call) => has(call, 'downloads')),
    asksRegistry: all.some((call) => has(call, 'asksRegistry')),
    reportsCoverage: role !== 'test' && all.some((call) => has(call, 'reportsCoverage')),
    isHousekeeping: calls.every(isHousekeeping),
    publishes: calls.some(publishes),
    needs: needsOf(all),
    programs: distinct(all.flatMap(programsOf).map((words) => nameOf(words) || undefined)),
  };
}

/** The plain names that are given to `apt install` or `apt-get install`. */
export function systemPackages(calls: readonly ShellCall[]): string[] {
  const names = everyCall(calls).flatMap(({ words }) => {
    const [verb, ...packages] = operandsOf(words, /^(-[otc]|--(option|target-release))$/);
    return /^apt(-get)?$/.test(nameOf(words)) && verb === 'install' ? packages : [];
  });
  // A `-` at the end would have apt remove the package.
  return distinct(names.filter((name) => /^[a-z\d][a-z\d+.-]*[a-z\d+]$/.test(name) && !name.endsWith('.deb')));
}

/** What to install to get a program, such as `Node.js` for `npx`. */
export function toolchainNameOf(program: string): string | undefined {
  return program.includes('/') ? undefined : rowOf([program])?.comesWith;
}
