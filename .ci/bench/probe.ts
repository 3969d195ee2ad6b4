// The instruments: a model that answers at once and notes when it was asked, and a watch on memory.
import fs from 'node:fs';
import { json, listen } from '../../src/demo/http.js';
import type { ToolCall } from '../../src/demo/model/script.js';
import { streamReply, type Message } from '../../src/demo/model/stream.js';

export interface Sample {
  firstRequestMs: number;
  firstRequestBytes: number;
  /** For each call: from the request that it answered to the request that brought its result. */
  stepMs: number[];
  totalMs: number;
  peakMiB: number;
  /** The last request, which holds every result. */
  conversation: string;
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? NaN;
}

/** The kernel's own high-water mark for the agent's process, without the commands that it starts. */
function peakMiBOf(program: string): number {
  const children = fs.readFileSync(`/proc/self/task/${process.pid}/children`, 'utf8').split(' ').filter(Boolean);
  const peaks = children.map((pid) => {
    try {
      if (!fs.readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes(program)) return 0;
      return Number(/VmHWM:\s*(\d+)/.exec(fs.readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0) / 1024;
    } catch {
      return 0;
    }
  });
  return Math.max(0, ...peaks);
}

function reply(number: number, call: ToolCall | undefined): Message {
  const usage = { input_tokens: 10, output_tokens: 10, cache_read_input_tokens: 0, cache_creation_input_tokens: 0 };
  return {
    id: `msg_${number}`,
    type: 'message',
    role: 'assistant',
    model: 'claude-opus-5-6',
    stop_sequence: null,
    content: [
      call ? { type: 'tool_use', id: `toolu_${number}`, ...call } : { type: 'text', text: '# Add up the parts' },
    ],
    stop_reason: call ? 'tool_use' : 'end_turn',
    stop_details: null,
    usage,
  } as Message;
}

/** Runs an agent, whose command line holds `program`, against a model that makes `calls` and then answers. */
export async function observe(
  program: string,
  calls: ToolCall[],
  run: (modelUrl: string) => Promise<void>,
): Promise<Sample> {
  const arrivals: number[] = [];
  let [first, last]: Buffer[] = [];
  const model = await listen(({ url, body }) => {
    if (url.pathname !== '/v1/messages') return Promise.resolve(json(404, {}));
    const number = arrivals.push(performance.now());
    first ??= body;
    last = body;
    return Promise.resolve(streamReply(reply(number, calls[number - 1]), {}));
  });
  let peakMiB = 0;
  const watch = setInterval(() => (peakMiB = Math.max(peakMiB, peakMiBOf(program))), 20);
  const started = performance.now();
  await run(model.url).finally(() => (clearInterval(watch), model.close()));
  return {
    firstRequestMs: (arrivals[0] ?? NaN) - started,
    firstRequestBytes: first?.length ?? NaN,
    stepMs: calls.map((_, index) => (arrivals[index + 1] ?? NaN) - (arrivals[index] ?? NaN)),
    totalMs: performance.now() - started,
    peakMiB,
    conversation: last?.toString() ?? '',
  };
}
