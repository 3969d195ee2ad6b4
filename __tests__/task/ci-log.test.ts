import { describe, expect, test } from '@jest/globals';
import { extractFailures } from '../../src/task/ci-log.js';
import { cutOutput } from '../../src/text/cut-output.js';

const FAILED = '##[error]Process completed with exit code 1.';
const asIs = (text: string): string => text;
const step = (name: string, ...lines: string[]): string[] => [`##[group]Run ${name}`, '##[endgroup]', ...lines];
const noise = (length: number): string[] => Array.from({ length }, (_, n) => `case ${n} passed with 0 errors`);

describe('extractFailures', () => {
  test('keeps only the failing step, without timestamps, colours or what came after', async () => {
    const lines = [
      ...step('npm ci', 'added'),
      ...step('npm test', '\u001b[31mwrong\u001b[0m', FAILED),
      'Post job cleanup.',
    ];
    const stamped = lines.map((line, n) => `${n === 0 ? '\uFEFF' : ''}2026-01-02T03:04:05.1234567Z ${line}`);

    expect(await extractFailures(stamped, asIs)).toBe(`Run npm test\nwrong\n${FAILED}`);
  });

  test('finds a failure in the middle of a long step', async () => {
    const lines = step('npm test', ...noise(5000), 'TypeError: x is null', '  at pages.js:7', ...noise(5000), FAILED);

    const text = cutOutput(await extractFailures(lines, asIs), 2000);

    expect(text).toContain('\nTypeError: x is null\n  at pages.js:7');
    expect(text.split('\n').length).toBeLessThan(140);
  });

  test('keeps the first and the last of many failing steps', async () => {
    const text = await extractFailures(
      ['a', 'b', 'c'].flatMap((name) => step(name, FAILED)),
      asIs,
    );

    expect(text.match(/Run \w/g)).toEqual(['Run a', 'Run c']);
  });

  test('falls back on the last step when none reports an error', async () => {
    expect(await extractFailures([...step('a', 'done'), ...step('b', 'waiting')], asIs)).toBe('Run b\nwaiting');
  });

  test('redacts a long line', async () => {
    const line = `${'x'.repeat(795)}stand-in-secret${'y'.repeat(9000)}`;

    const text = await extractFailures([line], (whole) => whole.replaceAll('stand-in-secret', '***'));

    expect(text).not.toContain('stand');
  });
});
