/** What is folded, in the words of the note that stands in for it. */
export const NOISE = ['passes', 'progress', 'coverage', 'library frames', 'repeats'] as const;
type Noise = (typeof NOISE)[number];

/** A `failure` names a failing test or a place that does not compile. An `error` may be only something that was logged. */
export type LineKind = Noise | 'failure' | 'error' | 'summary' | 'frame' | 'filler' | 'other';

/** The first match decides. A mark at the start of a line comes first, since a test's name can hold anything. */
const KINDS: [LineKind, RegExp][] = [
  ['passes', /^not ok\b.* # (?:TODO|SKIP)\b/i],
  ['other', /^(?:● Console$|✖ failing tests:$)/],
  ['filler', /^\[… .* left out.* …\]$|^[-=]{10,}$/],
  ['summary', /^(?:✖ \d+ problems?|FAILED \(\w+=|FAIL$|FAILURES!|OK(?:$| \()|PASS$)/],
  // TAP, node:test, jest, vitest, Go, pytest, unittest
  ['failure', /^(?:not ok\b|[✕✗✖✘×●] |--- FAIL: |FAIL(?:ED)?[:\s]|ERROR(?:: \w+ \(| \S+\.py\b)|panic: )/],
  ['passes', /^(?:ok \d+\b|ok\s+\S+\s+(?:[\d.]+s|\(cached\))|[✓✔√○↓﹣] |--- (?:PASS|SKIP): |(?:PASS(?:ED)?|SKIPPED) )/],
  // bun
  ['failure', /^\(fail\) /],
  ['passes', /^\((?:pass|skip|todo)\) /],
  // mocha, RSpec and PHPUnit; the headings of pytest and Cargo; the closing lists of RSpec and CTest
  ['failure', /^(?:\d+\) \S|_{3,} .+ _{3,}$|_ \S*\w\S* _$|---- .+ ----$|rspec \.?\/|\d+ - \S+ \([A-Z][\w ]+\)$)/],
  // Cargo, unittest, CTest, pytest, Gradle, Surefire
  ['passes', / \.\.\. (?:ok$|ignored\b|skipped\b|expected failure$)|^\d+\/\d+ Test .* Passed +[\d.]+ sec$/],
  ['passes', /^\S+::.* (?:PASSED|SKIPPED|XFAIL)\b|^\[gw\d+\] \[[ \d]+%\] PASSED | > .* (?:PASSED|SKIPPED)$|:PASS$/],
  ['passes', /^\? .*\[no test files\]$|^(?:\[INFO\] )?Tests run: \d+, Failures: 0, Errors: 0, .* in \S+$/],
  ['failure', / \.\.\. (?:FAIL|FAILED|ERROR)$|^\d+\/\d+ Test .*\*\*\*|^\S+::.* (?:FAILED|ERROR)\b|\] FAILED \S+::/],
  ['failure', /(?:^| )> .* FAILED$|<<< (?:FAILURE|ERROR)!|\(FAILED - \d+\)$|^\[ {2}FAILED {2}\] /],
  // gcc, clang, javac, mypy; tsc; rustc; Go; eslint; Maven
  ['failure', /:\d+: (?:fatal )?error\b|\berror (?:TS|CS)\d+:|^error\[E\d+\]|^\S+\.go:\d+:\d+: |^\d+:\d+ +error /],
  ['failure', /^\[ERROR\] +(?:\S+:\[\d+,\d+\]|[\w.$>]+:\d+\b)|: undefined reference to /],
  [
    'summary',
    /^[#ℹ] (?:tests|pass|fail) \d+$|^(?:Test Suites:|Tests:|Test Files|Tests) +\d|^test result: |^Ran \d+ tests? in /,
  ],
  ['summary', /^(?:=+ )?\d+ (?:pass(?:ed|ing)|fail(?:ed|ing)|errors?|examples?|tests completed)\b|^\d+% tests passed/],
  ['summary', /^(?:\[\w+\] )?(?:Tests run: \d|BUILD (?:FAIL|SUCCESS))|^Found \d+ errors?\b/],
  ['filler', /^(?:---$|\.\.\.$|duration_ms: |type: '(?:test|suite)'$|1\.\.\d+$|\[(?:INFO|ERROR)\][ -]*$)/],
  ['progress', /^(?:# Subtest: |▶ |=== (?:RUN|PAUSE|CONT|NAME) |Start +\d+: |\[INFO\] (?:Running|---) |> Task :)/],
  [
    'progress',
    /^(?:\S+ )?[.sxFE]+ +(?:\[[ \d]+%\]|\d+ \/ \d+ \([ \d]+%\))$|^[.sxFE*]{20,}$|^\[[ \d]+%\] |^\[\d+\/\d+\] /,
  ],
  [
    'progress',
    /^(?:\[INFO\] |go: )?(?:[Dd]ownload(?:ing|ed)|Compiling|Collecting|Fetching|Unpacking|Using cached|Progress)\b/,
  ],
  ['progress', /^(?:Requirement already satisfied|npm (?:warn deprecated|http) |Get:\d+ )|\d ?[kMG]i?B\/s\b/],
  ['coverage', /^[^|]+(?:\| +[\d.]+ +){2}\||^\S+(?: +\d+){2,4} +\d+%/],
  [
    'library frames',
    /^(?:at|❯|File|from|#\d*) .*(?:node_modules|\bnode:|(?:site|dist)-packages|\/lib\/python\d|\/gems\/|\/vendor\/)/,
  ],
  ['library frames', /^(?:\S+ \(|async \S+ \()?node:\S+:\d+\)?$|^at (?:new )?\S+ \(<anonymous>\)$|^at \/rustc\//],
  [
    'library frames',
    /^at (?:app\/\/)?(?:javax?|jdk|sun|org\.(?:junit|apache\.maven|gradle|opentest4j))\.|^\d+: +<?(?:core|std|__rustc)::/,
  ],
  ['frame', /^(?:at|❯|-->|#) .*:\d+|^File ".*", line \d+|^\S+ \(\S+:\d+:\d+\)$/],
  ['error', /^(?:##\[error\]|E {3}|Traceback |npm (?:ERR!|error) |make\S*: \*\*\*)|\b(?:error|fatal)(?:\[\w+\])?:/i],
  [
    'error',
    /\b(?:ERROR|FATAL|FAIL(?:ED|URE)?)\b|(?:Error|Exception)(?::|$| \[| in thread)| panicked at |Segmentation fault/,
  ],
];

/** What Docker, Turborepo, pnpm and GitHub's problem matchers put before a program's lines. */
const PREFIX = /^(?:#\d+ \d+\.\d+ |[\w@/.-]+[: ](?:test|build|lint): |##\[error\](?!Process))/;

/** Only the ends of a long line are read, so that no pattern can be slow. */
export function kindOf(line: string): LineKind {
  const trimmed = line.trim();
  const ends = trimmed.length > 300 ? trimmed.slice(0, 220) + trimmed.slice(-80) : trimmed;
  const text = ends.replace(PREFIX, '').trimStart();
  return KINDS.find(([, pattern]) => pattern.test(text))?.[0] ?? (line.startsWith('##[error]') ? 'error' : 'other');
}

export const isNoise = (kind: LineKind): kind is Noise => (NOISE as readonly string[]).includes(kind);
