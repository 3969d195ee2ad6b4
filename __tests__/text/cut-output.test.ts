import fs from 'node:fs';
import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { printsLog } from '../../src/tools/command-output.js';
import { cutOutput } from '../../src/text/cut-output.js';
import { kindOf } from '../../src/text/output-lines.js';

const lines = (length: number, line: (n: number) => string): string =>
  Array.from({ length }, (_, n) => line(n)).join('\n');
const sample = (name: string): string => fs.readFileSync(`__tests__/text/output-samples/${name}.txt`, 'utf8');
/** The samples keep one passing test of hundreds. This puts the others back. */
const withPasses = (text: string): string =>
  text.replace(/^.*(?:input[ _]|error_)[01](?!\d).*$/gm, (line) =>
    lines(400, (n) => line.replace(/(input[ _]|error_)[01]/, `$1${n}`)),
  );

describe('real output', () => {
  test.each([
    ['tap', 'total: 5', '# fail 1'],
    ['spec', 'total: 5', 'ℹ fail 1'],
    ['jest', '"total": 5', '1 failed, 399 passed'],
    ['vitest', 'total: 5', '1 failed | 399 passed'],
    ['mocha', 'total: 5', '1 failing'],
    ['pytest', '5 != 6', '1 failed, 399 passed'],
    ['unittest', '5 != 6', 'FAILED (failures=1)'],
    ['go', 'got 5, want 6', 'FAIL\tcart'],
    ['cargo', 'left: 5', '399 passed; 1 failed'],
    ['maven', 'expected:<6> but was:<5>', 'BUILD FAILURE'],
    ['ctest', 'got 5, want 6', '1 tests failed out of 201'],
  ])('of %s is folded to the failure, its message and the summary', (name, message, summary) => {
    const folded = cutOutput(withPasses(sample(name)), 100_000);

    expect(folded.length).toBeLessThan(2500);
    expect(folded).not.toMatch(/(input[ _]|error_)\d\d?(?!\d)|node:internal|org\.junit/);
    for (const part of ['heron', message, summary]) expect(cutOutput(folded, 800)).toContain(part);
    expect(cutOutput(folded, 100_000)).toBe(folded);
  });

  test.each([
    ['gcc', 'a.c:1:26'],
    ['tsc', 'a.ts(1,7)'],
    ['eslint', '/repo/a.js\n  1:1'],
  ])('of %s is found in a long log', (name, place) => {
    const log = lines(2000, (n) => `step ${n}`);
    expect(cutOutput(`${log}\n${sample(name)}${log}`, 600)).toContain(place);
  });
});

test.each([
  ['✓ reports FAILED as an Error: x', 'passes'],
  ['✕ prints ... ok', 'failure'],
  ['not ok 3 - later # TODO', 'passes'],
  ['web:test:   ✕ adds', 'failure'],
  ['[ERROR] shop.CartTest.adds -- Time elapsed: 0.01 s <<< FAILURE!', 'failure'],
  ['[ERROR]   CartTest.adds:12 expected: <6> but was: <5>', 'failure'],
  ['[ERROR] Tests run: 400, Failures: 1, Errors: 0, Skipped: 0', 'summary'],
  ['Downloaded from central: https://example.com/a.pom (2 kB at 9 kB/s)', 'progress'],
  ['\tat org.junit.Assert.fail(Assert.java:89)', 'library frames'],
  ['\tat shop.CartTest.adds(CartTest.java:12)', 'frame'],
  ['CartTest > adds() FAILED', 'failure'],
  ['CartTest > fails() PASSED', 'passes'],
  ['rspec ./spec/cart_spec.rb:4 # Cart adds', 'failure'],
  ['400 examples, 1 failure', 'summary'],
  ['1) CartTest::testAdds', 'failure'],
  ['Tests: 400, Assertions: 400, Failures: 1.', 'summary'],
  [' cart.js | 100 | 87.5 | 100 | 100 | 4', 'coverage'],
])('%s is: %s', (line, kind) => expect(kindOf(line)).toBe(kind));

test('leaves other output alone while it fits', () => {
  const text = lines(900, (n) => (n % 9 ? '}' : 'throw new Error: FAILED'));
  expect(cutOutput(text, 40_000)).toBe(text);
});

