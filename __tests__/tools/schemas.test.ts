import { describe, expect, test } from '@jest/globals';
import { boundedFetch } from '../../src/tools/sources/mcp-transport.js';
import { conformingTo, forTheModel } from '../../src/tools/sources/json-schema.js';

describe("a foreign tool's schema", () => {
  test('reaches the model without what the API refuses', () => {
    const properties = {
      old: { type: 'any', required: true, exclusiveMinimum: true, minimum: 0, anyOf: [] },
      half: { description: 'a\ud83d \\ud83d 😀', 'x-vendor': 1 },
      'filter[name]': { type: 'string' },
    };
    expect(forTheModel({ properties, oneOf: [{ properties: { more: { type: 'null' } } }] })).toEqual({
      type: 'object',
      properties: { more: { type: 'null' }, old: { minimum: 0 }, half: { description: 'a\uFFFD \\ud83d 😀' } },
      description: expect.stringContaining('filter[name]'),
      additionalProperties: true,
    });
  });

  test('is left out if it is huge', () => {
    expect(forTheModel({ description: 'x'.repeat(30_000) })).toEqual({ type: 'object' });
  });

  test('is applied by its own draft', () => {
    const positive = conformingTo({
      $schema: 'http://json-schema.org/draft-04/schema#',
      minimum: 0,
      exclusiveMinimum: true,
    });
    expect([0, 0.5].map((value) => positive.safeParse(value).success)).toEqual([false, true]);
  });

  test('fails every value if it cannot be applied', () => {
    expect(conformingTo({ $ref: '#/missing' }).safeParse({}).error?.message).toContain('cannot be applied');
  });
});

test("a remote server's endless response is cut off", async () => {
  const endless = new ReadableStream({ pull: (controller) => controller.enqueue(new Uint8Array(2 ** 20)) });
  const response = await boundedFetch(() => Promise.resolve(new Response(endless)))('http://127.0.0.1');
  await expect(response.text()).rejects.toThrow('more than 10 MB');
});
