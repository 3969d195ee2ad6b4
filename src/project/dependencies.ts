// Whether two versions of a project name the same dependencies, whatever else differs in their manifests.
import path from 'node:path';
import { parse as parseYaml } from 'yaml';
import {
  differIn,
  entriesOf,
  linesOf,
  parseIni,
  parseJson,
  parseToml,
  pick,
  valueAt,
  xmlElements,
} from '../text/manifests.js';

type Reader = (text: string) => unknown;

const NPM =
  'dependencies devDependencies optionalDependencies peerDependencies overrides resolutions catalog catalogs ' +
  'patchedDependencies pnpm.overrides pnpm.patchedDependencies workspaces.catalog workspaces.catalogs';
const PYPROJECT =
  'project.dependencies project.optional-dependencies dependency-groups build-system.requires ' +
  'tool.poetry.dependencies tool.poetry.dev-dependencies tool.poetry.group.*.dependencies tool.pdm.dev-dependencies ' +
  'tool.uv.dev-dependencies tool.uv.sources tool.uv.override-dependencies tool.uv.constraint-dependencies ' +
  'tool.hatch.envs.*.dependencies tool.hatch.envs.*.extra-dependencies';
const CARGO =
  'dependencies dev-dependencies build-dependencies target.*.dependencies target.*.dev-dependencies ' +
  'target.*.build-dependencies workspace.dependencies patch replace';

const json =
  (paths: string): Reader =>
  (text) =>
    pick(parseJson(text), paths);
const toml =
  (paths: string): Reader =>
  (text) =>
    pick(parseToml(text), paths);
const compact = (text: string): string => text.replace(/\s+/g, '').replaceAll("'", '"');
const lines =
  (pattern: RegExp): Reader =>
  (text) =>
    linesOf(text)
      .filter((line) => pattern.test(line))
      .map(compact);

/** The result of `read`, blind to spaces inside a requirement such as `a >= 1`. */
const unspaced =
  (read: Reader): Reader =>
  (text) =>
    JSON.parse(JSON.stringify(read(text)).replaceAll(' ', '')) as unknown;

function packageLock(text: string): unknown {
  const lock = parseJson(text);
  const nested = (owner: unknown, folder: string): [string, unknown][] =>
    entriesOf(valueAt(owner, 'dependencies')).flatMap(([name, entry]) => [
      [`${folder}node_modules/${name}`, entry],
      ...nested(entry, `${folder}node_modules/${name}/`),
    ]);
  const packages = valueAt(lock, 'packages');
  return (packages ? entriesOf(packages) : nested(lock, ''))
    .filter(([folder]) => folder.includes('node_modules/'))
    .map(([folder, entry]) => {
      const source = String(valueAt(entry, 'resolved'));
      return [folder, valueAt(entry, 'version'), source.startsWith('git') ? source : undefined];
    });
}

function yarnLock(text: string): unknown {
  return text
    .split(/\n(?=\S)/)
    .filter((entry) => !/^(#|__metadata)|^.*@workspace:/.test(entry))
    .map((entry) => [
      /^"?(@?[^@\n]+)@/.exec(entry)?.[1],
      /^ {2}version:? "?([^"\n]+)/m.exec(entry)?.[1],
      /^ {2}resol.*(?:git|codeload).*[#/=]([\da-f]{40})/m.exec(entry)?.[1],
    ]);
}

/** The project's own packages are in its lock file too. */
const tomlLock =
  (isOwn: (entry: unknown) => unknown): Reader =>
  (text) =>
    entriesOf(parseToml(text).package).flatMap(([, entry]) => (isOwn(entry) ? [] : pick(entry, 'name version source')));

/** A dependency on a folder of the repository repeats that crate's own version. */
const cargoToml: Reader = (text) =>
  JSON.parse(
    JSON.stringify(toml(CARGO)(text), (_, value: unknown) => {
      if (typeof valueAt(value, 'path') === 'string') return { ...(value as object), version: undefined };
      return entriesOf(value).length === 1 ? (valueAt(value, 'version') ?? value) : value;
    }),
  ) as unknown;

function setupPy(text: string): unknown {
  const lists =
    /\b\w*(?:require|deps|dependencies|extras)\w*["']?\s*[=:]\s*([[{(](?:"[^"\n]*"|'[^'\n]*'|[^"'=])*[\]})])/gi;
  return [...linesOf(text).join('\n').matchAll(lists)].map(([, list = '']) => compact(list).match(/"[^"]*"/g));
}

