import { setTimeout as sleep } from 'node:timers/promises';
import type Anthropic from '@anthropic-ai/sdk';
import type { Message, MessageParam, TextBlockParam, Tool } from '@anthropic-ai/sdk/resources/messages';
import pRetry from 'p-retry';
import type { Tokens } from '../journal/events.js';
import type { Journal } from '../journal/journal.js';
import { EMPTY_SUMMARY } from '../journal/summary.js';
import type { Redactor } from '../redact/redactor.js';
import { duration } from '../text/format.js';
import { Stopped, worstPromptCost, type Budget } from './budget.js';
import {
  costOf,
  effortFor,
  ratesFor,
  withModelInfo,
  type BilledTokens,
  type CacheLifetime,
  type Effort,
  type ModelProfile,
} from './catalog.js';
import { describeFailure, isTransient, rejectionOf, requestedWaitMs, wasUnbilled } from './failures.js';
import { CallInputs, tokensOf } from './reply.js';

/** The fields of a request that a provider derives from the model's id. */
export interface ModelFields {
  model: string;
  anthropic_version?: string;
}

/** What every provider's client has in common. */
export interface MessagesApi {
  messages: Pick<Anthropic['messages'], 'stream'> & Partial<Pick<Anthropic['messages'], 'countTokens'>>;
  models?: Pick<Anthropic['models'], 'retrieve'>;
  /** Where the provider has its own names or API versions. */
  fieldsFor?: (model: string) => ModelFields;
  /** Its streams carry no pings, so they are silent for as long as the model shows nothing. */
  lacksPings?: boolean;
  /** How an account of this provider agrees to the data retention that some models need. */
  optIn: string;
}

/** Makes a provider's client, and adds each credential that it reads or is granted to the run's redactor. */
export type Connect = (redactor: Redactor) => Promise<MessagesApi>;

export interface Prompt {
  system: TextBlockParam[];
  tools?: Tool[];
  messages: MessageParam[];
}

export interface ModelRequest {
  prompt: Prompt;
  /** The prompt is certainly no longer than this many tokens. */
  promptBound: number;
  wantedTokens: number;
  /** What the prompt's cache marks ask for. */
  cacheLifetime: CacheLifetime;
}

export interface Reply {
  message: Message;
  tokens: Tokens;
  /** Whether `max_tokens` had to be lowered to fit the cap. */
  wasShrunk: boolean;
  /** Whether the input of a call ended in the middle, whatever the stop reason says. */
  hasBrokenCall: boolean;
  /** When the request left, by `Date.now()`. The cache's lifetime counts from then. */
  sentAt: number;
}

const RETRIES = 6;
/** How long a stream may be silent before it is asked for again. Near the deadline that is sooner. */
const LONGEST_SILENCE_MS = 180_000;
/** Node's fetch waits no longer than this. */
const LONGEST_SILENCE_WITHOUT_PINGS_MS = 300_000;
const SHORTEST_SILENCE_MS = 10_000;
const LOOKUP_LIMIT_MS = 5000;

/** The model's limits as its provider gives them. Gateways and clouds may not, and then the catalog's apply. */
export async function withProviderLimits(
  api: MessagesApi,
  profile: ModelProfile,
  signal: AbortSignal,
): Promise<ModelProfile> {
  const info = await api.models?.retrieve(profile.id, {}, { timeout: LOOKUP_LIMIT_MS, signal }).catch(() => undefined);
  return info ? withModelInfo(profile, info) : profile;
}

/** The one way to the model. Every attempt, a retry too, reserves its worst case first. */
export class ModelClient {
  constructor(
    private readonly api: MessagesApi,
    readonly profile: ModelProfile,
    private readonly effort: Effort,
    readonly budget: Budget,
    private readonly journal: Journal,
  ) {}

  nearLimit(promptTokens: number, cacheLifetime: CacheLifetime): string | undefined {
    return this.budget.nearLimit(worstPromptCost(ratesFor(this.profile, promptTokens, cacheLifetime), promptTokens));
  }

