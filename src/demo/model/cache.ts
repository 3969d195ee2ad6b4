import type { Prefix } from './request.js';

const MINIMUM_TOKENS = 512;
const LOOK_BACK_BLOCKS = 20;

export interface InputUsage {
  input_tokens: number;
  cache_read_input_tokens: number;
  cache_creation_input_tokens: number;
  cache_creation: { ephemeral_5m_input_tokens: number; ephemeral_1h_input_tokens: number };
}

/** The prompt cache's accounting. An entry's lifetime starts again whenever it is read. */
export class PromptCache {
  readonly #stored = new Map<string, { usedAt: number; lifetimeMs: number }>();

  /** Splits a prompt into tokens read, written and paid in full, and stores its breakpoints. */
  use(prefixes: Prefix[]): InputUsage {
    const now = Date.now();
    for (const [digest, { usedAt, lifetimeMs }] of this.#stored)
      if (now - usedAt > lifetimeMs) this.#stored.delete(digest);
    const read =
      prefixes.findLast(
        ({ digest }, index) =>
          this.#stored.has(digest) && prefixes.slice(index, index + LOOK_BACK_BLOCKS + 1).some(({ ttl }) => ttl),
      )?.tokens ?? 0;
    for (const { digest, tokens } of prefixes) {
      const entry = this.#stored.get(digest);
      if (entry && tokens <= read) entry.usedAt = now;
    }

    const written = { ephemeral_5m_input_tokens: 0, ephemeral_1h_input_tokens: 0 };
    let covered = read;
    for (const { digest, tokens, ttl } of prefixes) {
      if (!ttl || tokens < MINIMUM_TOKENS || tokens <= covered) continue;
      written[ttl === '1h' ? 'ephemeral_1h_input_tokens' : 'ephemeral_5m_input_tokens'] += tokens - covered;
      covered = tokens;
      this.#stored.set(digest, { usedAt: now, lifetimeMs: (ttl === '1h' ? 60 : 5) * 60_000 });
    }
    return {
      input_tokens: (prefixes.at(-1)?.tokens ?? 0) - covered,
      cache_read_input_tokens: read,
      cache_creation_input_tokens: covered - read,
      cache_creation: written,
    };
  }
}
