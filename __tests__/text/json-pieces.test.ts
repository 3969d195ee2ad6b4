import { expect, test } from '@jest/globals';
import { canonicalJson, checksumOf, sha256 } from '../../src/text/digest.js';
import { jsonPieces } from '../../src/text/json-pieces.js';

test.each(['', 'a', 'ab'])('long strings give the same JSON and checksum in pieces, after %j', (start) => {
  const data = { z: start + '😀'.repeat(40_000), a: [{ y: '"\\\n\ud800'.repeat(20_000), b: undefined }, 'short', 1] };
  expect([...jsonPieces(data, undefined, 1)].join('')).toBe(JSON.stringify(data, null, 1));
  expect(checksumOf(data)).toBe(sha256(canonicalJson(data)));
});