  /** Throws `Stopped`, or `PromptRejected` if another prompt might do. */
  async send(request: ModelRequest): Promise<Reply> {
    const { signal } = this.budget;
    try {
      return await pRetry(() => this.#attempt(request), {
        retries: RETRIES,
        minTimeout: 250,
        maxTimeout: 30_000,
        randomize: true,
        signal,
        shouldRetry: ({ error }) => !signal.aborted && isTransient(error) && this.#waitAfter(error),
      });
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof Stopped) throw error;
      throw rejectionOf(error) ?? new Stopped('error', describeFailure(error, this.api.optIn));
    }
  }

  async #waitAfter(error: unknown): Promise<true> {
    const wait = requestedWaitMs(error);
    const failure = describeFailure(error, this.api.optIn);
    if (wait >= this.budget.remainingMs) {
      throw this.budget.outOfTime(`${failure} It asked for a wait of ${duration(wait)}. `);
    }
    this.journal.emit({ type: 'detail', text: `${failure} Trying again.` });
    return sleep(wait, true as const, { signal: this.budget.signal });
  }

  #parameters(prompt: Prompt): Pick<Anthropic.MessageCreateParams, 'model' | 'thinking' | 'output_config'> & Prompt {
    const effort = effortFor(this.profile, this.effort);
    // Without pings, only a running summary tells long thinking from a dead stream. It costs no more.
    const display = this.api.lacksPings && ({ display: 'summarized' } as const);
    return {
      ...(this.api.fieldsFor?.(this.profile.id) ?? { model: this.profile.id }),
      ...(this.profile.adaptiveThinking && { thinking: { type: 'adaptive', ...display } }),
      ...(effort && { output_config: { effort } }),
      ...prompt,
    };
  }

  /** The upper bound counts a token for every new byte. Where that would shorten the reply, the free exact count is used. */
  async #promptTokens({ prompt, promptBound, cacheLifetime }: ModelRequest, wantedTokens: number): Promise<number> {
    const rates = ratesFor(this.profile, promptBound, cacheLifetime);
    if (this.budget.affordable(rates, promptBound) >= wantedTokens) return promptBound;
    const options = { timeout: LOOKUP_LIMIT_MS, signal: this.budget.signal };
    const counted = await this.api.messages.countTokens?.(this.#parameters(prompt), options).catch(() => undefined);
    return counted?.input_tokens ? Math.min(promptBound, Math.ceil(counted.input_tokens * 1.02) + 50) : promptBound;
  }

  get #allowedSilenceMs(): number {
    const longest = this.api.lacksPings ? LONGEST_SILENCE_WITHOUT_PINGS_MS : LONGEST_SILENCE_MS;
    return Math.round(Math.min(longest, Math.max(SHORTEST_SILENCE_MS, this.budget.remainingMs / 3)));
  }

  async #attempt(request: ModelRequest): Promise<Reply> {
    const { cacheLifetime } = request;
    const wantedTokens = Math.min(request.wantedTokens, this.profile.outputTokens);
    const promptTokens = await this.#promptTokens(request, wantedTokens);
    const rates = ratesFor(this.profile, promptTokens, cacheLifetime);
    const reservation = await this.budget.reserve(rates, promptTokens, wantedTokens);
    const { maxTokens } = reservation;
    const settle = (billed: BilledTokens, outcome: Parameters<typeof reservation.settle>[1]): void => {
      reservation.settle(costOf(this.profile, billed), outcome);
      const { spentUsd: totalUsd, heldUsd, turns } = this.budget;
      const tokens = {
        input: billed.input,
        cacheWrite: billed.cacheWrite,
        cacheRead: billed.cacheRead,
        output: billed.output,
      };
      if (outcome !== 'unbilled') this.journal.emit({ type: 'spent', tokens, totalUsd, heldUsd, turns });
    };

    let partial: Message | undefined;
    try {
      const parameters = { ...this.#parameters(request.prompt), max_tokens: maxTokens };
      const sentAt = Date.now();
      const inputs = new CallInputs();
      const stream = this.api.messages.stream(parameters, {
        signal: this.budget.signal,
        streamIdleTimeout: this.#allowedSilenceMs,
      });
      stream.on('streamEvent', (event, snapshot) => {
        partial = snapshot;
        inputs.add(event);
      });
      const message = await stream.finalMessage();
      const tokens = tokensOf(message, cacheLifetime);
      // A gateway that reports no usage must not make the run look free.
      settle(tokens, tokens.output > 0 || message.content.length === 0 ? 'answered' : 'unreported');
      return { message, tokens, wasShrunk: maxTokens < wantedTokens, hasBrokenCall: !inputs.areWhole, sentAt };
    } catch (error) {
      const received = Math.min(maxTokens, Math.ceil(JSON.stringify(partial?.content ?? '').length / 4));
      if (partial) settle({ ...tokensOf(partial, cacheLifetime), output: received }, 'broken');
      else settle(EMPTY_SUMMARY.tokens, wasUnbilled(error) ? 'unbilled' : 'broken');
      throw error;
    }
  }
}