function goMod(text: string): unknown {
  const modules = linesOf(text).map((line) => line.replace(/^(require|replace|exclude)\s+/, ''));
  return modules.filter((line) => /^(?!retract\b|\[)\S+\s+(v\d|=>)/.test(line)).map(compact);
}

function pom(text: string): unknown {
  const group = /<groupId>.*?<\/groupId>/.exec(
    text.replace(/<parent>[^]*?<\/parent>/, '').split(/<dependenc|<build/)[0] ?? '',
  )?.[0];
  const isOwn = (parent: string): boolean => parent.startsWith('<parent') && (!group || parent.includes(group));
  const named = xmlElements(text, 'dependency|parent').filter((element) => !isOwn(element));
  const property = (reference: string, name: string): string => xmlElements(text, name)[0] ?? reference;
  return named.map((element) => element.replace(/\$\{([\w.-]+)\}/g, property));
}

const GRADLE_DEPENDENCY =
  /^(\w*(implementation|api|compile(Only)?|runtime(Only)?|annotationProcessor|classpath)|kapt|ksp)\s*[("' ](?!\s*[{=])|["'][\w.-]+:[\w.-]+:[^"']+["']|^id\b.*\bversion\b|^(val |def |ext\.)?\w+_?version\s*=\s*["']/i;

function gemfileLock(text: string): unknown {
  const sections = text.split(/\n(?=\S)/).filter((section) => /^(GEM|GIT)\b/.test(section));
  return sections.flatMap((section) => section.match(/^ {4}\S.*|revision:.*/gm) ?? []);
}

const READERS: [name: RegExp, read: Reader][] = [
  [/^package\.json$/, json(NPM)],
  [/^(package-lock|npm-shrinkwrap)\.json$/, packageLock],
  [/^pnpm-lock\.yaml$/, (text) => entriesOf(valueAt(parseYaml(text), 'packages')).map(([name]) => name)],
  [/^pnpm-workspace\.yaml$/, (text) => pick(parseYaml(text), NPM)],
  [/^yarn\.lock$/, yarnLock],
  [/^bun\.lock$/, json('packages.*.0')],
  [/^deno\.jsonc?$/, json('imports scopes')],
  [/^deno\.lock$/, json('specifiers jsr npm remote packages')],
  [/^(.*[-_.])?(requirements|constraints)([-_.].*)?\.(txt|in)$/, lines(/^(?!--hash)/)],
  [/^pyproject\.toml$/, unspaced(toml(PYPROJECT))],
  [
    /^setup\.cfg$/,
    unspaced((text) => {
      const sections = parseIni(text);
      return [
        pick(sections.options, 'install_requires tests_require setup_requires'),
        sections['options.extras_require'] ?? {},
      ];
    }),
  ],
  [/^setup\.py$/, setupPy],
  [
    /^(uv|poetry|pdm)\.lock$/,
    tomlLock((entry) => valueAt(entry, 'source.editable') ?? valueAt(entry, 'source.virtual')),
  ],
  [/^Pipfile$/, toml('packages dev-packages')],
  [/^Pipfile\.lock$/, json('default develop')],
  [/^Cargo\.toml$/, cargoToml],
  [/^Cargo\.lock$/, tomlLock((entry) => !valueAt(entry, 'source'))],
  // go.sum only holds checksums of what go.mod selects.
  [/^go\.mod$/, goMod],
  [/^pom\.xml$/, pom],
  [/\.gradle(\.kts)?$/, lines(GRADLE_DEPENDENCY)],
  [/\.versions\.toml$/, toml('versions libraries plugins')],
  [/^(gradle\.lockfile|mix\.lock|bun\.lockb)$/, lines(/./)],
  [/^Gemfile$|\.gemspec$/, lines(/^gem\b|\.add_\w*dependency/)],
  [/^Gemfile\.lock$/, gemfileLock],
  [/^composer\.json$/, json('require require-dev')],
  [
    /^composer\.lock$/,
    (text) =>
      ['packages', 'packages-dev'].map((key) =>
        entriesOf(valueAt(parseJson(text), key)).map(([, entry]) => pick(entry, 'name version source.reference')),
      ),
  ],
  [
    /\.(cs|fs|vb)proj$|^Directory\..*\.props$|^packages\.config$/,
    (text) => xmlElements(text, 'PackageReference|PackageVersion|package'),
  ],
  [/^packages\.lock\.json$/, json('dependencies.*.*.contentHash')],
  [/^mix\.exs$/, (text) => compact(linesOf(text).join('')).match(/\{:\w+,("[~>=<\d]|git|path:)[^}]*\}/g) ?? []],
];

function readerFor(file: string): Reader | undefined {
  const name = /(^|\/)requirements\/[^/]+\.(txt|in)$/.test(file) ? 'requirements.txt' : path.posix.basename(file);
  return READERS.find(([pattern]) => pattern.test(name))?.[1];
}

export const isManifest = (file: string): boolean => readerFor(file) !== undefined;

const ASIDE =
  /^(.*?\/)??(_*(test[-_]?)?fixtures?_*|test-?data|node_modules|vendor|examples?|samples?|demos?|docs?|website|templates?|bench(es|marks?)?|(tests?|__tests__|spec)\/[^/]+)(?=\/)/i;

export interface CheckDirectory {
  checks: readonly string[];
  /** The folder that the checks start in, from the repository's root. */
  directory: string;
}

/** A fixture, an example or the like with a manifest of its own, where the checks do not run. */
export function isFixtureOrExample(file: string, { checks, directory }: CheckDirectory): boolean {
  const inner = path.posix.relative(`/${directory}`, `/${file}`).replace(/^(\.\.\/)+/, '');
  // In .NET every suite of tests is a project in a folder of its own.
  if (/(^|\/)tests?\/.*\.\w+proj$/i.test(inner) && !/fixture|testdata|example|sample/i.test(inner)) return false;
  if (!ASIDE.test(inner)) return /(^|\/)requirements[-_/]docs?\.\w+$|(^|\/)docs?-requirements\./.test(inner);
  const words = checks.flatMap((check) => check.split(/[\s'"=;&|()]+/)).map((word) => word.replace(/^\.\/|\/$/g, ''));
  return !words.some((word) => word === inner || word === path.posix.dirname(inner));
}

export interface FileVersions {
  path: string;
  /** Empty where there is no such file. */
  oldText: string;
  newText: string;
}

/** The manifests and lock files among `files` whose two versions name different dependencies. */
export function dependencyFiles(files: readonly FileVersions[], place: CheckDirectory): string[] {
  return files.flatMap(({ path: file, oldText, newText }) => {
    const read = readerFor(file);
    return read && !isFixtureOrExample(file, place) && differIn(read, oldText, newText) ? file : [];
  });
}
