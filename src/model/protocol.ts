import type { Redactor } from '../redact/redactor.js';
import type { Effort, ModelProfile } from './catalog.js';
import type { Prompt, Reply } from './messages.js';

export interface ModelRequest {
  profile: ModelProfile;
  effort: Effort;
  prompt: Prompt;
  signal: AbortSignal;
}

export interface ReplyLimits {
  maxTokens: number;
  /** How long the stream may be silent. */
  silenceMs: number;
}

/** One way of talking to a model. It neither retries nor meters: the client does both. */
export interface Protocol {
  /** Throws `RequestFailed`. */
  send(request: ModelRequest, limits: ReplyLimits): Promise<Reply>;
  /** The prompt's exact size, where asking is free. */
  countTokens?(request: ModelRequest): Promise<number | undefined>;
  /** The profile with the limits that the server gives for the model. */
  withLimits?(profile: ModelProfile, signal: AbortSignal): Promise<ModelProfile>;
  /** Its streams are silent for as long as the model shows nothing. */
  lacksPings: boolean;
}

/** Makes a provider's client, and adds each credential that it reads or is granted to the run's redactor. */
export type Connect = (redactor: Redactor) => Promise<Protocol>;
