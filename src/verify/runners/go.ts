import fs from 'node:fs';
import path from 'node:path';
import { quote } from '../../shell/grammar.js';
import { readPlainFile } from '../plain-file.js';
import { isFailure, type TestResult } from '../test-results.js';
import { BuildErrors, parseGoOutput, type GoPackage } from './go-output.js';
import { resumeAfterPanics } from './go-resume.js';
import shimBody from './injected/go.sh';
import { combined, type Runner, type TestReport } from './runner.js';
import { fromRoot, installShim, logsOf } from './shim.js';
import { optionName, splitArguments, type OptionTable, type SplitArguments } from './split-arguments.js';

const MAX_SOURCE_BYTES = 4 * 1024 * 1024;

const OPTIONS: OptionTable = {
  withValue:
    /^--?(run|skip|count|cpu|parallel|p|timeout|tags|vet|shuffle|cover(mode|pkg|profile)|(ld|gc|asm)flags|mod|modfile|exec)$/,
  withoutValue: /^--?(v|race|short|cover|failfast|json|trimpath|fullpath|msan|asan|a|x|benchmem)$/,
};

/** Nothing unless other packages can be put in place of the operands. */
const splitPlain = (args: string[]): SplitArguments | undefined =>
  args.some((arg) => /^--?(C|args)\b|\.go$/.test(arg)) ? undefined : splitArguments(args, OPTIONS);

