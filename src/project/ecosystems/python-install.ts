// Installs with pip, uv, poetry and pdm.
import { quote } from '../../shell/grammar.js';
import { entriesOf, linesOf, parseIni, parseToml, valueAt } from '../../text/manifests.js';
import type { Install } from '../project.js';
import type { Folder } from './folder.js';

/** In the home folder. */
export const WHEELHOUSE = '.cache/patchbay-wheels';

const ENVIRONMENTS = ['.venv', 'venv'];
const FOR_CHECKS = /^(dev|develop|development|tests?|testing|lint|linting|typing|types)$/;
const REQUIREMENTS = /^(?:requirements[/_-](?:dev|tests?|testing)|(?:dev|tests?)[/_-]requirements|requirements)\.txt$/;
/** Programs that import the project, and so must run on the interpreter of its environment. */
const IMPORTERS = ['pytest', 'coverage', 'mypy', 'pylint'];
// `--locked` may build the project to read its version. Compiling starts Python, which runs a new wheel's .pth files.
const UV_WITHOUT_SCRIPTS =
  '--frozen --inexact --no-build --no-install-local --no-compile-bytecode --no-python-downloads --keyring-provider disabled';

export const pyprojectOf = (folder: Folder): Promise<unknown> => folder.parse('pyproject.toml', parseToml);

export const requirementsOf = (folder: Folder): string[] => folder.matching(REQUIREMENTS);

const namesAt = (data: unknown, path: string): string[] =>
  entriesOf(valueAt(data, path)).flatMap(([name]) => (FOR_CHECKS.test(name) ? name : []));

const flags = (flag: string, values: string[]): string => values.map((value) => ` ${flag} ${quote(value)}`).join('');

/** Installs a tool that the machine lacks, apart from the project's packages. */
function provideTool(requirement: string, folder: Folder): Install[] {
  const name = /^[\w-]+/.exec(requirement)?.[0];
  if (!name || folder.options.hasProgram(name)) return [];
  const home = `~/.local/share/${name}-venv`;
  const command = `test -x ~/.local/bin/${name} || { python3 -m venv ${home} && ${home}/bin/pip install ${quote(requirement)} && mkdir -p ~/.local/bin && ln -sf ${home}/bin/${name}* ~/.local/bin/; }`;
  return [{ command, source: folder.fromRoot('pyproject.toml'), outputPaths: [], withoutScripts: 'true' }];
}

async function provideManager(name: string, folder: Folder): Promise<Install[]> {
  const key = name === 'uv' ? 'tool.uv.required-version' : `tool.${name}.requires-${name}`;
  const version = valueAt(await pyprojectOf(folder), key);
  return provideTool(typeof version === 'string' ? name + version.replace(/^(?=\d)/, '==') : name, folder);
}

/** The environment is the working directory's, which is on PATH. It also sees what the machine's Python has. */
function createEnvironment(folder: Folder, file: string): Install {
  const tools = IMPORTERS.filter((name) => folder.options.hasProgram(name)).join(' ');
  // pip writes no launcher for a package that the machine has already, and the machine's own would not see `.venv`.
  const launchers = ` && for tool in ${tools}; do if .venv/bin/python -c "import $tool" 2>/dev/null; then printf '#!/bin/sh\\nexec "\${0%%/*}/python" -m %s "$@"\\n' $tool > .venv/bin/$tool && chmod +x .venv/bin/$tool; fi; done`;
  const command = `test -d .venv || { python3 -m venv --system-site-packages .venv${tools && launchers}; }`;
  return { ...folder.workingFolder.install(command, '.', ENVIRONMENTS, 'true'), source: folder.fromRoot(file) };
}

/** It has no form without scripts, since a requirements file can turn building back on. */
function inEnvironment(folder: Folder, file: string, commandFor: (python: string) => string): Install[] {
  const environment = createEnvironment(folder, file);
  const way = folder.wayTo(folder.workingFolder);
  const install = folder.install(commandFor(quote(`${way && `${way}/`}.venv/bin/python`)), file);
  return [environment, { ...install, outputPaths: environment.outputPaths }];
}

/** The folder whose `.venv` uv fills: the workspace's root, or the project's own. */
export async function uvRootOf(folder: Folder): Promise<Folder> {
  const { lineage } = folder;
  const manifests = await Promise.all(lineage.map(pyprojectOf));
  return (
    lineage.find((place, index) => place.has('uv.lock') || valueAt(manifests[index], 'tool.uv.workspace')) ?? folder
  );
}

async function managed(name: string, folder: Folder, written: string): Promise<Install[]> {
  const root = name === 'uv' ? await uvRootOf(folder) : folder;
  const lock = `${name}.lock`;
  const isLocked = root.has(lock);
  const way = folder.wayTo(root);
  const inProject = name === 'poetry' ? 'POETRY_VIRTUALENVS_IN_PROJECT=true ' : '';
  const command = inProject + written + (isLocked ? '' : ` && rm -f ${quote(way ? `${way}/${lock}` : lock)}`);
  const selection = written.replace(/ --(locked|frozen|exact|inexact|compile-bytecode|no-build)(?= |$)/g, '');
  const withoutScripts = name === 'uv' && isLocked ? `${selection} ${UV_WITHOUT_SCRIPTS}` : undefined;
  const install = folder.install(command, 'pyproject.toml', [], withoutScripts);
  return [
    ...(await provideManager(name, root)),
    { ...install, outputPaths: ENVIRONMENTS.map((left) => root.fromRoot(left)) },
  ];
}

