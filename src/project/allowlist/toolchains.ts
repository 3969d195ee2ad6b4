// The programs of each toolchain, and what they may be asked to do.
import type { Toolchain } from '../project.js';

export interface Program {
  /** The subcommands that are allowed. Without them, any arguments are. */
  verbs?: string[];
  /** Subcommands that download, and so need `allowed_domains`. */
  installs?: string[];
  /** Any operand may name a task of the project's, as in `make lint deploy`. */
  hasTasks?: boolean;
}

const list = (names: string): string[] => names.split(/,\s*/).filter(Boolean);
const only = (verbs: string, installs = ''): Program => ({ verbs: list(verbs), installs: list(installs) });
const any = (names: string): Record<string, Program> => Object.fromEntries(list(names).map((name) => [name, {}]));
const TASKS: Program = { hasTasks: true };

const PACKAGES = only(
  'ls, list, why, explain, root, bin, prefix, pkg get, config get, workspaces list, workspaces info, pm ls, help',
  'install, i, ci, add, remove, rm, uninstall, update, up, upgrade, dedupe, view, info, outdated, audit, dlx',
);
const PIP = only('list, show, freeze, check, inspect', 'install, uninstall, download, index');
const PYTHON_PROJECT = only(
  'show, list, check, build, env info, test, fmt',
  'install, sync, add, remove, lock, update',
);

/** The first of each is its interpreter or compiler. */
export const TOOLCHAINS: Record<Toolchain, Record<string, Program>> = {
  node: { node: {}, npm: PACKAGES, pnpm: PACKAGES, yarn: PACKAGES },
  bun: { bun: { ...PACKAGES, verbs: list('test, build, pm ls, why') }, node: {} },
  deno: {
    deno: only('run, eval, test, check, lint, fmt, doc, info, task, bench, coverage', 'install, add, remove, cache'),
  },
  python: {
    ...any('python, python3'),
    pip: PIP,
    uv: only(
      'tree, build, format, pip list, pip show, pip freeze, pip tree, pip check',
      'sync, add, remove, lock, pip install, pip uninstall, pip compile',
    ),
    poetry: PYTHON_PROJECT,
    pdm: PYTHON_PROJECT,
    hatch: PYTHON_PROJECT,
    pipenv: PYTHON_PROJECT,
  },
  go: {
    go: only(
      'run, test, build, vet, fmt, fix, doc, env, list, generate, tool, version, help, mod tidy, mod graph, mod why, mod verify',
      'get, install, mod download, mod vendor, mod edit',
    ),
    gofmt: {},
  },
  rust: {
    cargo: only(
      'run, r, test, t, build, b, check, c, clippy, fmt, fix, doc, bench, clean, tree, metadata, nextest, insta, expand, help',
      'add, remove, update, fetch, install',
    ),
    ...any('rustc, rustfmt, rustdoc'),
  },
  jvm: { ...any('java, javac, javap, kotlinc, scalac'), mvn: TASKS, gradle: TASKS, sbt: TASKS },
  ruby: {
    ruby: {},
    rake: TASKS,
    bundle: only('list, show, info, check', 'install, add, remove, update, lock'),
    gem: only('list, which, contents, env', 'install'),
  },
  php: {
    php: {},
    composer: only(
      'run, run-script, exec, test, lint, check, show, why, validate, dump-autoload',
      'install, require, remove, update',
    ),
  },
  dotnet: { dotnet: only('run, test, build, format, clean, list, fsi', 'restore, add, remove, tool restore') },
  elixir: {
    elixir: {},
    elixirc: {},
    mix: only(
      'run, eval, test, compile, format, credo, dialyzer, xref, deps, deps.tree, help',
      'deps.get, deps.update',
    ),
  },
  c: {
    ...any('cc, c++, gcc, g++, clang, clang++, cmake, ctest, nm, objdump'),
    make: TASKS,
    ninja: TASKS,
    meson: TASKS,
  },
};

/** Task runners that a project of any toolchain may use, each with the files that show that it does. */
export const TASK_RUNNERS: Record<string, string[]> = {
  make: ['Makefile', 'makefile', 'GNUmakefile'],
  just: ['justfile', 'Justfile'],
  task: ['Taskfile.yml', 'Taskfile.yaml'],
};

const PROGRAMS = new Map<string, Program>([
  ...Object.values(TOOLCHAINS).flatMap((programs) => Object.entries(programs)),
  ...[...Object.keys(TASK_RUNNERS), 'mvnw', 'gradlew', 'turbo', 'nx', 'gulp', 'grunt'].map(
    (name) => [name, TASKS] as const,
  ),
]);

/** `python3.12` is `python`, and `pip3` is `pip`. */
export const withoutVersion = (name: string): string => name.replace(/^(python|pip|php|ruby|gcc|clang)-?[\d.]+$/, '$1');

export const programNamed = (name: string): Program | undefined => PROGRAMS.get(withoutVersion(name));
