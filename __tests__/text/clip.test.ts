import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { clipLines, keepEnds, keepStart, oneLine, takeWithin } from '../../src/text/clip.js';

const text = fc.string({ unit: fc.constantFrom('😀', '𝒳', 'a', '\n'), maxLength: 300, size: 'max' });

test.each([keepStart, keepEnds, clipLines, oneLine])('%p never leaves half a surrogate pair', (clip) => {
  const property = fc.property(text, fc.integer({ min: 2, max: 200 }), (value, limit) => {
    expect(clip(value, limit)).not.toMatch(/[\p{Surrogate}\uFFFD]/u);
  });
  fc.assert(property, { seed: 1 });
});

test.each([keepStart, keepEnds, oneLine])('%p stays within its limit', (clip) => {
  const property = fc.property(text, fc.integer({ min: 80, max: 200 }), (value, limit) => {
    expect(clip(value, limit).length).toBeLessThanOrEqual(limit);
  });
  fc.assert(property, { seed: 1 });
});

test('keepEnds keeps the verdict and counts what it leaves out', () => {
  expect(keepEnds(`start${'.'.repeat(990)}FAIL!`, 100)).toMatch(
    /^start\.{15}\n\[… 960 characters left out …\]\n\.{15}FAIL!$/,
  );
});

test('clipLines shortens only the long lines', () => {
  expect(clipLines('ok\n0123456789\nok', 4)).toBe('ok\n01 [… 6 characters left out …] 89\nok');
});

test('oneLine folds line breaks and control characters', () => {
  expect(oneLine(' a\r\n\tb\0c ', 10)).toBe('a b c');
});

test('takeWithin stops at the first item that does not fit', () => {
  expect(takeWithin([2, 3, 9, 0], 5, (size) => size)).toEqual([2, 3]);
});