/** A dependency group's requirements, with those of the groups that it includes. Only a recent pip reads groups. */
function requirementsIn(pyproject: unknown, groups: string[]): string[] {
  const all = new Map(entriesOf(valueAt(pyproject, 'dependency-groups')));
  const wanted = new Set(groups);
  const found = new Set<string>();
  for (const group of wanted)
    for (const [, item] of entriesOf(all.get(group))) {
      if (typeof item === 'string') found.add(item);
      else wanted.add(String(valueAt(item, 'include-group')));
    }
  return [...found];
}

async function withPip(folder: Folder, pyproject: unknown, needsPytest: boolean): Promise<Install[]> {
  const files = requirementsOf(folder);
  const [script = '', config = '', ...texts] = await folder.readAll(['setup.py', 'setup.cfg', ...files]);
  const ini = parseIni(config);
  const extras = [
    ...namesAt(pyproject, 'project.optional-dependencies'),
    ...Object.keys(ini['options.extras_require'] ?? {}),
    ...[...(script.split('extras_require')[1] ?? '').matchAll(/['"](\w+)['"]\s*:/g)].map(([, name = '']) => name),
  ].filter((name) => FOR_CHECKS.test(name));
  const isPackage = folder.has('setup.py') || Boolean(valueAt(pyproject, 'build-system'));
  const declared = [['dependencies'], ...extras.map((name) => ['optional-dependencies', name])].flatMap((path) =>
    entriesOf(valueAt(pyproject, `project.${path.join('.')}`)).map(([, item]) => String(item)),
  );
  const hasSourceFolder = folder.matching(/^src\/.*\.py$/).length > 0;
  const editable = isPackage || (hasSourceFolder && Boolean(valueAt(pyproject, 'project')));
  const words = [
    ...files.flatMap((file, index) => (linesOf(texts[index] ?? '').length > 0 ? ['-r', file] : [])),
    // An application has no build to describe, and setuptools refuses to guess at its folders.
    ...(editable ? ['-e', extras.length > 0 ? `.[${extras.join()}]` : '.'] : declared),
    ...requirementsIn(pyproject, namesAt(pyproject, 'dependency-groups')),
  ];
  if (needsPytest && (words.length > 0 || !folder.options.hasProgram('pytest'))) words.push('pytest');
  if (words.length === 0) return [];
  const source = files[0] ?? folder.find('pyproject.toml', 'setup.py') ?? '.';
  return inEnvironment(folder, source, (python) => `${python} -m pip install ${words.map(quote).join(' ')}`);
}

/** Nothing for pip. */
export async function pythonManagerOf(folder: Folder): Promise<'uv' | 'poetry' | 'pdm' | undefined> {
  const [pyproject, uvRoot] = await Promise.all([pyprojectOf(folder), uvRootOf(folder)]);
  if (folder.has('pyproject.toml') && (uvRoot.has('uv.lock') || valueAt(pyproject, 'tool.uv'))) return 'uv';
  if (folder.has('poetry.lock') || valueAt(pyproject, 'tool.poetry')) return 'poetry';
  return folder.has('pdm.lock') ? 'pdm' : undefined;
}

export async function pythonSetup(folder: Folder, needsPytest: boolean): Promise<Install[]> {
  const [pyproject, uvRoot, manager] = await Promise.all([
    pyprojectOf(folder),
    uvRootOf(folder),
    pythonManagerOf(folder),
  ]);
  const extras = namesAt(pyproject, 'project.optional-dependencies');
  const groups = namesAt(pyproject, 'dependency-groups').filter((name) => name !== 'dev');
  if (manager === 'uv') {
    const all = valueAt(pyproject, 'tool.uv.workspace') || uvRoot !== folder ? ' --all-packages' : '';
    const frozen = uvRoot.has('uv.lock') ? ' --frozen' : '';
    return managed('uv', folder, `uv sync${frozen}${all}${flags('--group', groups)}${flags('--extra', extras)}`);
  }
  if (manager === 'poetry') {
    const optional = namesAt(pyproject, 'tool.poetry.group').filter((name) =>
      valueAt(pyproject, `tool.poetry.group.${name}.optional`),
    );
    const allExtras = [...extras, ...namesAt(pyproject, 'tool.poetry.extras')];
    return managed('poetry', folder, `poetry install${flags('--with', optional)}${flags('--extras', allExtras)}`);
  }
  if (manager === 'pdm') return managed('pdm', folder, 'pdm sync');
  return withPip(folder, pyproject, needsPytest);
}

export async function pythonManagers(folder: Folder): Promise<[string, Install[]][]> {
  const names = ['uv', 'poetry', 'pdm', 'hatch', 'pipx'];
  const installs = await Promise.all(names.map((name) => provideManager(name, folder)));
  const uvx: [string, Install[]] = ['uvx', installs[0] ?? []];
  return [...names.map((name, index): [string, Install[]] => [name, installs[index] ?? []]), uvx];
}

/** pip builds a project in a fresh environment, for which it asks the index even when its cache has the wheels. */
export function buildPrefetch(pyproject: unknown): string {
  const declared = entriesOf(valueAt(pyproject, 'build-system.requires')).map(([, item]) => String(item));
  const wanted = [...declared, 'setuptools', 'wheel', 'editables', 'pip'].filter((item) => !item.startsWith('-'));
  return `python3 -m pip download --quiet --dest ~/${WHEELHOUSE} ${wanted.map(quote).join(' ')}`;
}