/** The file that declares each test function of a package, unless build tags choose between several. */
function filesByTest(treeFiles: string, folder: string): Map<string, string | undefined> {
  const files = new Map<string, string | undefined>();
  const absolute = path.join(treeFiles, folder);
  if (!fs.statSync(absolute, { throwIfNoEntry: false })?.isDirectory()) return files;
  if (fromRoot(fs.realpathSync(treeFiles), fs.realpathSync(absolute)) === undefined) return files;
  for (const name of fs.readdirSync(absolute).filter((entry) => entry.endsWith('_test.go'))) {
    const source = readPlainFile(absolute, name, MAX_SOURCE_BYTES) ?? '';
    const file = path.posix.join(folder, name);
    const declare = (test: string): void => {
      files.set(test, files.has(test) && files.get(test) !== file ? undefined : file);
    };
    for (const [, test = ''] of source.matchAll(/^func ((?:Test|Example|Fuzz)[^\s(]*)\(/gm)) declare(test);
    // testify runs a suite's methods as subtests, and they may be in other files than the function that starts it.
    for (const [, method = ''] of source.matchAll(/^func \([^)]*\) (Test[^\s(]*)\(\)/gm)) declare(`/${method}`);
  }
  return files;
}

function resultsOf(pkg: GoPackage, treeFiles: string, folder: string | undefined, errors: BuildErrors): TestResult[] {
  const whole = { id: pkg.path, name: pkg.path };
  if (pkg.outcome === 'not_built') {
    const message = errors.of(pkg.path);
    const name = /([^\s/]+_test\.go):\d/.exec(message ?? '')?.[1];
    const file = name && folder !== undefined ? path.posix.join(folder, name) : undefined;
    return [{ ...whole, file, status: 'not_loaded', message }];
  }
  const files = folder === undefined ? undefined : filesByTest(treeFiles, folder);
  const results = pkg.tests.map(({ name, status, output }): TestResult => {
    const [top = '', subtest] = name.split('/');
    const file = files?.get(`/${subtest}`) ?? files?.get(top);
    const result = { id: `${pkg.path} ${name}`, name, file, status };
    return isFailure(result) ? { ...result, message: output.trim() } : result;
  });
  // In a package that passed, a failure is only something that a test printed.
  if (pkg.outcome === 'passed') return results.filter((result) => !isFailure(result));
  return results.some(isFailure)
    ? results
    : [...results, { ...whole, status: 'unfinished', message: pkg.output.trim() }];
}

interface GoRun {
  packages: GoPackage[];
  folderOf: (pkg: string) => string | undefined;
  failsFast: boolean;
}

function readLog(log: string, root: string, errors: BuildErrors): GoRun {
  const heading = log.slice(0, log.indexOf('\n\n'));
  const modules = [...heading.matchAll(/^module (\S+) (.+)$/gm)]
    .map(([, name = '', folder = '']) => ({ name, folder }))
    .sort((a, b) => b.name.length - a.name.length);
  const folderOf = (pkg: string): string | undefined => {
    const module = modules.find(({ name }) => `${pkg}/`.startsWith(`${name}/`));
    return module && fromRoot(root, module.folder + pkg.slice(module.name.length));
  };
  const asked = heading.split('\n', 1)[0] ?? '';
  const isOwn = (pkg: string): boolean => {
    if (modules.length === 0 || / (all|std|\S+\.go)( |$)/.test(asked)) return true;
    if (pkg.includes('/testdata/')) return asked.includes('testdata');
    return folderOf(pkg) !== undefined || asked.includes(` ${pkg.split('/', 1)[0]}`);
  };
  const packages = parseGoOutput(log.slice(heading.length), isOwn, errors).sort((a, b) => (a.path < b.path ? -1 : 1));
  return { packages, folderOf, failsFast: /^arguments.* --?failfast/.test(heading) };
}

function reportOf({ packages, folderOf, failsFast }: GoRun, treeFiles: string, errors: BuildErrors): TestReport {
  // Before Go 1.24, a package that cannot be set up keeps all from running.
  const ranNothing = packages.every(({ outcome }) => outcome === 'not_built');
  return {
    tests: packages.flatMap((pkg) => resultsOf(pkg, treeFiles, folderOf(pkg.path), errors)),
    stoppedEarly: packages.some(({ outcome, isComplete }) =>
      outcome === 'not_built' ? ranNothing || failsFast : outcome === 'failed' && (failsFast || !isComplete),
    ),
  };
}

export const go: Runner = {
  name: 'go test',

  recognise: ([program = '', command]) => (path.posix.basename(program) === 'go' && command === 'test' ? 2 : undefined),

  watch(options) {
    const shim = installShim(options, ['go'], shimBody);
    const errors = new BuildErrors();
    return {
      env: shim.env,
      onLine: (line) => errors.read(line),
      async report({ timedOut }) {
        const { root } = options.state.commands;
        const runs = logsOf(shim).map((log) => readLog(log, root, errors));
        const [[run], [invocation]] = [runs, options.invocations];
        const split = invocation && splitPlain(invocation.args);
        if (run && split && runs.length === 1 && options.invocations.length === 1 && !run.failsFast && !timedOut) {
          run.packages = await resumeAfterPanics(run.packages, split.options, async (args) => {
            const seen = logsOf(shim).length;
            const words = ['env', ...invocation.program, ...args].map(quote).join(' ');
            const script = `cd ${quote(path.join(root, invocation.directory))} && ${words}`;
            await options.state.commands.runScript(script, { env: shim.env });
            return logsOf(shim)
              .slice(seen)
              .flatMap((log) => readLog(log, root, errors).packages);
          });
        }
        return combined(runs.map((each) => reportOf(each, options.state.treeFiles, errors)));
      },
    };
  },

  focus({ args, directory }, selection) {
    const split = splitPlain(args);
    if (!split) return undefined;
    const tests = selection.tests.flatMap(({ file, ...test }) => {
      const folder = file?.endsWith('_test.go') ? path.posix.relative(directory, path.posix.dirname(file)) : '..';
      return folder.startsWith('..') ? [] : { ...test, folder };
    });
    if (tests.length === 0) return undefined;
    const packages = new Set(tests.map(({ folder }) => (folder ? `./${folder}` : '.')));
    // Flags that go does not know are the test binary's, and must follow the packages.
    if (tests.every(isFailure)) return [...packages, ...split.options.flat()];

    const names = new Set(
      tests.flatMap(({ name, status }) => (status === 'not_loaded' ? [] : name.replace(/\/.*/, ''))),
    );
    const options = split.options.filter((option) => !/^--?run$/.test(optionName(option)));
    return [...packages, '-run', `^(${[...names].join('|')})$`, ...options.flat()];
  },

  keepGoing: ({ args }) => args.filter((arg) => !/^--?failfast(=true)?$/.test(arg)),
};
