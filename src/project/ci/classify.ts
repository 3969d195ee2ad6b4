// What a command of CI is for, and whether Patchbay may run it.
import { asksForUpdate, comparesFiles, purposeOfProgram } from '../../programs/purpose.js';
import { programName } from '../../shell/words.js';
import type { Role, Toolchain } from '../project.js';
import { everyCall, type Call } from './expand.js';

/** One thing that a command checks, and the tool that does it. */
export interface Finding {
  role: Role;
  tool: string;
}

const anyOf = (names: string): RegExp =>
  new RegExp(
    `^(${names
      .trim()
      .split(/\s*,\s*/)
      .join('|')})(?= |$)`,
  );

/** The program and its operands, without options: `cargo +stable --locked test` is `cargo test`. */
const lineOf = ({ words: [program, ...args] }: Call): string =>
  [programName(program), ...args.filter((word) => !/^[-+]/.test(word))].join(' ');

const PUBLISHES = 'it publishes, deploys or uploads';
const NEVER: [reason: string, pattern: RegExp][] = [
  ['it needs sudo', anyOf('sudo, playwright install-deps, apt, apt-get, dpkg, apk, yum, dnf, brew, snap')],
  ['it needs Docker', anyOf('docker, docker-compose, podman, cross, kind, minikube, act, cibuildwheel')],
  [
    PUBLISHES,
    anyOf(`(?!(echo|printf|cd|mkdir|rm|cp|pytest|jest|vitest|mocha|make) )\\S+ (publish|deploy|upload|push|gh-deploy|hex.publish),
      (mvnw?|gradlew?) (.* )?(deploy|publish\\w*|release\\S*|sonar\\S*), dotnet nuget push, goreleaser (?!check)\\S+,
      semantic-release, release-it, gh-pages, codecov, coveralls, goveralls, chromatic, vercel, netlify, gh, aws, gcloud,
      az, scp, ssh, kubectl, sonar-scanner`),
  ],
];
const PUBLISHING_TASK = /(^|[:_/-])(deploy|publish|upload)($|[:_-])|(^|\/)release($|:)/;
const NEEDS_NETWORK = anyOf(`(npm|pnpm|yarn|bun|composer|bundle|cargo) (npm )?(audit|outdated|deny|semver-checks),
  govulncheck, pip-audit, safety, snyk, lychee, bundler?-audit, curl, wget, build, (uv|hatch|pdm|flit) build, twine check`);

const PROGRAMS: [Role, RegExp][] = [
  [
    'format',
    anyOf(`prettier, black, isort, yapf, gofmt, gofumpt, goimports, rustfmt, clang-format\\S*, shfmt, dprint, oxfmt,
      php-cs-fixer, pint, (cargo|go|deno|zig|terraform|taplo) fmt, (ruff|biome|dotnet|mix|dart) format`),
  ],
  [
    'types',
    anyOf(
      'tsc, tsgo, vue-tsc, svelte-check, tsd, tstyche, attw, flow, mypy, (based)?pyright, ty, pyrefly, srb, steep, (deno|cargo|astro) check, mix dialyzer',
    ),
  ],
  [
    'test',
    anyOf(`jest, vitest, mocha, ava, tape?, jasmine, uvu, borp, karma, py.?test, unittest, nose2, ctest, rspec, phpunit,
      pest, paratest, bats, prove, gotestsum, ginkgo, (playwright|cypress) (test|run), rails (test|spec)\\S*,
      (go|cargo|dotnet|deno|bun|swift|mix|dart|flutter|bazel|meson|hatch|ng|react-scripts|artisan|manage.py|django|django-admin) test,
      cargo (nextest|llvm-cov|tarpaulin|hack test|miri), mix coveralls\\S*, zig build test`),
  ],
  [
    'lint',
    anyOf(
      'go vet, cargo (clippy|doc), ruff, biome, mix credo, pre-commit run, prek run, knip, codespell, typos, cspell, standardrb, phpcs, brakeman, zizmor, vale, revive',
    ),
  ],
  ['build', anyOf('configure, autoreconf, meson (setup|compile), mix compile, maturin develop, setup.py build\\S*')],
];