test('keeps the two ends when nothing failed', () => {
  expect(
    cutOutput(
      lines(5000, (n) => `line ${n}`),
      300,
    ),
  ).toMatch(/^line 0\n[^]*lines left out …\]\n[^]*line 4999$/);
});

test('keeps every name before any long message', () => {
  const text = lines(60, (n) => `✕ case ${n}.\n${lines(50, (k) => `  detail ${n} ${k}`)}`);
  expect(cutOutput(text, 1000).match(/✕/g)).toHaveLength(60);
  expect(cutOutput(text, 300)).toContain('more failures');
});

test('does not let what passing tests log bury a failure', () => {
  const text = lines(400, (n) =>
    n === 200 ? '✕ heron\n  Expected: 6' : `✓ case ${n}\nError: logged by ${n.toString(36)}`,
  );
  expect(cutOutput(text, 40_000)).toContain('✕ heron\n  Expected: 6');
  expect(cutOutput(text, 40_000).length).toBeLessThan(4000);
});

test('adds up the notes of an earlier cut', () => {
  const text = lines(5000, (n) => `line ${n}`);
  const twice = cutOutput(cutOutput(text, 2000), 200);
  const leftOut = Number(/([\d,]+) lines left out/.exec(twice)?.[1]?.replace(',', ''));
  expect(leftOut + twice.split('\n').length - 1).toBe(5000);
});

test.each([
  ['npm test', true],
  ['cd web && npm test 2>&1 | tail -n 500', true],
  ['cat test.log', false],
  ['cd web && tail -n 500 test.log', false],
  ['npm test | grep ✓', false],
  ['npm test; git diff', false],
])('%s prints a log: %s', (line, expected) => expect(printsLog(line)).toBe(expected));

describe('for any output', () => {
  const harmless = fc.oneof(
    fc.constantFrom('✓ an error', 'ok 1 - fails', '', 'Error: logged', '  at a (node:b:1:2)', '[… 9 lines left out …]'),
    fc.nat(3000).map((length) => '😀'.repeat(length)),
    fc.lorem(),
  );
  const some = (line: fc.Arbitrary<string>): fc.Arbitrary<string[]> => fc.array(line, { maxLength: 80, size: 'max' });

  test('the result is well-formed and within the limit', () => {
    const line = fc.oneof(harmless, fc.string({ unit: 'binary' }), fc.constantFrom('✕ a', '\uD83D', '1 failing'));
    fc.assert(
      fc.property(some(line), fc.oneof(fc.nat(100), fc.nat(5000)), (all, limit) => {
        const cut = cutOutput(all.join('\n'), limit);
        return cut.length <= limit && cut.isWellFormed();
      }),
      { seed: 1, numRuns: 200 },
    );
  });

  test('the name of a failure survives', () => {
    const failure = fc.constantFrom('✕ heron', 'not ok 7 - heron', '--- FAIL: heron (0s)', 'test heron ... FAILED');
    fc.assert(
      fc.property(some(harmless), failure, some(harmless), fc.integer({ min: 40, max: 5000 }), (a, name, b, limit) =>
        cutOutput(cutOutput([...a, name, ...b].join('\n'), limit * 2), limit).includes('heron'),
      ),
      { seed: 1, numRuns: 200 },
    );
  });

  // Quadratic work on a megabyte would not end within the test's time limit.
  test.each([' ', '.', '_', '1', 'a::', '> ', '| 1 ', 'at ', '\n', '✕ a\n', 'Error: 1\n', '--- FAIL: ', '[… '])(
    'a megabyte of %j is cut',
    (unit) =>
      expect(
        cutOutput(`${unit.repeat(2 ** 20 / unit.length / (unit.includes('\n') ? 10 : 1))}!`, 4000).length,
      ).toBeLessThanOrEqual(4000),
  );
});

test("bun's failing test outlasts its passing ones, whatever their names", () => {
  const passes = Array.from({ length: 400 }, (_, index) => `(pass) handles Error ${index} [0.10ms]`);
  const cut = cutOutput(passes.toSpliced(200, 0, '(fail) adds two numbers [1.20ms]').join('\n'), 1000);
  expect(cut).toContain('(fail) adds two numbers');
});
