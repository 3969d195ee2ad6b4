// A Messages API request, as far as the stand-in looks into it.
import { createHash } from 'node:crypto';
import * as z from 'zod';

const cacheControl = z.looseObject({ ttl: z.string().optional() }).nullish();
const asBlocks = (content: unknown): unknown =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : content;
const leaf = z.looseObject({ type: z.string(), text: z.string().optional(), cache_control: cacheControl });
const block = leaf.extend({
  id: z.string().optional(),
  signature: z.string().optional(),
  tool_use_id: z.string().optional(),
  is_error: z.boolean().optional(),
  content: z.preprocess(asBlocks, z.array(leaf)).optional(),
});
const blocks = z.preprocess(asBlocks, z.array(block));
const tool = z.looseObject({
  name: z.string().regex(/^[a-zA-Z0-9_-]{1,128}$/),
  input_schema: z.looseObject({ type: z.literal('object') }),
  cache_control: cacheControl,
});

export const promptSchema = z.looseObject({
  model: z.string(),
  system: blocks.default([]),
  tools: z.array(tool).default([]),
  messages: z.array(z.object({ role: z.enum(['user', 'assistant']), content: blocks })).min(1),
  cache_control: cacheControl,
});

export const requestSchema = promptSchema.extend({
  max_tokens: z.int().positive(),
  stream: z.boolean().optional(),
  tool_choice: z.looseObject({ type: z.string() }).optional(),
  output_config: z.looseObject({ effort: z.enum(['low', 'medium', 'high', 'xhigh', 'max']).nullish() }).optional(),
  thinking: z
    .looseObject({
      type: z.string(),
      budget_tokens: z.number().optional(),
      block_binding: z.looseObject({ prefix_mismatch_behavior: z.string().optional() }).optional(),
    })
    .optional(),
});

export type Block = z.infer<typeof block>;
export type Prompt = z.infer<typeof promptSchema>;
export type MessagesRequest = z.infer<typeof requestSchema>;

/** The start of a prompt, up to and including one tool or block. Caching and thinking signatures both rest on these. */
export interface Prefix {
  digest: string;
  tokens: number;
  /** The lifetime that it asks to be cached for, if it does. */
  ttl?: string;
  /** If it ends in a thinking block. */
  signature?: string;
}

/** The rule of thumb of four bytes to a token. */
export function countTokens(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / 4);
}

export function prefixesOf(prompt: Prompt): Prefix[] {
  const items: [string, Pick<Block, 'cache_control' | 'signature'>][] = [];
  for (const item of prompt.tools) items.push(['tool', item]);
  for (const item of prompt.system) items.push(['system', item]);
  for (const { role, content } of prompt.messages) for (const item of content) items.push([role, item]);

  const hash = createHash('sha256').update(prompt.model);
  let tokens = 0;
  return items.map(([place, { cache_control, ...item }], index) => {
    const text = JSON.stringify(item);
    const marker = cache_control ?? (index === items.length - 1 ? prompt.cache_control : undefined);
    tokens += countTokens(text);
    return {
      digest: hash.update(place).update(text).copy().digest('base64url'),
      tokens,
      ttl: marker ? (marker.ttl ?? '5m') : undefined,
      signature: item.signature,
    };
  });
}

/** All that can be read in some blocks, tool results included. */
export function textOf(content: Block[] = []): string {
  return content.flatMap((item) => item.text ?? item.content?.flatMap((part) => part.text ?? []) ?? []).join('\n');
}
