// What a file is to the checks, going by its path.
import path from 'node:path';

const CODE =
  /\.([cm]?[jt]sx?|py|go|rs|java|kts?|scala|groovy|c|cc|cpp|cxx|h|hpp|rb|php|cs|fs|vb|exs?|swift|dart|lua|sh|bats|t)$/;
const TEST_NAME =
  /(^|\/)(test[_-][^/]+|tests?\.\w+|[^/]+[._-](tests?|unittest|test-d)\.\w+|[^/]+\.(spec|cy|e2e)\.\w+|[^/]+[_-]spec\.(rb|lua|[jt]s)|[^/]+\.(t|bats))$/i;
const TEST_CLASS =
  /(\w(Tests?|TestCase)|[a-z\d]IT)\.(java|kt|scala|groovy|cs|fs|vb|swift|php|cpp)$|\wSpec\.(scala|groovy)$/;
const RUNS_TESTS = /(^|\/)((scripts?|\.?ci|bin|tools)\/[^/]+|run[_-]?tests?\.\w+)$|(^|\/)src\/main\//;
const HELPER = /(^|\/)(conftest\.py|setupTests\.\w+|(spec|rails)_helper\.rb|test[_-]?(utils?|helpers?)\.\w+)$/i;
const SNAPSHOT =
  /\.(snap|snapshot|golden|ambr|expected)$|\.(approved|verified)\.\w+$|(^|\/)(__snapshots__|goldens?|expected)\//;
const TEST_FOLDER =
  /^(tests|test[-_]?(data|utils?|helpers?|fixtures|suite|support)|(unit|integration|e2e|functional)[-_]?tests?|__(tests?|\w*snapshots|mocks|fixtures)__|tap-snapshots|cypress)$/i;
const PROJECT_OF_TESTS = /\.\w*(Tests?|Specs)$|^(android|common|jvm|js|native)Test$/;
/** Products have folders with these names too. */
const DOUBTFUL_FOLDER = /^(test|specs?|e2e|fixtures|snapshots|goldens?)$/i;
const DOCUMENT =
  /\.(md|markdown|rst|adoc)$|^docs?\/|(^|\/)(README|LICEN[CS]E|CHANGE(S|LOG)|NEWS|AUTHORS|NOTICE)(\.txt)?$/i;
const PACKAGE_ROOT = ['package.json', 'Gemfile', 'pyproject.toml', 'setup.py', 'Cargo.toml', 'go.mod', 'composer.json'];

export const isCode = (file: string): boolean => CODE.test(file);
export const isDocument = (file: string): boolean => DOCUMENT.test(file) && !isCode(file);
export const isSnapshot = (file: string): boolean => SNAPSHOT.test(file);

/** Named as a runner expects a file of tests to be. */
export const hasTestName = (file: string): boolean =>
  isCode(file) && (TEST_NAME.test(file) || TEST_CLASS.test(file)) && !HELPER.test(file) && !RUNS_TESTS.test(file);

/** Data for tests, even where it looks like a test or a manifest. */
export const isFixture = (file: string): boolean => /(^|\/)(_*(test[-_]?)?fixtures?_*|test[-_]?data)\//i.test(file);

/**
 * Tells tests and their fixtures, snapshots and helpers from the product. `paths` are the repository's other files,
 * which show what a doubtful folder is for. Doubt goes to the tests: a fixture that was left out of the run without the
 * fix would fail a test, and pass for proof.
 */
export function testFilesAmong(paths: readonly string[]): (file: string) => boolean {
  const all = new Set(paths);
  const tests = paths.filter(hasTestName);
  const besideTests = new Set(tests.map((file) => path.posix.dirname(file)));
  const aboveTests = new Set(
    [...besideTests].flatMap((folder) => folder.split('/').map((_, i, parts) => parts.slice(0, i + 1).join('/'))),
  );

  const holdsTests = (parent: string, name: string, file: string): boolean => {
    if (TEST_FOLDER.test(name) || PROJECT_OF_TESTS.test(name)) return true;
    if (!DOUBTFUL_FOLDER.test(name) || /(^|\/)src\/main(\/|$)/.test(parent)) return false;
    if (!parent || aboveTests.has(`${parent}/${name}`) || PACKAGE_ROOT.some((root) => all.has(`${parent}/${root}`)))
      return true;
    if (/^test$/i.test(name)) return !file.endsWith('.py');
    return !/^spec/i.test(name) && (besideTests.has(parent) || !isCode(file));
  };
  return (file) =>
    hasTestName(file) ||
    HELPER.test(file) ||
    isSnapshot(file) ||
    file
      .split('/')
      .slice(0, -1)
      .some((name, index, parts) => holdsTests(parts.slice(0, index).join('/'), name, file));
}

/** By the path alone. */
export const isTestFile = testFilesAmong([]);
