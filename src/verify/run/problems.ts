// Tells a check that never came to testing anything from one whose tests failed, where no runner says which.
import { does, roleOfProgram } from '../../programs/table.js';
import { expandScript, NO_FILES, type ShellCall } from '../../shell/expand.js';
import type { CheckRun } from '../evidence.js';

// Each pattern starts at the start of a line, so that an assertion which quotes such words does not match.
const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(`^(?:${patterns.map(({ source }) => source).join('|')})`);

const NOT_STARTED = anyOf(
  /(\S*\/)?(ba|da|z)?sh: (line )?(\d+: )?\S+: (command )?not found/,
  /\S+: line \d+: \S+: command not found/,
  /(\/usr\/bin\/)?env: \S+: No such file or directory/,
  /make(\[\d+\])?: (\*\*\* No (rule to make target|targets specified)|\S+: (No such file or directory|[Cc]ommand not found))/,
  /npm (ERR!|error) (Missing script|code (ENOENT|ENOTFOUND|EAI_AGAIN|ENETUNREACH|ENOTCACHED)|could not determine executable|npx canceled)/,
  /\W*ERR_PNPM_(NO_SCRIPT|RECURSIVE_EXEC_FIRST_FAIL|NO_IMPORTER_MANIFEST_FOUND|META_FETCH_FAIL)/,
  /error:? (Command|Script not found) "/,
  /Usage Error: Couldn't find (a script|the node_modules state file)/,
  /Error( \[ERR_MODULE_NOT_FOUND\])?: Cannot find (package '|module '(?![./#]|\w:)|module '[^']*\/node_modules\/)/,
  /\S*python[\d.]*: No module named /,
  /error: (no such command|failed to (download|get `)|no matching package named|Failed to spawn)/,
  /(go: |\S+\.go:\d+:\d+: ).*(dial tcp|module lookup disabled|missing go\.sum entry)/,
  /\[ERROR\] .*(Could not (resolve dependencies|transfer artifact)|could not be resolved)/,
  /\s*> Could not (resolve|GET) /,
  /ERROR: (Could not find a version that satisfies|No matching distribution)/,
  /bundler: command not found|.*\(Bundler::GemNotFound\)$/,
);

const NOT_LOADED = anyOf(
  /(E +)?(ModuleNotFoundError|ImportError|SyntaxError|IndentationError|TabError)( \[\w+\])?: (?!.*\bJSON\b)/,
  /AttributeError: module '[\w.]+' has no attribute/,
  /\w*Error( \[\w+\])?: (Cannot find module|Transform failed|Build failed)/,
  /\w*Error \[ERR_(MODULE_NOT_FOUND|REQUIRE_ESM|UNKNOWN_FILE_EXTENSION|UNSUPPORTED_DIR_IMPORT|PACKAGE_\w+)\]/,
  /(\S+(\(\d+,\d+\):|:\d+:\d+ -) )?error (TS|CS|FS)\d+:/,
  /\S+\.(c|cc|cpp|cxx|h|hpp|m|swift|zig|java|scala):\d+(:\d+)?: (fatal )?error: (?!.*(Failure|XCTAssert|[Aa]ssert))/,
  /(\S*\/)?(ld|ld\.\w+|collect2|clang(\+\+)?): (error|cannot find|symbol\(s\) not found)|\S+ undefined reference to [`']/,
  /\S+: error while loading shared libraries|CMake Error/,
  /error(\[E\d+\]|: could not compile|: linking with)/,
  /FAIL\s+\S+ \[(build|setup) failed\]|\S+\.go:\d+:\d+: /,
  /\[ERROR\] COMPILATION ERROR|e: \S+\.kts?:|> Compilation (failed|error)/,
  /Error: Could not find or load main class|Exception in thread "main" java\.lang\.(NoClassDefFound|NoSuchMethod)Error/,
  /\S+:\d+:.*\((LoadError|SyntaxError)\)$|(LoadError|SyntaxError):$/,
  /(PHP )?(Parse error:|Fatal error: +Uncaught (ParseError|Error: (Class \S+ not found|Failed opening required)))/,
  /Can't locate \S+ in @INC|.* (aborted due to|had) compilation errors\.$/,
  /\*\* \((CompileError|SyntaxError)\)|== Compilation error/,
  /error: (Type checking failed|Module not found|The module's source code could not be parsed)/,
  /\S+: (line )?\d+: [Ss]yntax error/,
);

/** What ran and failed, whatever else it printed before. */
const ASSERTION = /^(E +)?AssertionError\b/;

const BUILD_TASK = /^(build|all|compile|typecheck|assemble|classes)$/;

/** Only the start, which keeps the patterns quick on any output, and without what Mocha puts before an error. */
const startOf = (line: string): string => line.slice(0, 400).replace(/^ Exception during run: /, '');

export const isSignOfProblem = (line: string): boolean =>
  [NOT_STARTED, NOT_LOADED, ASSERTION].some((sign) => sign.test(startOf(line)));

function onlyCompiles({ words, tasks }: ShellCall): boolean {
  // A bare `make` names no task, and its first target may well run the tests.
  if (tasks.length > 0) return tasks.every((task) => BUILD_TASK.test(task) && words.includes(task));
  return roleOfProgram(words) === 'build' || does(words, 'compiles');
}

export const lineOfProblem = (output: string): string | undefined =>
  output.split('\n').find((line) => NOT_STARTED.test(startOf(line)));

function isOnlyBuild(command: string): boolean {
  const working = expandScript(command, '.', NO_FILES).filter(({ words }) => !/^(cd|export|)$/.test(words[0] ?? ''));
  return working.length > 0 && working.every(onlyCompiles);
}

export function problemOf({
  command,
  exitCode,
  output,
}: Pick<CheckRun, 'command' | 'exitCode' | 'output'>): CheckRun['problem'] {
  if (exitCode === 0 || exitCode === null) return undefined;
  if (exitCode === 126 || exitCode === 127) return 'not_started';
  const lines = output.split('\n').map(startOf);
  // An assertion's message can go on for many lines, and quote anything.
  const assertion = lines.findIndex((line) => ASSERTION.test(line));
  const before = assertion < 0 ? lines : lines.slice(0, assertion);
  if (before.some((line) => NOT_STARTED.test(line))) return 'not_started';
  return before.some((line) => NOT_LOADED.test(line)) || isOnlyBuild(command) ? 'not_loaded' : undefined;
}
