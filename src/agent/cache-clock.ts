import type { CacheLifetime } from '../model/catalog.js';

const SHORT_LIFETIME_MS = 5 * 60_000;

/**
 * Chooses how long one conversation's prompt is cached. The hour costs more to write, so it is used only once something,
 * such as a slow check, has outlasted the five minutes: it is likely to again, and each time the whole prompt is paid anew.
 */
export class CacheClock {
  /** By the wall clock, since the cache also expires while a laptop sleeps. */
  #usedAt = Infinity;
  #usesHour = false;
  #allowsHour = true;

  get lifetime(): CacheLifetime {
    const needsHour = this.#usesHour || Date.now() - this.#usedAt >= SHORT_LIFETIME_MS;
    return needsHour && this.#allowsHour ? '1h' : '5m';
  }

  used(sentAt: number, lifetime: CacheLifetime): void {
    this.#usedAt = sentAt;
    this.#usesHour = lifetime === '1h';
  }

  /** For a provider that has only the short lifetime. */
  forbidHour(): void {
    this.#allowsHour = false;
  }
}
