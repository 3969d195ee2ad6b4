// Whether what a runner reported is a test that the source declares, or a failure that was seen before.
import type { TestResult } from '../test-results.js';

const PLACEHOLDER = /%[a-z#]|[$#]\{.*?\}|\$[\w.]+/;
/** More of a longer title, or of a file's name. Numbers and brackets are what runners add to a test's cases. */
const GOES_ON = /^[_. ]?[A-Za-z]/;
const ERROR_LINE = /(Error|Exception)\b.*: |\berror\b.*: |\.go:\d/;

/** The runner shows it as it is written. A title that is an expression has no spaces, or has signs in it. */
export const isFixedTitle = (title: string): boolean =>
  !PLACEHOLDER.test(title) && (/^(test|Test)/.test(title) || /^[^+(]* [^+(]*$/.test(title));

/** A runner puts suites before a title and cases after it, and fills in its placeholders. */
export function hasTitle(name: string, title: string): boolean {
  const parts = title.split(PLACEHOLDER);
  const literal = parts.toSorted((a, b) => b.length - a.length)[0]?.trim();
  if (!literal) return false;
  if (parts.length > 1 || !/\w$/.test(title)) return name.includes(literal);
  const pieces = name.split(literal);
  return pieces.slice(1).some((rest, index) => !GOES_ON.test(rest) && !/[A-Za-z]$/.test(pieces[index] ?? ''));
}

/** Without numbers, since lines move. */
const errorsIn = (message: string): string[] =>
  message
    .split('\n')
    .flatMap((line) => (ERROR_LINE.test(line.slice(0, 300)) ? line.slice(0, 300).replace(/\d/g, '').trim() : []));

/** Where a result stands for a whole file or package, only its message tells a new fault from the old one. */
export function failsAlike(before: TestResult, after: TestResult): boolean {
  if (before.status !== after.status) return false;
  if (after.isWholeFile) return before.message === after.message;
  if (after.status !== 'not_loaded' || !before.message || !after.message) return true;
  const known = new Set(errorsIn(before.message));
  return errorsIn(after.message).every((error) => known.has(error));
}
