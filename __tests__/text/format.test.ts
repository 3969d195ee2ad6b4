import { expect, test } from '@jest/globals';
import { canonicalJson } from '../../src/text/digest.js';
import { count, dollars, duration, listedLines } from '../../src/text/format.js';

test.each([
  ['1 turn', count(1, 'turn')],
  ['1,200 turns', count(1200, 'turn')],
  ['$0.00', dollars(0)],
  ['$0.004', dollars(0.004)],
  ['$1.50', dollars(1.5)],
  ['0.3 s', duration(300)],
  ['2 min 0 s', duration(119_700)],
  ['{"a":[2,1],"b":{"c":null,"d":1}}', canonicalJson({ b: { d: 1, c: null }, a: [2, 1] })],
])('writes %s', (expected, written) => {
  expect(written).toBe(expected);
});

test('a typed list loses blanks, padding and carriage returns', () => {
  expect(listedLines(' a \r\n\r\nb c\n')).toEqual(['a', 'b c']);
});
