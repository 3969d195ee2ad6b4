import fs from 'node:fs';
import path from 'node:path';

export interface Project {
  /** The tools found, such as `pnpm` or `cargo`. */
  kinds: string[];
  checks: string[];
  /** Patterns for its test, lint and build commands. */
  commands: string[];
}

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
  const virtual = ['.venv', 'venv'].map((name) => `${name}/bin/python`).find((file) => folder.has(file));
  const pythons = [...(virtual ? [virtual] : []), 'python3', 'python'];
  return {
    kind: 'pytest',
    // Through the interpreter, the project's own folder is importable without being installed.
    check: `${virtual ?? (process.platform === 'win32' ? 'python' : 'python3')} -m pytest`,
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

function folderAt(root: string, directory: string): Folder {
  const here = path.join(root, directory);
  const stat = (name: string): fs.Stats | undefined =>
    fs.existsSync(path.join(here, name)) ? fs.statSync(path.join(here, name)) : undefined;
  const parents = directory.split('/').map((_, depth, parts) => path.join(root, ...parts.slice(0, depth)));
  return {
    read: (name) =>
      stat(name)?.isFile() ? new TextDecoder().decode(fs.readFileSync(path.join(here, name))) : undefined,
    has: (...names) => names.some((name) => fs.existsSync(path.join(here, name))),
    nearest: (names) =>
      [here, ...parents.toReversed()].flatMap((folder) =>
        names.filter((name) => fs.existsSync(path.join(folder, name))),
      )[0],
    isExecutable: (name) => process.platform === 'win32' || ((stat(name)?.mode ?? 0) & 0o100) !== 0,
    list: (name) => (stat(name)?.isDirectory() ? fs.readdirSync(path.join(here, name)) : []),
  };
}

/** Works out how a project is tested from the files in `directory`, without running any of them. */
export function detectProject(root: string, directory: string): Project {
  const folder = folderAt(root, directory);
  const found = [node, pytest, cargo, go, maven, gradle, make].flatMap((detect) => detect(folder) ?? []);
  const tested = found.filter(({ check }) => check);
  // A Makefile beside another tool usually wraps that tool, and would run the same tests again.
  const checks = tested
    .filter(({ kind }) => kind !== 'make' || tested.length === 1)
    .flatMap(({ check }) => check ?? []);
  return { kinds: found.map(({ kind }) => kind), checks, commands: found.flatMap(({ commands }) => commands) };
}

export function checksFor(verify: string[] | undefined, project: Project): string[] {
  if (!verify) return project.checks;
  return verify.length === 1 && verify[0]?.toLowerCase() === 'none' ? [] : verify;
}
