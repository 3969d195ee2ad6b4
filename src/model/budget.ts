import type { StopReason } from '../journal/events.js';
import { count, dollars } from '../text/format.js';
import type { Price } from './catalog.js';

/** A reason to stop that lies with one model, so that another might go on. */
export type ModelFault = 'refused' | 'overloaded';

/** The run cannot go on. Whatever catches this keeps the work done so far. */
export class Stopped extends Error {
  constructor(
    readonly reason: Exclude<StopReason, 'finished'>,
    detail: string,
    readonly modelFault?: ModelFault,
  ) {
    super(detail);
  }
}

export interface RunLimits {
  max_turns: number;
  max_cost_usd: number;
  timeout_minutes: number;
  dailyLeftUsd?: number;
}

export interface Reservation {
  maxTokens: number;
  /** If the reply broke off or reported no usage, what is reserved beyond `knownUsd` stays set aside. */
  settle(knownUsd: number, outcome: 'answered' | 'unreported' | 'broken' | 'unbilled'): void;
}

/** A reply shorter than this cannot hold a thought and an edit, so it is not worth paying for the prompt. */
const MIN_REPLY = 1024;

/** The turns, dollars and time of one run, shared by every request in it. */
export class Budget {
  turns = 0;
  spentUsd = 0;
  /** Set aside for replies of unknown cost. */
  heldUsd = 0;
  /** Aborts with a `Stopped` at the deadline or on cancellation. */
  readonly signal: AbortSignal;
  readonly #inFlight = new Map<Promise<void>, number>();
  readonly #deadline = new AbortController();
  #timer: NodeJS.Timeout | undefined;
  #leftMs: number;
  #since: number | undefined;
  /** Checks that only read may run together. */
  #pauses = 0;

  constructor(
    private readonly limits: RunLimits,
    cancelled: AbortSignal,
  ) {
    this.#leftMs = limits.timeout_minutes * 60_000;
    this.signal = AbortSignal.any([cancelled, this.#deadline.signal]);
  }

  get #capUsd(): number {
    return Math.min(this.limits.max_cost_usd, this.limits.dailyLeftUsd ?? Infinity);
  }

  get remainingMs(): number {
    return this.#leftMs - (this.#since === undefined ? 0 : performance.now() - this.#since);
  }

  /** The clock runs only inside this, so setup and checks do not count. */
  async timed<Result>(work: () => Promise<Result>): Promise<Result> {
    this.#startClock();
    try {
      return await work();
    } finally {
      this.#stopClock();
    }
  }

  /** Stops the clock within `timed`, for a check that the model runs. */
  async untimed<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.#since === undefined && this.#pauses === 0) return work();
    this.#pauses++;
    this.#stopClock();
    try {
      return await work();
    } finally {
      if (--this.#pauses === 0) this.#startClock();
    }
  }

  #startClock(): void {
    this.#since = performance.now();
    this.#timer = setTimeout(() => this.#deadline.abort(this.outOfTime()), Math.max(0, this.#leftMs));
  }

  #stopClock(): void {
    clearTimeout(this.#timer);
    this.#leftMs = this.remainingMs;
    this.#since = undefined;
  }

  outOfTime(): Stopped {
    const limit = count(this.limits.timeout_minutes, 'minute');
    return new Stopped('timeout', `It reached the time limit of ${limit} (timeout_minutes).`);
  }

  /** The longest reply that is certain to fit, if the whole prompt missed the cache. */
  affordable(rates: Price, promptTokens: number): number {
    const reserved = [...this.#inFlight.values()].reduce((sum, usd) => sum + usd, 0);
    const free = this.#capUsd - this.spentUsd - this.heldUsd - reserved;
    const left = free - worstPromptCost(rates, promptTokens);
    return left < 0 ? 0 : rates.output > 0 ? Math.floor(left / rates.output) : Infinity;
  }

  /** Sets a request's worst case aside before it is sent. */
  async reserve(rates: Price, promptTokens: number, wantedTokens: number): Promise<Reservation> {
    const wouldNotFit = (): boolean =>
      this.affordable(rates, promptTokens) < wantedTokens || this.turns + this.#inFlight.size >= this.limits.max_turns;
    // Requests under way usually give most of their reservation back.
    while (this.#inFlight.size > 0 && wouldNotFit()) await Promise.race(this.#inFlight.keys());
    this.signal.throwIfAborted();
    if (this.turns >= this.limits.max_turns) {
      throw new Stopped('max_turns', `It reached the limit of ${count(this.limits.max_turns, 'turn')} (max_turns).`);
    }
    const maxTokens = Math.min(wantedTokens, this.affordable(rates, promptTokens));
    if (maxTokens < Math.min(wantedTokens, MIN_REPLY)) throw this.outOfMoney();

    const worstUsd = worstPromptCost(rates, promptTokens) + maxTokens * rates.output;
    let release = (): void => undefined;
    const settled = new Promise<void>((resolve) => (release = resolve));
    this.#inFlight.set(settled, worstUsd);
    return {
      maxTokens,
      settle: (knownUsd, outcome) => {
        this.spentUsd += knownUsd;
        if (outcome === 'answered' || outcome === 'unreported') this.turns++;
        if (outcome === 'broken' || outcome === 'unreported') this.heldUsd += Math.max(0, worstUsd - knownUsd);
        this.#inFlight.delete(settled);
        release();
      },
    };
  }

  outOfMoney(): Stopped {
    const cap =
      this.#capUsd < this.limits.max_cost_usd
        ? `the ${dollars(this.#capUsd)} that was left of today's cap (max_daily_cost_usd)`
        : `the cap of ${dollars(this.#capUsd)} (max_cost_usd)`;
    const held = this.heldUsd >= 0.01 ? `, with ${dollars(this.heldUsd)} held for replies of unknown cost` : '';
    return new Stopped('max_cost', `Another request could have passed ${cap}${held}.`);
  }

  /** Which limit is close, given what the next prompt could cost. */
  nearLimit(nextPromptUsd: number): string | undefined {
    const { max_turns, timeout_minutes } = this.limits;
    const turnsLeft = max_turns - this.turns;
    if (turnsLeft <= Math.max(2, max_turns / 20)) return `only ${count(turnsLeft, 'turn')} left`;
    if (this.spentUsd + this.heldUsd + nextPromptUsd > this.#capUsd * 0.8) return 'nearly used its budget';
    return this.remainingMs < timeout_minutes * 60_000 * 0.15 ? 'nearly run out of time' : undefined;
  }
}

export function worstPromptCost(rates: Price, promptTokens: number): number {
  return promptTokens * Math.max(rates.input, rates.cacheWrite, rates.cacheRead);
}
