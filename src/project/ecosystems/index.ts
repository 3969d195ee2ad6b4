// What a repository's manifests say of its install and checks.
import { distinctCommands } from '../project.js';
import type { ManifestCheck, DetectOptions, Install, Project, RepositoryFiles, Toolchain } from '../project.js';
import { cargo } from './cargo.js';
import { cmake } from './cmake.js';
import { deno } from './deno.js';
import { dotnet } from './dotnet.js';
import type { Ecosystem, Found } from './ecosystem.js';
import { elixir } from './elixir.js';
import { Folder, isOutsideProduct } from './folder.js';
import { go } from './go.js';
import { gradle, maven } from './jvm.js';
import { make } from './make.js';
import { node } from './node.js';
import { php } from './php.js';
import { python } from './python.js';
import { ruby } from './ruby.js';

const ECOSYSTEMS = [node, deno, python, cargo, go, maven, gradle, ruby, php, dotnet, elixir, cmake, make];
const PART_MANIFEST =
  /^[^/]+\/(package\.json|deno\.jsonc?|pyproject\.toml|setup\.py|manage\.py|requirements\.txt|Cargo\.toml|go\.mod|pom\.xml|build\.gradle(\.kts)?|Gemfile|composer\.json|[^/]+\.slnx?|mix\.exs)$/;
/** Folders that are a part of the product even when the root has tests of its own. */
const NAMED_PART = /^(back-?end|front-?end|server|client|api|web|webapp|ui)$/;
const MAX_PARTS = 8;

export interface Manifests extends Pick<Project, 'toolchains' | 'commands' | 'prefetches'> {
  installs: (Install & { toolchain: Toolchain })[];
  checks: ManifestCheck[];
  /** What installs a package manager that the machine lacks, by the program's name. */
  managers: Map<string, Install[]>;
}

type Part = Found & { ecosystem: Ecosystem };

const isTested = ({ checks }: Found): boolean => checks.some(({ role }) => role === 'test');

async function detectIn(folder: Folder, ecosystems: Ecosystem[]): Promise<Part[]> {
  const found = await Promise.all(ecosystems.map(async (ecosystem) => ecosystem.detect(folder)));
  return ecosystems.flatMap((ecosystem, index) => (found[index] ? { ...found[index], ecosystem } : []));
}

/** Projects one level down, as `backend/` beside `frontend/`, unless the tests of the root cover their kind. */
async function partsBelow(folder: Folder, tested: Part[]): Promise<Part[]> {
  const names = folder
    .matching(PART_MANIFEST)
    .flatMap((file) => (isOutsideProduct(file) ? [] : (file.split('/')[0] ?? [])));
  const wanted = [...new Set(names)].filter((name) =>
    tested.length > 0 ? NAMED_PART.test(name) : !/^(tests?|e2e|tools|scripts)$/.test(name),
  );
  const others = ECOSYSTEMS.filter(
    (ecosystem) => ecosystem !== make && !tested.some((part) => part.ecosystem === ecosystem),
  );
  const parts = await Promise.all(wanted.slice(0, MAX_PARTS).map((name) => detectIn(folder.child(name), others)));
  return parts.flat().filter(({ checks }) => checks.length > 0);
}

export async function fromManifests(files: RepositoryFiles, options: DetectOptions): Promise<Manifests> {
  const folder = new Folder(files, options, options.directory);
  const here = await detectIn(folder, ECOSYSTEMS);
  const tested = here.filter(isTested);
  const below = await partsBelow(folder, tested);
  const parts = [...here, ...below];
  // A Makefile beside another tool usually wraps that tool, and the two would run the same tests.
  const viaMake =
    tested.some(({ ecosystem }) => ecosystem === make) &&
    tested.every(({ ecosystem }) => ecosystem === make || ecosystem.yieldsToMake);
  const checked = viaMake
    ? here.filter(({ ecosystem }) => !ecosystem.yieldsToMake)
    : parts.filter(({ ecosystem }) => ecosystem !== make);
  const managers = await Promise.all(ECOSYSTEMS.map(async (ecosystem) => ecosystem.managers?.(folder) ?? []));
  return {
    toolchains: [...new Set(parts.map(({ toolchain }) => toolchain))],
    installs: distinctCommands(parts.flatMap(({ setup, toolchain }) => setup.map((step) => ({ ...step, toolchain })))),
    managers: new Map(managers.flat()),
    prefetches: Object.fromEntries(
      parts.flatMap(({ toolchain, prefetch }) => (prefetch ? [[toolchain, prefetch]] : [])),
    ),
    checks: distinctCommands(checked.flatMap(({ checks }) => checks)),
    commands: [...new Set(parts.flatMap(({ commands }) => commands))],
  };
}
