const TEST_FOLDER = /(^|\/)(tests?|specs?|e2e|testdata|__(tests|snapshots|mocks|fixtures)__|fixtures)\//i;
const TEST_NAME = /(^|\/)(test[_-][^/]+|tests?\.\w+|conftest\.py|[^/]+[._-](tests?|spec)\.[\w.]+)$/i;
const TEST_CLASS = /(\w(Tests?|Spec)|[a-z\d]IT)\.(java|kt|scala|groovy|cs|swift|php)$/;

/** By conventional names and folders. */
export function isTestFile(path: string): boolean {
  return TEST_FOLDER.test(path) || TEST_NAME.test(path) || TEST_CLASS.test(path);
}

const CHECK_CONFIGURATION = new RegExp(
  `(^|/)(${[
    'package\\.json|\\.npmrc|\\.yarnrc(\\.yml)?|tsconfig[^/]*\\.json|biome\\.jsonc?',
    '(jest|vitest|vite|eslint|playwright|karma|ava|babel|prettier)\\.conf(ig)?\\.\\w+',
    '\\.(eslint|mocha|nyc|c8|prettier|babel|coverage|tap)(rc|ignore)[^/]*',
    'pyproject\\.toml|setup\\.cfg|(pytest|tox|mypy)\\.ini|conftest\\.py|noxfile\\.py|\\.?ruff\\.toml|\\.flake8',
    'Cargo\\.toml|\\.cargo/config(\\.toml)?|\\.?clippy\\.toml|go\\.mod|\\.golangci\\.\\w+',
    'pom\\.xml|\\.mvn/.+|mvnw|(build|settings)\\.gradle(\\.kts)?|gradle\\.properties|gradlew',
    '(GNUm|M|m)akefile|CMakeLists\\.txt|justfile',
  ].join('|')})$`,
);

/** A file that decides what the checks do: a tool's settings, or a script that a check names. */
export function isCheckConfiguration(path: string, checks: readonly string[]): boolean {
  const words = checks.flatMap((check) => check.split(/[\s'";&|]+/)).map((word) => word.replace(/^\.\//, ''));
  const isNamed = words.some((word) => word === path || (/[./]/.test(word) && path.endsWith(`/${word}`)));
  return CHECK_CONFIGURATION.test(path) || (isNamed && !isTestFile(path));
}

const TEST_DECLARATION =
  /^[ \t]*(?:(?:it|test)(?:\.each|\.concurrent)?\s*[(`]|(?:async\s+)?def test|func Test|#\[(?:\w+::)?test\b|@(?:Parameterized)?Test\b|it ['"])/gm;
const TEST_EXCLUSION =
  /\b(?:it|test|describe)\.(?:skip|only|todo)\b|\bx(?:it|describe)\(|@pytest\.mark\.(?:skip|xfail)|@unittest\.skip|\bt\.Skip|#\[ignore|@Disabled|@Ignore/g;

/** Whether an edit leaves fewer tests running, going by how the common frameworks declare and skip them. */
export function dropsTests(before: string, after: string): boolean {
  const growth = (pattern: RegExp): number =>
    (after.match(pattern)?.length ?? 0) - (before.match(pattern)?.length ?? 0);
  return growth(TEST_DECLARATION) < 0 || growth(TEST_EXCLUSION) > 0;
}
