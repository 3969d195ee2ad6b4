// The real client and loop, in this process, against the scripted model.
import { Agent } from '../../src/agent/loop.js';
import type { Script } from '../../src/demo/model/script.js';
import { MODEL_KEY, type ScriptedModel, startModel } from '../../src/demo/model/server.js';
import { Journal } from '../../src/journal/journal.js';
import type { ProviderAccess } from '../../src/model/access.js';
import { Budget } from '../../src/model/budget.js';
import { type ModelProfile, profileOf } from '../../src/model/catalog.js';
import { ModelClient } from '../../src/model/client.js';
import { connect } from '../../src/model/connect.js';
import type { Call, Image, ToolResult } from '../../src/model/messages.js';
import { Redactor } from '../../src/redact/redactor.js';
import type { Variables } from '../../src/sandbox/environment.js';
import { closeLater } from './scenario.js';

export interface LoopOptions extends Partial<Pick<ProviderAccess, 'provider' | 'env'>> {
  apiKey?: string;
  front?: (modelUrl: string) => Promise<Variables>;
  profile?: ModelProfile;
  capUsd?: number;
  minutes?: number;
  images?: Image[];
  /** In place of the usual task, and of `ok` from the tool. */
  task?: string;
  result?: ToolResult;
  onCall?: (call: Call) => void;
}

export interface Loop {
  agent: Agent;
  budget: Budget;
  journal: Journal;
  /** The input of each call that was run. */
  ran: unknown[];
}

/** `loopWith`, against the scripted model for Anthropic's API. */
export async function loopFor(script: Script, options: LoopOptions = {}): Promise<Loop & { model: ScriptedModel }> {
  const model = closeLater(await startModel(script));
  const env = { ...((await options.front?.(model.url)) ?? { ANTHROPIC_BASE_URL: model.url }), ...options.env };
  return { ...(await loopWith({ ...options, env })), model };
}

/** An agent with one tool, `work`, and a task of about 10,000 tokens. */
export async function loopWith(options: LoopOptions): Promise<Loop> {
  const { provider = 'anthropic', apiKey = MODEL_KEY, profile = profileOf('claude-opus-5-6'), capUsd = 100 } = options;
  const { env = {}, minutes = 30, images = [], task = 'task '.repeat(8000) } = options;
  const journal = new Journal(new Redactor());
  const api = await connect({
    provider,
    keys: { anthropic_api_key: apiKey, openai_api_key: apiKey },
    env,
    fetch,
    redactor: journal.redactor,
  });
  const budget = new Budget(
    { max_turns: 100, max_cost_usd: capUsd, timeout_minutes: minutes },
    new AbortController().signal,
  );
  const ran: unknown[] = [];
  const agent = new Agent(new ModelClient(api, profile, 'high', budget, journal), journal, {
    name: 'main',
    system: 'Do the task.',
    firstMessage: () => [...images, { type: 'text', text: task }],
    toolbox: {
      definitions: [{ name: 'work', input_schema: { type: 'object' } }],
      settle(calls) {
        for (const call of calls) options.onCall?.(call);
        ran.push(...calls.map(({ input }) => input));
        return Promise.resolve(calls.map(() => options.result ?? { text: 'ok', isError: false }));
      },
    },
  });
  return { agent, budget, journal, ran };
}
