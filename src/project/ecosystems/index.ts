// What a repository's manifests say of its install and checks.
import path from 'node:path';
import { quote } from '../../sandbox/grammar.js';
import type { DetectOptions, Install, Project, RepositoryFiles, Toolchain } from '../project.js';

interface Folder {
  /** A file's text, or nothing if there is no such file. */
  read(name: string): string | undefined;
  has(...names: string[]): boolean;
  /** The closest of these, here or in a parent up to the root, where a monorepo keeps its lock file. */
  nearest(names: string[]): string | undefined;
  isExecutable(name: string): boolean;
  list(name: string): string[];
}

type Found = { kind: string; check?: string; commands: string[] } | undefined;

const SAFE_SCRIPT = /^(test|lint|build|check|typecheck|type-check|types|format|fmt|compile)([:_-][\w:.-]*)?$/;
const ENDLESS_SCRIPT = /watch|(?<![a-z])serve(?!r)|deploy|publish|release/;
const LOCK_FILES: Record<string, string> = {
  'pnpm-lock.yaml': 'pnpm',
  'yarn.lock': 'yarn',
  'package-lock.json': 'npm',
};

function manifestOf(folder: Folder): { scripts?: Record<string, unknown>; packageManager?: unknown } {
  try {
    return (JSON.parse(folder.read('package.json') ?? '{}') as ReturnType<typeof manifestOf> | null) ?? {};
  } catch {
    // A broken manifest may be the very thing to fix, and `npm test` will say what is wrong with it.
    return { scripts: { test: 'unreadable' } };
  }
}

function node(folder: Folder): Found {
  if (!folder.has('package.json')) return undefined;
  const { scripts, packageManager } = manifestOf(folder);
  const declared = /^(npm|pnpm|yarn)@/.exec(String(packageManager))?.[1];
  const kind = declared ?? LOCK_FILES[folder.nearest(Object.keys(LOCK_FILES)) ?? ''] ?? 'npm';
  const names = Object.keys(scripts ?? {}).filter((name) => SAFE_SCRIPT.test(name) && !ENDLESS_SCRIPT.test(name));
  const hasTests = typeof scripts?.test === 'string' && !scripts.test.includes('no test specified');
  const short = names.filter((name) => kind !== 'npm' || name === 'test');
  // The test script often names every file, so running one takes the runner itself.
  const runner = /\b(jest|vitest|mocha|tape?|ava|jasmine|uvu)\b(?![./-])|\bnode --test\b/.exec(
    hasTests ? String(scripts.test) : '',
  );
  const direct = runner ? [`${runner[1] ? `npx ${runner[1]}` : runner[0]} *`] : [];
  return {
    kind,
    check: hasTests ? `${kind} test` : undefined,
    commands: [...short.map((name) => `${kind} ${name} *`), ...names.map((name) => `${kind} run ${name} *`), ...direct],
  };
}

function pytest(folder: Folder): Found {
  const configured = ['pyproject.toml', 'setup.cfg', 'tox.ini'].some((name) => folder.read(name)?.includes('pytest'));
  const suites = ['test', 'tests'].flatMap((top) => [top, ...folder.list(top).map((name) => `${top}/${name}`)]);
  const hasTests = ['.', ...suites.filter((name) => !/fixtures|data/.test(name))].some((name) =>
    folder.list(name).some((file) => /^(test_.*|.*_test|conftest)\.py$/.test(file)),
  );
  if (!configured && !hasTests && !folder.has('pytest.ini')) return undefined;
  const pythons = ['.venv/bin/python', 'venv/bin/python', 'python3', 'python'];
  return {
    kind: 'pytest',
    // Through the interpreter, the project's own folder is importable without being installed.
    check: `${process.platform === 'win32' ? 'python' : 'python3'} -m pytest`,
    commands: ['pytest *', ...pythons.map((python) => `${python} -m pytest *`), 'ruff *', 'mypy *'],
  };
}

function tool(kind: string, program: string, check: string, verbs: string[]): Found {
  return { kind, check: `${program} ${check}`, commands: verbs.map((verb) => `${program} ${verb} *`) };
}

/** A wrapper script that was committed on Windows has no permission to run by itself. */
function wrapped(folder: Folder, wrapper: string, program: string): string {
  if (!folder.has(wrapper)) return program;
  return folder.isExecutable(wrapper) ? `./${wrapper}` : `sh ./${wrapper}`;
}

function cargo(folder: Folder): Found {
  if (!folder.has('Cargo.toml')) return undefined;
  return tool('cargo', 'cargo', 'test', ['test', 'check', 'build', 'clippy', 'fmt']);
}

