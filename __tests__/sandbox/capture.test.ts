import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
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

describe('in the middle of a flood', () => {
  const flood = (line: string): string => line.repeat(1_500_000 / line.length);

  test.each(['building part\n', '✓ returns an error\n', 'ERROR could not connect\n'])(
    'of %j, a failure survives',
    (line) => {
      const text = captured(`${flood(line)}\x1B[31m✕\x1B[0m heron\n  Expected: 6\n${flood(line)}`, 65_536);
      expect(text).toContain('✕ heron\n  Expected: 6');
      expect(text.length).toBeLessThan(500_000);
    },
  );

  test('no cut leaves a part of a private key or of wrapped Base64', () => {
    const body = `${'Qk9EWQ'.repeat(10)}\n`.repeat(25);
    const [begin, end] = ['BEGIN', 'END'].map((edge) => `-----${edge} PRIVATE KEY-----`);
    const secrets = [`${begin}\n${body.replaceAll('\n', ' |\n')}${end}\n`, `encoded:\n${body}Qk9E\n`];
    fc.assert(
      fc.property(fc.constantFrom(...secrets), fc.nat(1600), fc.nat(1600), (secret, shift, gap) => {
        const many = `${'. '.repeat(shift)}\n${secret.repeat(150)}`;
        const text = captured(`${many}${'. '.repeat(gap)}\n✕ heron\n${many}`, 65_536);
        expect(text).toContain('heron');
        expect(text.replaceAll(secret.trimEnd(), '')).not.toContain('Qk9E');
      }),
      { seed: 1, numRuns: 40 },
    );
  });
});