const NAMES: [Role, RegExp][] = [
  ['types', /\b(types|type ?check\w*|typing|typings|tsc|dts|mypy|pyright)\b/],
  ['format', /\b(format\w*|fmt|prettier|spotless)\b/],
  ['lint', /lint|\b(style|checkstyle|vet|clippy|rubocop|spell\w*|detekt)\b/],
  ['test', /\b(run ?tests?|unit ?tests?|tests?|specs?|unit|cover|coverage|cov|e2e)\b/],
  ['lint', /\b(check\w*|verify|validate|analy[sz]e)\b/],
];

const HOUSEKEEPING =
  anyOf(`echo, printf, ls, cat, pwd, env, printenv, which, command, type, true, :, set, sleep, date, df,
  free, uname, nproc, tree, head, tail, tee, wc, sort, exit, export, trap, \\[\\[?, test, ulimit, git (?!diff|status|grep)\\S+,
  \\S+ (version|env|config|list|ls|freeze|show|info|cache|store|debug), corepack (enable|prepare|install), rustup, nvm, coverage (?!run)\\S+, go tool cover, cover`);
const FILE_WORK = anyOf('mkdir, cp, mv, rm, rimraf, ln, touch, chmod');
const ONLY_REPORTS = /^(-[lcdn]|--(check\S*|list-different|dry-run|diff|test|verify-no-changes|lint)|check)$/;

const TOOLCHAINS: [Toolchain, RegExp][] = [
  ['node', anyOf('npm, npx, pnpm, yarn, bunx?, node, corepack, jest, vitest, mocha, eslint, tsc, prettier')],
  ['deno', anyOf('deno')],
  [
    'python',
    anyOf('python[\\d.]*, pip[3x]?, uvx?, poetry, pdm, pipenv, hatch, tox, nox, pytest, coverage, ruff, mypy'),
  ],
  ['go', anyOf('go, gofmt, gotestsum, golangci-lint')],
  ['rust', anyOf('cargo')],
  ['jvm', anyOf('mvnw?, gradlew?, sbt')],
  ['ruby', anyOf('bundle, ruby, rake, rspec, rails, rubocop, gem')],
  ['php', anyOf('composer, php, phpunit, pest, phpstan')],
  ['dotnet', anyOf('dotnet')],
  ['elixir', anyOf('mix')],
  ['c', anyOf('cmake, ctest, meson, ninja')],
];

/** `test:unitFast` is `test unit fast`. */
export const spaced = (name: string): string =>
  name
    .replace(/(?<=[a-z])(?=[A-Z])/g, ' ')
    .replace(/[^a-zA-Z\d]+/g, ' ')
    .toLowerCase()
    .trim();

export function roleOfName(name: string): Role | undefined {
  const words = spaced(name);
  if (/^(\w+ )?(build|compile|bundle|assemble|all)\b/.test(words) && !/test|lint|check/.test(words)) return 'build';
  return NAMES.find(([, pattern]) => pattern.test(words))?.[0];
}

export const isHousekeeping = (call: Call): boolean =>
  call.words.length === 0 ||
  (call.tasks.length === 0 && HOUSEKEEPING.test(lineOf(call))) ||
  (call.words.length <= 3 &&
    /^(--version|--help|-V)$|^(node|npm|yarn|pnpm|ruby|php) -v$/.test(
      call.words.at(-1) === '-v' ? call.words.join(' ') : (call.words.at(-1) ?? ''),
    ));

export const isFileWork = (call: Call): boolean => FILE_WORK.test(lineOf(call));

export const compares = (call: Call): boolean =>
  comparesFiles(call.words) || /\bgit (status|diff)\b.*--(porcelain|short|name-only)/.test(call.words.join(' '));

/** Why it must never run, if so. */
export function refusal(calls: Call[]): string | undefined {
  const all = everyCall(calls).filter(({ words }) => !words.includes('--dry-run'));
  const reason = NEVER.find(([, pattern]) => all.some((call) => pattern.test(lineOf(call))))?.[0];
  const named = all.some(({ tasks }) =>
    tasks.some((task) => PUBLISHING_TASK.test(task) && !/test|lint|check/.test(task)),
  );
  return reason ?? (named ? PUBLISHES : undefined);
}

export const needsNetwork = (calls: Call[]): boolean =>
  everyCall(calls).some(
    (call) => NEEDS_NETWORK.test(lineOf(call)) && (calls.includes(call) || !/^(curl|wget)/.test(lineOf(call))),
  );

