// uv, Poetry and pip. Building a package runs its code, so each is kept to wheels.
import { posix } from 'node:path';
import { quote } from '../../../shell/grammar.js';
import { UserError } from '../../../text/errors.js';
import { entriesOf, linesOf, parseToml, pick } from '../../../text/manifests.js';
import { WHEELHOUSE } from '../../ecosystems/python-install.js';
import { lockedPackages } from '../locked.js';
import {
  quotedWords,
  updateByEditing,
  versionsPrinted,
  withVersionAfter,
  type Manager,
  type Resolution,
  type Wanted,
} from '../manager.js';
import { withoutRequirement, withRequirement } from '../rewrite.js';

const packageName = /^[a-z\d][\w.-]*(\[[\w,-]+\])?$/i;
const NO_VERSION = '0.0.0+patchbay';
/** What a requirements file may say of where packages are. */
const INDEX_OPTION = /^(-i|--(extra-)?index-url|--trusted-host|--pre)\b/;

const pinned = (packages: readonly Wanted[]): Wanted[] =>
  packages.map(({ name, version }) => ({ name, version: version?.replace(/^[~^v]+/, '') }));

/** uv would build a project to learn a version that its manifest leaves open. */
function withStaticVersion(text: string): string {
  return text.replace(
    /^dynamic\s*=\s*\[[^\]]*["']version["'][^\]]*\]/m,
    (list) => `version = "${NO_VERSION}" # ${Buffer.from(list).toString('base64')}`,
  );
}

function withDynamicVersion(text: string): string {
  return text
    .replace(/^version = "0\.0\.0\+patchbay" # ([\w+/=]+)/m, (_, list: string) =>
      Buffer.from(list, 'base64').toString(),
    )
    .replaceAll(`version = "${NO_VERSION}"\n`, '');
}

function uvSection(section: string): string {
  const [, table, name = ''] = /^(project\.optional-dependencies|dependency-groups)\.(.+)/.exec(section) ?? [];
  if (table) return `${table === 'dependency-groups' ? '--group' : '--optional'} ${quote(name)}`;
  return section.startsWith('tool.uv') ? '--dev' : '';
}

const uvLock = (at: Resolution): Promise<string> => at.run('uv lock');
const UV_SYNC = 'uv sync --frozen --no-install-local --no-compile-bytecode --all-packages';

export const uv: Manager = {
  name: 'uv',
  toolchain: 'python',
  packageName,
  // It builds the project's own packages in spite of `no-build`, but cannot in an environment that is empty.
  preamble:
    'unset UV_FROZEN UV_LOCKED VIRTUAL_ENV UV_PROJECT_ENVIRONMENT UV_SYSTEM_PYTHON; export UV_KEYRING_PROVIDER=disabled UV_NO_BUILD=1 UV_NO_BUILD_ISOLATION=1; test -d .venv || uv venv --quiet',
  mask: withStaticVersion,
  unmask: withDynamicVersion,
  newest: (at) =>
    versionsPrinted(
      at,
      'uv tree --outdated --universal --all-groups --depth 1',
      /([\w.-]+)\S* v\S+ .*\(latest: v(.+?)\)/g,
    ),
  add: (at, manifest, packages, isDev) =>
    at.run(
      `uv add --no-sync${isDev ? ' --dev' : ''} ${withVersionAfter('==', pinned(packages))}`,
      posix.dirname(manifest),
    ),
  update: updateByEditing(uvLock),
  refresh: (at, packages) =>
    at.run(
      `uv lock ${
        pinned(packages)
          .map((one) => `-P ${withVersionAfter('==', [one])}`)
          .join(' ') || '--upgrade'
      }`,
    ),
  remove: (at, { name, section, manifest }) =>
    at.run(`uv remove --no-sync ${uvSection(section)} ${quote(name)}`, posix.dirname(manifest)),
  lock: uvLock,
  // Extras and groups may exclude each other, or need what has no wheel. The install itself shows what is missing.
  fetch: (at) =>
    at.run(`uv lock && { ${UV_SYNC} --all-extras --all-groups || ${UV_SYNC} --all-groups || ${UV_SYNC} || :; }`),
};

const poetryLock = (at: Resolution): Promise<string> =>
  at.run('poetry lock $(poetry lock --help | grep -m1 -o -e --no-update)');

export const poetry: Manager = {
  name: 'Poetry',
  toolchain: 'python',
  packageName,
  // It builds a package to read its metadata, whatever it is told. For that it makes an environment, which now fails.
  preamble:
    'unset VIRTUAL_ENV CONDA_PREFIX; export POETRY_NO_INTERACTION=1 POETRY_KEYRING_ENABLED=false POETRY_VIRTUALENVS_CREATE=true POETRY_VIRTUALENVS_IN_PROJECT=true POETRY_INSTALLER_ONLY_BINARY=:all:; test -d .venv || poetry run true; export VIRTUALENV_DISCOVERY=only-wheels-are-taken',
  newest: (at) => versionsPrinted(at, 'poetry show --outdated --top-level', /^(\S+) +(?:\(!\) +)?\d\S* +(\d\S*)/gm),
  add: (at, _, packages, isDev) =>
    at.run(`poetry add --lock${isDev ? ' --group dev' : ''} ${withVersionAfter('@', packages)}`),
  update: updateByEditing(poetryLock),
  refresh: (at, packages) => at.run(`poetry update --lock ${quotedWords(packages.map(({ name }) => name))}`),
  remove: (at, { name }) => at.run(`poetry remove --lock ${quote(name)}`),
  lock: poetryLock,
  // One package without a wheel, which the base has built already, must not keep the others from being fetched.
  fetch: (at) =>
    at.run(
      `poetry install --no-root --no-directory --all-extras $(poetry install --help | grep -m1 -o -e --all-groups) || :
mkdir -p ~/${WHEELHOUSE}; find "$(poetry config cache-dir)" -path '*/artifacts/*.whl' -exec cp -n {} ~/${WHEELHOUSE} ';'`,
    ),
  // Poetry asks the registry even for a file that it has, and removes nothing.
  async beforeInstall(root, _, read) {
    const [before = [], after = []] = (await read(posix.join(root, 'poetry.lock'))).map(lockedPackages);
    const pinOf = ({ name, version }: Required<Wanted>): string => `${name}==${version}`;
    const added = after.map(pinOf).filter((pin) => !before.map(pinOf).includes(pin));
    const gone = before.flatMap(({ name }) => (after.some((one) => one.name === name) ? [] : name));
    return [
      gone.length > 0 ? `poetry run python -m pip uninstall --yes ${quotedWords(gone)}` : ':',
      // Some are for other platforms.
      ...added.map((pin) => `poetry run python -m pip install --no-deps ${quote(pin)} || :`),
    ].join('\n');
  },
};

/** A file of the harness's own, so that no option which the model wrote reaches pip. */
async function pipOptions(at: Resolution): Promise<string> {
  const lines = (await Promise.all(at.manifests.map((file) => at.readBase(file)))).flatMap(linesOf);
  return `--only-binary :all: ${quotedWords(lines.filter((line) => INDEX_OPTION.test(line)).flatMap((line) => line.split(/\s+/)))}`;
}

/** pip reads options and more lines where this pattern would see none, so only names, ranges and markers pass. */
const PLAIN_REQUIREMENT =
  /^[a-z\d][\w.-]* *(\[[\w, -]*\])?[ (]*([<>=!~]=*[ ]*[\w.*+!]+[ ,]*)*[ )]*(;(?!.*\s-)[\w .<>=!~'"(),-]*)?$/i;

function requirementsIn(file: string, text: string): string[] {
  const strings = (data: unknown): string[] =>
    typeof data === 'string' ? [data] : entriesOf(data).flatMap(([, value]) => strings(value));
  const all = file.endsWith('.txt')
    ? linesOf(text)
    : strings(pick(parseToml(text), 'project.dependencies project.optional-dependencies dependency-groups'));
  return all.filter((item) => item.length < 300 && PLAIN_REQUIREMENT.test(item) && !/\.(whl|zip|gz|tar)\b/i.test(item));
}

async function pipNewest(at: Resolution, names: readonly string[]): Promise<Map<string, string>> {
  const script = `printf '%s\\n' ${quotedWords(names)} | xargs -n1 -P4 python3 -m pip index versions ${await pipOptions(at)}`;
  return versionsPrinted(at, script, /^([\w.-]+) \((\d\S*)\)$/gm);
}

export const pip: Manager = {
  name: 'pip',
  toolchain: 'python',
  packageName,
  preamble: ':',
  newest: pipNewest,
  async add(at, manifest, packages) {
    for (const { name, version } of pinned(packages)) {
      const chosen = version ?? [...(await pipNewest(at, [name.replace(/\[.*/, '')])).values()][0];
      const kind = version || manifest.endsWith('.txt') ? '==' : '>=';
      at.write(manifest, withRequirement(manifest, at.read(manifest), name + kind + chosen));
    }
  },
  update: updateByEditing(() => Promise.resolve()),
  refresh: () => Promise.reject(new UserError('pip has no lock file. Name packages that a requirements file lists.')),
  remove: (at, { name, manifest }) =>
    Promise.resolve(at.write(manifest, withoutRequirement(manifest, at.read(manifest), name))),
  // Only what has changed, since the base may have built others from source.
  async fetch(at) {
    const ofBase = await Promise.all(at.manifests.map(async (file) => requirementsIn(file, await at.readBase(file))));
    const all = at.manifests.flatMap((file) => requirementsIn(file, at.read(file)));
    const changed = all.filter((requirement) => !ofBase.flat().includes(requirement));
    if (changed.length === 0) return;
    at.write(posix.join(at.root, '.constraints'), all.map((item) => item.replace(/\[[^\]]*\]/, '')).join('\n'));
    await at.run(
      `python3 -m pip download --dest ~/${WHEELHOUSE} -c .constraints ${await pipOptions(at)} ${quotedWords(changed)}`,
    );
  },
  // pip leaves a package that is no longer listed, and a range that the old version meets.
  beforeInstall(_, changes) {
    const names = quotedWords(changes.flatMap(({ name, before }) => (before ? name : [])));
    const environments = `$(find . ~ /tmp -maxdepth 3 -name pyvenv.cfg 2>/dev/null | grep -v '/\\.local/' | sed 's|pyvenv.cfg$|bin/python|')`;
    const script = `for python in ${environments} $(type -ap python3); do "$python" -m pip uninstall --yes ${names} || :; done`;
    return Promise.resolve(names ? script : ':');
  },
};
