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
import { costOf, effortFor, ratesFor, withModelInfo, type Effort, type ModelProfile } from './catalog.js';
import { describeFailure, isTransient, rejectionOf, requestedWaitMs, wasUnbilled } from './failures.js';

/** What every provider's client has in common. */
export interface MessagesApi {
  messages: Pick<Anthropic['messages'], 'stream'> & Partial<Pick<Anthropic['messages'], 'countTokens'>>;
  models?: Pick<Anthropic['models'], 'retrieve'>;
  /** The provider's name for a model, where it differs. */
  nameOf?: (model: string) => string;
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
}

export interface Reply {
  message: Message;
  tokens: Tokens;
  /** Whether `max_tokens` had to be lowered to fit the cap. */
  wasShrunk: boolean;
}

const RETRIES = 6;
/** How long a stream may be silent before it is asked for again. Near the deadline that is sooner. */
const LONGEST_SILENCE_MS = 180_000;
const SHORTEST_SILENCE_MS = 10_000;
const LOOKUP_LIMIT_MS = 5000;

function tokensOf({ usage }: Message): Tokens {
  return {
    input: usage.input_tokens ?? 0,
    cacheWrite: usage.cache_creation_input_tokens ?? 0,
    cacheRead: usage.cache_read_input_tokens ?? 0,
    output: usage.output_tokens ?? 0,
  };
}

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

  nearLimit(promptTokens: number): string | undefined {
    return this.budget.nearLimit(worstPromptCost(ratesFor(this.profile, promptTokens), promptTokens));
  }

  /** Throws `Stopped`, or `PromptRejected` if a smaller prompt might do. */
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
      throw rejectionOf(error) ?? new Stopped('error', describeFailure(error));
    }
  }

  async #waitAfter(error: unknown): Promise<true> {
    const wait = requestedWaitMs(error);
    if (wait >= this.budget.remainingMs) {
      throw this.budget.outOfTime(`${describeFailure(error)} It asked for a wait of ${duration(wait)}. `);
    }
    this.journal.emit({ type: 'detail', text: `${describeFailure(error)} Trying again.` });
    return sleep(wait, true as const, { signal: this.budget.signal });
  }

  #parameters(prompt: Prompt): Pick<Anthropic.MessageCreateParams, 'model' | 'thinking' | 'output_config'> & Prompt {
    const effort = effortFor(this.profile, this.effort);
    return {
      model: this.api.nameOf?.(this.profile.id) ?? this.profile.id,
      ...(this.profile.adaptiveThinking && { thinking: { type: 'adaptive' } }),
      ...(effort && { output_config: { effort } }),
      ...prompt,
    };
  }

  /** The upper bound counts a token for every new byte. Where that would shorten the reply, the free exact count is used. */
  async #promptTokens({ prompt, promptBound }: ModelRequest, wantedTokens: number): Promise<number> {
    if (this.budget.affordable(ratesFor(this.profile, promptBound), promptBound) >= wantedTokens) return promptBound;
    const options = { timeout: LOOKUP_LIMIT_MS, signal: this.budget.signal };
    const counted = await this.api.messages.countTokens?.(this.#parameters(prompt), options).catch(() => undefined);
    return counted?.input_tokens ? Math.min(promptBound, Math.ceil(counted.input_tokens * 1.02) + 50) : promptBound;
  }

  async #attempt(request: ModelRequest): Promise<Reply> {
    const wantedTokens = Math.min(request.wantedTokens, this.profile.outputTokens);
    const promptTokens = await this.#promptTokens(request, wantedTokens);
    const reservation = await this.budget.reserve(ratesFor(this.profile, promptTokens), promptTokens, wantedTokens);
    const { maxTokens } = reservation;
    const settle = (tokens: Tokens, outcome: Parameters<typeof reservation.settle>[1]): void => {
      reservation.settle(costOf(this.profile, tokens), outcome);
      const { spentUsd: totalUsd, heldUsd, turns } = this.budget;
      if (outcome !== 'unbilled') this.journal.emit({ type: 'spent', tokens, totalUsd, heldUsd, turns });
    };

    let partial: Message | undefined;
    try {
      const parameters = { ...this.#parameters(request.prompt), max_tokens: maxTokens };
      const streamIdleTimeout = Math.min(
        LONGEST_SILENCE_MS,
        Math.max(SHORTEST_SILENCE_MS, this.budget.remainingMs / 3),
      );
      const stream = this.api.messages.stream(parameters, {
        signal: this.budget.signal,
        streamIdleTimeout: Math.round(streamIdleTimeout),
      });
      const message = await stream.on('streamEvent', (_, snapshot) => (partial = snapshot)).finalMessage();
      const tokens = tokensOf(message);
      // A gateway that reports no usage must not make the run look free.
      settle(tokens, tokens.output > 0 || message.content.length === 0 ? 'answered' : 'unreported');
      return { message, tokens, wasShrunk: maxTokens < wantedTokens };
    } catch (error) {
      const received = Math.min(maxTokens, Math.ceil(JSON.stringify(partial?.content ?? '').length / 4));
      if (partial) settle({ ...tokensOf(partial), output: received }, 'broken');
      else settle(EMPTY_SUMMARY.tokens, wasUnbilled(error) ? 'unbilled' : 'broken');
      throw error;
    }
  }
}
