import { setTimeout as sleep } from 'node:timers/promises';
import type { Journal } from '../journal/journal.js';
import { EMPTY_SUMMARY } from '../journal/summary.js';
import { duration } from '../text/format.js';
import { Stopped, worstPromptCost, type Budget } from './budget.js';
import { costOf, ratesFor, type BilledTokens, type CacheLifetime, type Effort, type ModelProfile } from './catalog.js';
import { RequestFailed } from './failures.js';
import type { Prompt, Reply } from './messages.js';
import type { ModelRequest, Protocol } from './protocol.js';
import { pauseBeforeRetry } from './retries.js';

export interface Question {
  prompt: Prompt;
  /** The prompt is certainly no longer than this many tokens. */
  promptBound: number;
  wantedTokens: number;
}

export interface MeteredReply extends Reply {
  /** Whether the output limit had to be lowered to fit the cap. */
  wasShrunk: boolean;
  /** When the request left, by `Date.now()`. The cache's lifetime counts from then. */
  sentAt: number;
}

/** How long a stream may be silent before it is asked for again. Near the deadline that is sooner. */
const MAX_SILENCE_MS = 180_000;
/** Node's fetch waits no longer than this. */
const MAX_SILENCE_WITHOUT_PINGS_MS = 300_000;
const MIN_SILENCE_MS = 10_000;

/** The one way to a model. Every attempt, a retry too, reserves its worst case first. */
export class ModelClient {
  constructor(
    private readonly protocol: Protocol,
    readonly profile: ModelProfile,
    private readonly effort: Effort,
    readonly budget: Budget,
    private readonly journal: Journal,
    private readonly hasFallback = false,
  ) {}

  nearLimit(promptTokens: number, cacheLifetime: CacheLifetime): string | undefined {
    return this.budget.nearLimit(worstPromptCost(ratesFor(this.profile, promptTokens, cacheLifetime), promptTokens));
  }

  /** Throws `Stopped`, or `PromptRejected` if another prompt might do. */
  async send(question: Question): Promise<MeteredReply> {
    const { hasFallback } = this;
    for (let failed = 1, pausedMs = 0; ; failed++) {
      try {
        return await this.#attempt(question);
      } catch (error) {
        this.budget.signal.throwIfAborted();
        if (!(error instanceof RequestFailed)) throw error;
        const pauseMs = pauseBeforeRetry(error, { failed, pausedMs, hasFallback });
        if (pauseMs === undefined) throw error.rejection ?? new Stopped('error', error.message, error.modelFault);
        await this.#pause(pauseMs, error);
        pausedMs += pauseMs;
      }
    }
  }

  /** A pause that would pass the deadline ends the run now, while its cause can still be named. */
  async #pause(pauseMs: number, { message, waitMs, modelFault }: RequestFailed): Promise<void> {
    const { budget } = this;
    if (pauseMs >= budget.remainingMs) {
      const asked = waitMs ? ` It asked for a wait of ${duration(waitMs)}.` : '';
      throw new Stopped('timeout', `${message}${asked} ${budget.outOfTime().message}`, modelFault);
    }
    this.journal.emit({ type: 'detail', text: `${message} Trying again.` });
    await sleep(pauseMs, undefined, { signal: budget.signal }).catch(() => budget.signal.throwIfAborted());
  }

  /** The upper bound counts a token for every new byte. Where that would shorten the reply, the free exact count is used. */
  async #promptTokens(request: ModelRequest, bound: number, wantedTokens: number): Promise<number> {
    const rates = ratesFor(this.profile, bound, request.prompt.cache);
    if (this.budget.affordable(rates, bound) >= wantedTokens) return bound;
    const counted = await this.protocol.countTokens?.(request);
    return counted ? Math.min(bound, Math.ceil(counted * 1.02) + 50) : bound;
  }

  get #allowedSilenceMs(): number {
    const longest = this.protocol.lacksPings ? MAX_SILENCE_WITHOUT_PINGS_MS : MAX_SILENCE_MS;
    return Math.round(Math.min(longest, Math.max(MIN_SILENCE_MS, this.budget.remainingMs / 3)));
  }

  async #attempt({ prompt, promptBound, wantedTokens: asked }: Question): Promise<MeteredReply> {
    const { profile, effort, budget } = this;
    const request = { profile, effort, prompt, signal: budget.signal };
    const wantedTokens = Math.min(asked, profile.outputTokens);
    const promptTokens = await this.#promptTokens(request, promptBound, wantedTokens);
    const reservation = await budget.reserve(ratesFor(profile, promptTokens, prompt.cache), promptTokens, wantedTokens);
    const { maxTokens } = reservation;
    const settle = (billed: BilledTokens, outcome: Parameters<typeof reservation.settle>[1], statedUsd = 0): void => {
      reservation.settle(Math.max(costOf(profile, billed), statedUsd), outcome);
      const { spentUsd: totalUsd, heldUsd, turns } = budget;
      const { hourLongWrites: _, ...tokens } = billed;
      if (outcome !== 'unbilled') this.journal.emit({ type: 'spent', tokens, totalUsd, heldUsd, turns });
    };

    const sentAt = Date.now();
    try {
      const reply = await this.protocol.send(request, { maxTokens, silenceMs: this.#allowedSilenceMs });
      // A gateway that reports no usage must not make the run look free.
      settle(reply.tokens, reply.isMetered ? 'answered' : 'unreported', reply.statedUsd);
      return { ...reply, wasShrunk: maxTokens < wantedTokens, sentAt };
    } catch (error) {
      const { received, wasUnbilled } = error instanceof RequestFailed ? error : ({} as Partial<RequestFailed>);
      settle(received ?? EMPTY_SUMMARY.tokens, wasUnbilled && !received ? 'unbilled' : 'broken');
      throw error;
    }
  }
}
