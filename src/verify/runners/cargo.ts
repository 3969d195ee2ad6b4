import path from 'node:path';
import { shellScript } from '../../sandbox/shell-script.js';
import { isFailure, type TestResult } from '../test-results.js';
import { CargoOutput, type Binary, type CargoTest } from './cargo-output.js';
import { fileOf, inWorkspace, notCompiled, sourcesByExecutable } from './cargo-sources.js';
import shimBody from './injected/cargo.sh';
import type { Runner } from './runner.js';
import { installShim, logsOf } from './shim.js';
import { optionName, splitArguments, type OptionTable } from './split-arguments.js';

const TARGETS = /^--(lib|bins?|tests?|examples?|bench(es)?|all-targets|doc)$/;
const OPTIONS: OptionTable = {
  withValue:
    /^(-[pjFZ]|--(package|exclude|features|jobs|profile|target(-dir)?|manifest-path|config|color|bin|test|example|bench|skip|test-threads|format))$/,
  withoutValue:
    /^(-[qvr]+|--(quiet|verbose|release|workspace|all|all-features|no-default-features|locked|frozen|offline|no-fail-fast|lib|bins|tests|examples|benches|all-targets|doc|no-?capture|exact|(include-)?ignored|show-output))$/,
};
const MAX_NAMES = 300;

function outcomeOf({ status, output }: CargoTest): Pick<TestResult, 'status' | 'message'> {
  return { status, message: status === 'passed' ? undefined : output.trim() || undefined };
}

function binaryResults(binary: Binary, sources: string[] = []): TestResult[] {
  const crate = sources[0] ?? binary.source ?? '';
  const id = `${crate} (${binary.name.replace(/-[0-9a-f]{16}$/, '')})`;
  const results = binary.tests.map((test): TestResult => ({
    id: `${id} ${test.name}`,
    name: test.name,
    file: fileOf(test.name, sources),
    ...outcomeOf(test),
  }));
  if (!binary.crash) return results;
  return [...results, { id, name: id.trim(), file: sources[0], status: 'unfinished', message: binary.crash }];
}

/** Their names hold a line number, which any edit above changes. An item's examples are counted instead. */
function docResults(binary: Binary, fromWorkspace: (file: string) => string | undefined): TestResult[] {
  const lineOf = ({ name }: CargoTest): number => Number(/\(line (\d+)\)$/.exec(name)?.[1] ?? 0);
  const counts = new Map<string, number>();
  const results = binary.tests
    .toSorted((a, b) => lineOf(a) - lineOf(b))
    .map((test): TestResult => {
      const item = test.name.replace(/ ?\(line \d+\)$/, '');
      counts.set(item, (counts.get(item) ?? 0) + 1);
      const name = `${item} (example ${counts.get(item)})`;
      return {
        id: `doc (${binary.name}) ${name}`,
        name,
        file: fromWorkspace(item.replace(/ -( .*)?$/, '')),
        ...outcomeOf(test),
      };
    });
  const id = `doc (${binary.name})`;
  return binary.crash ? [...results, { id, name: id, status: 'unfinished', message: binary.crash }] : results;
}

/** The options that select a test's binary, told from its id. */
function targetOf({ id }: TestResult): string | undefined {
  const [, crate = '', executable] = /^(doc|.*?\.rs) \(([\w-]+)\)/.exec(id) ?? [];
  const name = /(?:^|\/)tests\/([^/]+?)(?:\/main)?\.rs$/.exec(crate)?.[1];
  if (crate === 'doc') return '--doc';
  if (name && name.replaceAll('-', '_') === executable) return `--test=${name}`;
  if (/(^|\/)src\/(main\.rs$|bin\/)/.test(crate)) return '--bins';
  return /(^|\/)src\/lib\.rs$/.test(crate) ? '--lib' : executable && '--tests';
}

function atSeparator(args: string[]): [string[], string[]] {
  const index = args.indexOf('--');
  return index < 0 ? [args, []] : [args.slice(0, index), args.slice(index + 1)];
}

export const cargo: Runner = {
  name: 'cargo test',

  recognise(words) {
    const length = words.findIndex((word, index) => index > 0 && !/^[+-]/.test(word)) + 1;
    return path.posix.basename(words[0] ?? '') === 'cargo' && /^t(est)?$/.test(words[length - 1] ?? '')
      ? length
      : undefined;
  },

  watch(options) {
    const shim = installShim(options, ['cargo'], shellScript(shimBody, { subcommands: 'test t' }));
    const output = new CargoOutput();
    const { root } = options.state.commands;
    return {
      env: shim.env,
      onLine: (line) => output.read(line),
      report() {
        const logs = logsOf(shim);
        // Otherwise the lines are those of a build, or of a Cargo that another runner's test started.
        if (logs.length + options.invocations.length === 0 || !output.isWhole) return undefined;
        const sources = sourcesByExecutable(logs, root);
        const fromWorkspace = (file: string): string | undefined => inWorkspace(logs, root, file);
        const ran = output.binaries.flatMap((binary) =>
          binary.isDoc ? docResults(binary, fromWorkspace) : binaryResults(binary, sources.get(binary.name)),
        );
        return { tests: [...ran, ...notCompiled(output, logs, root)], stoppedEarly: output.stoppedEarly };
      },
    };
  },

  /** The choice of packages stays, since it decides their features, and other features mean compiling again. */
  focus({ args }, selection) {
    const [own, harness] = atSeparator(args).map((part) => splitArguments(part, OPTIONS));
    const all = selection.tests.flatMap((test) => {
      const target = targetOf(test);
      return target ? { ...test, target } : [];
    });
    // Cargo cannot run documentation tests together with chosen others.
    const tests = all.every(({ target }) => target === '--doc') ? all : all.filter(({ target }) => target !== '--doc');
    if (!own || !harness || tests.length === 0) return undefined;

    const targets = new Set(tests.map(({ target }) => target));
    const kept = own.options.filter((option) => !TARGETS.test(optionName(option)) && option[0] !== '--no-fail-fast');
    const runsWhole = tests.every(isFailure) || targets.has('--doc') || tests.length > MAX_NAMES;
    const harnessOptions = harness.options.flat();
    const filters = runsWhole
      ? [...own.operands, ...harness.operands, ...harnessOptions]
      : [...new Set(tests.map(({ name }) => name)), '--exact', ...harnessOptions.filter((word) => word !== '--exact')];
    const rest = filters.length > 0 ? ['--', ...filters] : [];
    return [...kept.flat(), ...targets, '--no-fail-fast', ...rest];
  },

  keepGoing: ({ args }) => (args.includes('--no-fail-fast') ? args : ['--no-fail-fast', ...args]),
};
