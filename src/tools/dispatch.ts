import * as z from 'zod';
import type { Toolbox } from '../agent/loop.js';
import { Stopped } from '../model/budget.js';
import type { Call, ToolResult } from '../model/messages.js';
import { oneLine } from '../text/clip.js';
import { cutOutput } from '../text/cut-output.js';
import { messageOf, UserError } from '../text/errors.js';
import { allOf } from '../text/promises.js';
import type { Approver } from './approvals.js';
import type { Permissions } from './permissions.js';
import { Refusal, type Effect, type Subject, type Tool, type ToolContext } from './tool.js';

export const MAX_RESULT = 40_000;

/** The repository's guidance that waits until the work reaches a path. */
export interface CallGuidance {
  /** What the model has not yet been given for these files. */
  after(files: readonly string[]): Promise<string>;
  /** What a read of this file shows, if not the workspace's copy. */
  insteadOf(file: string): Promise<string | undefined>;
}

interface Performed {
  text: string;
  isLog?: boolean;
  /** The files that the call read or changed. */
  touched?: string[];
}

export interface DispatchOptions {
  agent: string;
  permissions: Permissions;
  approve: Approver;
  guidance?: CallGuidance;
  context: Omit<ToolContext, 'mayShow'>;
  /** Waits for what a call needs of the workspace, such as the installed packages. */
  ready?: (tool: Tool, input: unknown) => Promise<void>;
  /** Wraps the running of every call, so that the work can be checkpointed around those that change it. */
  around?: <Result>(effect: Effect, run: () => Promise<Result>) => Promise<Result>;
}

/** A call in a line: its first value says the most. */
export function summarize({ name, input }: Pick<Call, 'name' | 'input'>): string {
  const first: unknown = Object.values(input ?? {})[0];
  return oneLine(typeof first === 'string' ? `${name}: ${first}` : name, 200);
}

/** The one path that every call takes: look up, validate, permit, run, redact, bound the size, log. */
export class Dispatcher implements Toolbox {
  readonly #tools: Map<string, Tool>;

  constructor(
    tools: readonly Tool[],
    private readonly options: DispatchOptions,
  ) {
    const offered = tools.filter(
      (tool) => options.permissions.isOffered(tool.name) && (tool.isAvailable?.(options.context) ?? true),
    );
    this.#tools = new Map(offered.map((tool) => [tool.name, tool]));
  }

  get definitions(): Toolbox['definitions'] {
    return [...this.#tools.values()].map(({ definition }) =>
      this.options.context.journal.redactor.redactData(definition),
    );
  }

  /** Neighbouring reads run together. Anything else waits for what came before it, and is waited for. */
  async settle(calls: Call[]): Promise<ToolResult[]> {
    const results: Promise<ToolResult>[] = [];
    for (const call of calls) {
      const isRead = this.#tools.get(call.name)?.effect === 'reads';
      if (!isRead) await allOf(results);
      results.push(this.#settleOne(call));
      if (!isRead) await allOf(results);
    }
    return allOf(results);
  }

  async #settleOne(call: Call): Promise<ToolResult> {
    const { agent, context, guidance } = this.options;
    const { journal, signal } = context;
    const started = performance.now();
    journal.emit({ type: 'tool_call', agent, id: call.id, tool: call.name, input: call.input });
    let result: ToolResult & Performed;
    try {
      signal.throwIfAborted();
      result = { ...(await this.#perform(call)), isError: false };
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof Stopped) throw error;
      if (error instanceof Refusal)
        journal.emit({ type: 'refused', call: summarize(journal.redactor.redactData(call)) });
      result = { text: messageOf(error), isError: true };
    }
    const added = result.touched && (await guidance?.after(result.touched));
    // Redaction comes first, because it would not recognise a secret that had been cut in two.
    const text = bounded(journal.redactor.redact(result.text), result.isLog) + (added ? `\n\n${added}` : '');
    const ms = performance.now() - started;
    journal.emit({ type: 'tool_result', agent, id: call.id, tool: call.name, text, isError: result.isError, ms });
    return { text, isError: result.isError };
  }

  async #perform(call: Call): Promise<Performed> {
    const { permissions, guidance, around = (_, run) => run() } = this.options;
    const tool = this.#tools.get(call.name);
    if (!tool)
      throw new UserError(`There is no tool named ${call.name}. Use one of: ${[...this.#tools.keys()].join(', ')}.`);

    const input = tool.input.safeParse(call.input);
    if (!input.success)
      throw new UserError(`The input does not fit ${tool.name}'s schema.\n${z.prettifyError(input.error)}`);

    await this.options.ready?.(tool, input.data);
    const mayShow = (path: string): boolean =>
      permissions.mayRead(path) && permissions.decide(tool.name, path) !== 'deny';
    const context = { ...this.options.context, mayShow };
    const subjects = tool.subjects?.(input.data, context);
    await this.#permit(tool, input.data, subjects);

    const isFileRead = tool.name === permissions.policy.reader;
    const touched = isFileRead || tool.effect === 'writes' ? subjects?.map(({ text }) => text) : undefined;
    const pinned = isFileRead && touched?.[0] && (await guidance?.insteadOf(touched[0]));
    if (pinned) return { text: pinned };

    const output = tool.output.safeParse(await around(tool.effect, async () => await tool.run(input.data, context)));
    if (!output.success)
      throw new UserError(`${tool.name} gave output that does not fit its schema.\n${z.prettifyError(output.error)}`);
    return { text: tool.render(output.data), isLog: tool.printsLog?.(input.data) ?? false, touched };
  }

  async #permit(tool: Tool, input: unknown, subjects: (Subject | undefined)[] = [undefined]): Promise<void> {
    const { permissions, approve } = this.options;
    const decisions = subjects.map((subject) => permissions.decideOn(tool.name, subject));
    if (decisions.includes('deny')) {
      const denied = subjects[decisions.indexOf('deny')];
      throw new Refusal(`${denied?.text ?? tool.name} is not allowed. ${permissions.adviceOn(tool.name, denied)}`);
    }
    if (decisions.includes('ask')) await approve(tool.name, input);
  }
}

function bounded(text: string, isLog = false): string {
  const fitted = isLog || text.length > MAX_RESULT ? cutOutput(text, MAX_RESULT) : text;
  return fitted.trim() ? fitted.toWellFormed() : '(no output)';
}
