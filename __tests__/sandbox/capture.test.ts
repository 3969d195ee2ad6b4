import { expect, test } from '@jest/globals';
import { Capture, plainText } from '../../src/sandbox/capture.js';

function captured(text: string, chunkBytes: number): string {
  const [capture, bytes] = [new Capture(), Buffer.from(text)];
  for (let at = 0; at < bytes.length; at += chunkBytes) capture.add(bytes.subarray(at, at + chunkBytes));
  return capture.text();
}

test.each([7, 4096, 1e6])('keeps modest output whole, in chunks of %i bytes', (size) => {
  const text = 'é😀\n'.repeat(10_000);
  expect(captured(text, size)).toBe(text);
});

test.each([1000, 4099, 65_536])('keeps both ends of a flood and no half word, in chunks of %i bytes', (size) => {
  const text = captured(`first ${'a-whole-sécret '.repeat(100_000)}last`, size);
  const words = text.replace(/\[… about \d+ bytes left out …\]/, 'gap').split(/\s+/);
  expect([...new Set(words)]).toEqual(['first', 'a-whole-sécret', 'gap', 'last']);
  expect(text.length).toBeLessThan(240_000);
});

test('drops colours and control characters', () => {
  expect(plainText('\x1B[31mse\x1B[0mc\0ret\r\n\t50%\r100%')).toBe('secret\n\t50%\n100%');
});
