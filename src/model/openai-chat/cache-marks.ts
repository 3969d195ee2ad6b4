// Claude caches only what is marked, behind a router too. There the mark goes on a part of a message's content.
import type { ChatCompletionMessageParam } from 'openai/resources/chat/completions';
import type { CacheLifetime } from '../catalog.js';
import { cacheMark } from '../messages.js';
import type { Dialect } from '../openai-sdk/dialect.js';
import type { ModelRequest } from '../protocol.js';

/** The lifetime that this request's marks ask for, if it has any. */
export function markedLifetime({ profile, prompt }: ModelRequest, dialect: Dialect): CacheLifetime | undefined {
  return dialect.takesCacheMarks && /claude/i.test(profile.id) ? prompt.cache : undefined;
}

function marked(message: ChatCompletionMessageParam, lifetime: CacheLifetime): ChatCompletionMessageParam {
  const { content } = message;
  const parts = typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []);
  // Routers take the mark only on text, and Claude refuses it on empty text.
  const last = parts.findLastIndex((part) => 'text' in part && part.text !== '');
  if (last < 0) return message;
  const withMark = parts.map((part, index) => (index === last ? { ...part, ...cacheMark(lifetime) } : part));
  return { ...message, content: withMark } as ChatCompletionMessageParam;
}

/** Marks the system prompt, the end, and the previous request's end, since a mark looks back only 20 blocks. */
export function withCacheMarks(
  messages: ChatCompletionMessageParam[],
  lifetime: CacheLifetime | undefined,
): ChatCompletionMessageParam[] {
  if (!lifetime) return messages;
  const ends = [0, messages.findLastIndex(({ role }) => role === 'assistant') - 1, messages.length - 1];
  return messages.map((message, index) => (ends.includes(index) ? marked(message, lifetime) : message));
}
