import type { Toolbox } from '../agent/loop.js';
import { Stopped } from '../model/budget.js';
import type { Call, ToolResult } from '../model/messages.js';
import { canonicalJson, sha256 } from '../text/digest.js';

const WARN_AT = 3;
const STOP_AT = 6;
/** Turns without a given failure after which it is forgotten. */
const MEMORY_TURNS = 3;

/** A model that keeps making the same failing call is told so, and then stopped before it spends the budget. */
export function withRepeatGuard(toolbox: Toolbox): Toolbox {
  const failures = new Map<string, { times: number; turn: number }>();
  let turn = 0;
  const review = (call: Call, result: ToolResult): ToolResult => {
    if (!result.isError) return result;
    const key = sha256(canonicalJson([call.name, call.input, result.text]));
    const earlier = failures.get(key);
    const times = earlier && turn - earlier.turn <= MEMORY_TURNS ? earlier.times + Number(earlier.turn !== turn) : 1;
    failures.set(key, { times, turn });
    if (times >= STOP_AT)
      throw new Stopped(
        'error',
        `The model repeated the same failing ${call.name} call ${times} times. Reword the request, or allow what it needs.`,
      );
    if (times < WARN_AT) return result;
    const warning = `You have repeated this same call ${times} times, and it fails each time. Do something else, or the run will be stopped.`;
    return { ...result, text: `${result.text}\n[harness] ${warning}` };
  };
  return {
    definitions: toolbox.definitions,
    async settle(calls) {
      const results = await toolbox.settle(calls);
      turn++;
      return results.map((result, index) => review(calls[index] as Call, result));
    },
  };
}