function roleOfProgram(call: Call): Role | undefined {
  const [line, text] = [lineOf(call), call.words.join(' ')];
  if (/^mvnw? /.test(line)) {
    const tests =
      / (test|verify|package|install)( |$)/.test(line) && !/-D(skipTests|maven.test.skip)(?!=false)/.test(text);
    return tests ? 'test' : (roleOfName(line.match(/\S+:\S+/g)?.join(' ') ?? '') ?? 'build');
  }
  if (/ --no-run\b/.test(text)) return 'build';
  if (/^node .*--test\b|^cmake .*(--target|-t) (test|check)\b/.test(text)) return 'test';
  const known = PROGRAMS.find(([, pattern]) => pattern.test(line))?.[0];
  if (known) return known;
  const purpose = purposeOfProgram(call.words);
  if (purpose === 'build') return 'build';
  if (/ --check\b/.test(text)) return 'lint';
  const named = roleOfName(
    line
      .split(' ')
      .slice(0, 2)
      .filter((word, at) => at === 0 || /^[a-z:-]+$/.test(word))
      .join(' '),
  );
  // Only a known runner or a task of that name counts as the tests.
  return named && named !== 'test' && named !== 'build' ? named : purpose === 'check' ? (named ?? 'lint') : undefined;
}

export function findingsOf(calls: Call[]): Finding[] {
  return calls.flatMap((call): Finding[] => {
    if (isHousekeeping(call) || isFileWork(call) || /^(find|grep|sed|awk|git)$/.test(call.words[0] ?? '')) return [];
    if (call.tasks.length === 0 && call.inner.length === 0) {
      const role = roleOfProgram(call);
      const tool = /^(cargo|go|ruff|biome|mix|deno|dotnet) \S+|^\S+/.exec(lineOf(call))?.[0] ?? '';
      return role ? [{ role, tool }] : [];
    }
    const named = call.tasks.flatMap((tool) => {
      const role = roleOfName(tool);
      return role ? [{ role, tool }] : [];
    });
    const inner = findingsOf(call.inner);
    // In a script named `build`, `tsc` compiles, and a linter looks at what was built.
    if (named.length > 0 && named.every(({ role }) => role === 'build')) {
      return [...inner.filter(({ role }) => role === 'test'), ...named];
    }
    const isExplained =
      inner.some(({ role }) => role !== 'build') &&
      call.inner.every((each) => isHousekeeping(each) || isFileWork(each) || findingsOf([each]).length > 0);
    return [...inner, ...named.filter(({ role }) => !isExplained && !inner.some((found) => found.role === role))];
  });
}

export function needsBrowser(calls: Call[]): boolean {
  const runners = findingsOf(calls).filter(({ role }) => role === 'test');
  return runners.length > 0 && runners.every(({ tool }) => /^(playwright|cypress)$/.test(tool));
}

/** Of a command that does several things, the one that says most about a change. */
export const mainRole = (findings: Finding[]): Role | undefined =>
  (['test', 'lint', 'types', 'format', 'build'] as const).find((role) => findings.some((each) => each.role === role));

/** A formatter or fixer with nothing that fails on what it changes. */
export function onlyRewrites(calls: Call[]): boolean {
  const all = everyCall(calls);
  const passedOn = calls.some(({ words }) => words.some((word) => ONLY_REPORTS.test(word) && word.startsWith('--')));
  const tools = all.filter((call) => call.inner.length === 0 && findingsOf([call]).length > 0);
  const rewrites = (call: Call): boolean =>
    roleOfProgram(call) === 'format' && call.tasks.length === 0
      ? !call.words.some((word) => ONLY_REPORTS.test(word))
      : asksForUpdate(call.words) && roleOfProgram(call) !== 'test';
  return !passedOn && !all.some(compares) && tools.length > 0 && tools.every(rewrites);
}

export function toolchainOf(calls: Call[]): Toolchain | undefined {
  const programs = everyCall(calls).flatMap(({ written, words }) => [
    written.find((word) => !word.includes('=')),
    words[0],
  ]);
  return programs.flatMap((word) => TOOLCHAINS.find(([, pattern]) => pattern.test(programName(word)))?.[0] ?? [])[0];
}
