// `dotnet test` with VSTest, which runs xUnit, NUnit and MSTest alike. MSBuild takes the TRX logger from a variable.
import path from 'node:path';
import { shellScript } from '../../sandbox/shell-script.js';
import { isFailure, type TestResult } from '../test-results.js';
import shimBody from './injected/dotnet.sh';
import { unreadReport, type Runner } from './runner.js';
import { installShim } from './shim.js';
import { parseTrx, type TrxCase } from './trx.js';
import { findFiles, readReportFiles } from './written-reports.js';

const PREFIX = 'dotnet: ';
const SEPARATOR = ' › ';
const MAX_FILTER = 10_000;
/** One project of a solution can fail to build, or crash, while the tests of the others run. */
const TESTS_MISSING = /: error [A-Z]+\d+:|^(The active test run was aborted|Test Run Aborted)/;
const NOT_LOADED = /Could not load (file or assembly|type)|System\.(TypeLoad|MissingMethod|DllNotFound)Exception/;
/** As MSTest, NUnit and xUnit word it. */
const IN_HOOK =
  /^((Class |Assembly )?Initialization|TestCleanup) method |^(OneTime)?(SetUp|TearDown) ?:|fixture type .* threw in its/;

function statusOf({ outcome, message, stack, className }: TrxCase): TestResult['status'] {
  if (/^(Passed|Warning|Completed)/.test(outcome)) return 'passed';
  if (/^(NotExecuted|Inconclusive|Pending)$/.test(outcome)) return 'skipped';
  if (NOT_LOADED.test(message)) return 'not_loaded';
  // xUnit sets a test up in its class's constructor.
  if (IN_HOOK.test(message) || stack.includes(`${className}..ctor(`)) return 'unfinished';
  return outcome === 'Failed' || outcome === 'Timeout' ? 'failed' : 'unfinished';
}

/** The only source file that is named like a class, or the only such in a folder that is named like its assembly. */
function sourceFinder(treeFiles: string): (test: TrxCase) => string | undefined {
  const byName = new Map<string, string[]>();
  for (const file of findFiles(treeFiles, ['**/*.{cs,fs,vb}'])) {
    const { name } = path.posix.parse(file);
    byName.set(name, [...(byName.get(name) ?? []), file]);
  }
  return ({ className, assembly }) => {
    const named = byName.get(className.replace(/[+`].*/, '').replace(/.*\./, '')) ?? [];
    const inProject = named.filter((file) => `/${file}`.includes(`/${assembly.replace(/\.dll.*/, '')}/`));
    return [named, inProject].find(({ length }) => length === 1)?.[0];
  };
}

function resultOf(test: TrxCase, file: string | undefined): TestResult {
  const { assembly, className, message } = test;
  const name = test.name.startsWith(`${className}.`) ? test.name.slice(className.length + 1) : test.name;
  const result: TestResult = {
    id: PREFIX + [assembly, className, name].join(SEPARATOR),
    name: `${className.replace(/.*\./, '')}.${name}`,
    file,
    status: statusOf(test),
  };
  return isFailure(result) ? { ...result, message: message.trim() || undefined } : result;
}

export const dotnet: Runner = {
  name: 'dotnet test',

  recognise: ([program = '', verb]) => (/(^|[\\/])dotnet(\.exe)?$/.test(program) && verb === 'test' ? 2 : undefined),

  watch(options) {
    const { scratch, treeFiles, writtenFiles } = options.state;
    // The reports go to the project's own folder of results, since moving that would move its coverage files too.
    const prefix = `patchbay-${path.basename(scratch.inside)}`;
    const logger = `trx;LogFilePrefix=${prefix}`;
    const shim = installShim(options, ['dotnet'], shellScript(shimBody, { logger }));
    let hasRun = options.invocations.length > 0;
    let areTestsMissing = false;
    return {
      // To MSBuild, a plain semicolon separates loggers.
      env: { ...shim.env, VSTestLogger: [options.env.VSTestLogger ?? [], logger.replace(';', '%3B')].flat().join(';') },
      onLine(line) {
        hasRun ||= /Test run for |Results File: /.test(line);
        areTestsMissing ||= TESTS_MISSING.test(line);
      },
      async report(result) {
        const files = hasRun ? findFiles(writtenFiles, [`**/${prefix}*.trx`]) : [];
        if (files.length === 0) return undefined;
        const { cases, unread } = await readReportFiles(writtenFiles, files, parseTrx);
        if (unread) return unreadReport(unread, result);
        const sourceOf = sourceFinder(treeFiles);
        return {
          tests: cases.map((test) => resultOf(test, sourceOf(test))).sort((a, b) => a.id.localeCompare(b.id, 'en')),
          stoppedEarly: result.exitCode !== 0 && (areTestsMissing || cases.some(({ isAborted }) => isAborted)),
        };
      },
    };
  },

  // By class, since each framework spells the arguments of a test otherwise.
  focus({ args }, { tests }) {
    const classes = [
      ...new Set(tests.flatMap(({ id }) => (id.startsWith(PREFIX) ? (id.split(SEPARATOR)[1] ?? '') : []))),
    ];
    const filter = classes.map((name) => `FullyQualifiedName~${name}`).join('|');
    if (classes.length === 0 || filter.length > MAX_FILTER || !classes.every((name) => /^[\w.+]+$/.test(name)))
      return undefined;
    const index = args.indexOf('--filter');
    if (index >= 0) return args.with(index + 1, `(${args[index + 1]})&(${filter})`);
    if (args.some((arg) => arg.startsWith('--filter'))) return undefined;
    const end = args.includes('--') ? args.indexOf('--') : args.length;
    return args.toSpliced(end, 0, '--filter', filter);
  },
};
