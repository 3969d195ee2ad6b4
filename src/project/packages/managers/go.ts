import { GO_FROM_PROXY } from '../../ecosystems/go.js';
import {
  quotedWords,
  versionsPrinted,
  withVersionAfter,
  type Manager,
  type Resolution,
  type Wanted,
} from '../manager.js';

const IMPORTS = /\bimport\s*(?:\([^)]*\)|[\w.]*\s*"[^"]*")/g;

/** Only the paths that it imports, by which Go tells what the module needs. */
export function importsOnly(source: string): string {
  if (/^\/\/go:build ignore\b/m.test(source)) return '//go:build ignore\n\npackage p\n';
  const [head = ''] = source.replace(/\/\/.*|\/\*[^]*?\*\//g, '').split(/^(?:func|type|var|const)\b/m);
  const paths = (head.match(IMPORTS) ?? []).flatMap((imports) => imports.match(/"\w[\w./~+-]*"/g) ?? []);
  return `package p\n${paths.map((path) => `import _ ${path}\n`).join('')}`;
}

const withV = (packages: readonly Wanted[]): string =>
  withVersionAfter(
    '@',
    packages.map(({ name, version }) => ({
      name,
      version: version?.replace(/^[~^]?v?(?=\d+(\.|$))/, 'v') ?? 'latest',
    })),
  );

/** With `-e`, a package that is generated, and so is not here, is no error. */
const tidy = (at: Resolution): Promise<string> => at.run('go mod tidy -e');

export const goManager: Manager = {
  name: 'Go',
  toolchain: 'go',
  packageName: /^[a-z\d][a-z\d-]*(\.[a-z\d-]+)+(\/\w[\w.~-]*)*$/i,
  preamble: `export GOWORK=off GOFLAGS= ${GO_FROM_PROXY}`,
  hint: 'In Go, a new major version is another module, such as NAME/v2: add it, and change the imports. Before the checks, a module that no file imports is dropped, and one that a file imports is kept.',
  standIns: (files) =>
    Promise.all(
      files.paths
        .filter((file) => file.endsWith('.go'))
        .map(async (file) => [file, importsOnly((await files.read(file)) ?? '')]),
    ),
  newest: (at, names) =>
    versionsPrinted(
      at,
      `go list -mod=mod -m -u -f '{{with .Update}}{{.Path}} {{.Version}}{{end}}' ${quotedWords(names)}`,
      /^(\S+) (v\S+)$/gm,
    ),
  // With what all of its packages need, since the model has yet to import any.
  add: (at, _, packages) => at.run(`go get ${withV(packages.map((one) => ({ ...one, name: `${one.name}/...` })))}`),
  update: (at, packages, versionOf) =>
    at.run(`go get ${withV(packages.map((one) => ({ ...one, version: versionOf(one) })))}`),
  refresh: (at, packages) => at.run(packages.length > 0 ? `go get ${withV(packages)}` : 'go get -u -t ./...'),
  // Dropped by force, a module that a file imports would come back at another version.
  remove: tidy,
  lock: tidy,
  // The listing adds the checksums that the imports need.
  fetch: (at) => at.run('go mod download && go list -mod=mod -e -deps -test ./... >/dev/null'),
};
