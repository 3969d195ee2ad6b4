import { operandsOf } from '../../shell/words.js';
import { hasOption, type Program, type Rows } from '../program.js';

const CARGO: Program = {
  takes: 'subcommand',
  test: (words) =>
    /^(hack )?(test|t|nextest|llvm-cov(?! (report|clean))|tarpaulin|miri test|insta test)( |$)/.test(
      operandsOf(words).join(' '),
    ) && !words.includes('--no-run'),
  lint: 'clippy, doc, hack clippy',
  types: 'check, c, hack check',
  compiles: 'check, c',
  format: 'fmt',
  build: 'build, b, hack build, test, nextest',
  benchmarks: 'bench, fuzz',
};

export const RUST: Rows = {
  cargo: {
    ...CARGO,
    comesWith: 'Rust',
    isOffered: true,
    installs: 'fetch, update, generate-lockfile',
    installsTools: 'install, binstall',
    readsSource: hasOption(/^--path(=|$)/),
    publishes: 'publish, release, yank',
    housekeeping: 'tree, metadata, clean',
    verbs:
      'run, r, test, t, build, b, check, c, clippy, fmt, fix, doc, bench, clean, tree, metadata, nextest, insta, expand, help',
    networkVerbs: 'add, remove, update, fetch, install',
  },
  rustc: { comesWith: 'Rust', isOffered: true, build: true },
  rustfmt: { isOffered: true, format: true },
  rustdoc: { isOffered: true },
  rustup: {
    comesWith: 'Rust',
    installsTools: 'install, update, default, override, toolchain, component, target, set',
    housekeeping: 'show',
  },
  cross: { ...CARGO, needsDocker: true },
};