function go(folder: Folder): Found {
  return folder.has('go.mod') ? tool('go', 'go', 'test ./...', ['test', 'vet', 'build', 'fmt']) : undefined;
}

function maven(folder: Folder): Found {
  if (!folder.has('pom.xml')) return undefined;
  const verbs = ['test', 'compile', 'verify'].flatMap((verb) => [verb, `-B ${verb}`, `-q ${verb}`]);
  return tool('maven', wrapped(folder, 'mvnw', 'mvn'), '-B test', verbs);
}

function gradle(folder: Folder): Found {
  if (!folder.has('build.gradle', 'build.gradle.kts', 'settings.gradle', 'settings.gradle.kts')) return undefined;
  return tool('gradle', wrapped(folder, 'gradlew', 'gradle'), 'test', ['test', 'check', 'build', 'assemble']);
}

function make(folder: Folder): Found {
  const makefile = folder.read('GNUmakefile') ?? folder.read('Makefile') ?? folder.read('makefile');
  if (makefile === undefined) return undefined;
  const targets = [...makefile.matchAll(/^(\w[\w .-]*)::?(?![:=])/gm)].flatMap(([, names = '']) => names.split(' '));
  const known = ['test', 'check', 'lint', 'build', 'all'].filter((target) => targets.includes(target));
  const check = known.find((target) => target === 'test' || target === 'check');
  return { kind: 'make', check: check && `make ${check}`, commands: ['make', ...known.map((name) => `make ${name}`)] };
}

const READ = ['package.json', 'pyproject.toml', 'setup.cfg', 'tox.ini', 'GNUmakefile', 'Makefile', 'makefile'];
const TOOLCHAINS: Record<string, Toolchain> = {
  pytest: 'python',
  cargo: 'rust',
  go: 'go',
  maven: 'jvm',
  gradle: 'jvm',
  make: 'c',
};

async function folderAt(files: RepositoryFiles, directory: string): Promise<Folder> {
  const at = (name: string): string => path.posix.join(directory, name);
  const texts = await Promise.all(READ.map((name) => files.read(at(name))));
  const parents = directory.split('/').map((_, depth, parts) => path.posix.join('.', ...parts.slice(0, depth)));
  return {
    read: (name) => texts[READ.indexOf(name)],
    has: (...names) => names.some((name) => files.paths.includes(at(name))),
    nearest: (names) =>
      [directory, ...parents.toReversed()].flatMap((folder) =>
        names.filter((name) => files.paths.includes(path.posix.join(folder, name))),
      )[0],
    isExecutable: (name) => files.isExecutable(at(name)),
    list: (name) => {
      const prefix = at(name) === '.' ? '' : `${at(name)}/`;
      const inside = files.paths.filter((file) => file.startsWith(prefix));
      return [...new Set(inside.map((file) => file.slice(prefix.length).split('/')[0] ?? ''))];
    },
  };
}

export async function fromManifests(files: RepositoryFiles, { directory }: DetectOptions): Promise<Project> {
  const folder = await folderAt(files, directory);
  const found = [node, pytest, cargo, go, maven, gradle, make].flatMap((detect) => detect(folder) ?? []);
  const tested = found.filter(({ check }) => check);
  return {
    toolchains: found.map(({ kind }) => TOOLCHAINS[kind] ?? 'node'),
    setup: [],
    // A Makefile beside another tool usually wraps that tool, and would run the same tests again.
    checks: tested
      .filter(({ kind }) => kind !== 'make' || tested.length === 1)
      .flatMap(({ kind, check }) => (check ? { command: check, source: kind, role: 'test' as const } : [])),
    leftOut: [],
    commands: found.flatMap(({ commands }) => commands),
  };
}

const INSTALL =
  /^((npm|pnpm|yarn|bun|poetry|pdm|bundle|composer|(python3? -m )?pip3?) (ci|install)|uv sync|go mod download|cargo fetch)\b/;

/**
 * The steps for one simple command of CI that runs in `directory`, from the root. They start in `working_directory`.
 * Nothing if the command is no install, and no steps if it has nothing to install.
 */
export function installOf(
  command: string,
  directory: string,
  _files: RepositoryFiles,
  options: DetectOptions,
): Promise<Install[] | undefined> {
  if (!INSTALL.test(command)) return Promise.resolve(undefined);
  const relative = path.posix.relative(options.directory, directory);
  return Promise.resolve([
    { command: relative ? `cd ${quote(relative)} && ${command}` : command, source: directory, leaves: [] },
  ]);
}
