import type { RunEvent } from '../journal/events.js';
import { plainText } from '../sandbox/capture.js';
import { oneLine } from '../text/clip.js';
import { duration, paragraphs, shortSha } from '../text/format.js';
import { summarize } from '../tools/dispatch.js';

/** One step of a run for a person to read: a line, and what lies folded under it. */
export interface LogEntry {
  title: string;
  body?: string;
}

const ROLES = { system: 'System prompt', user: 'To the model', assistant: 'The model' };

/** Turns events into entries, for the job log and the terminal alike. A call is shown together with its result. */
export function entryMaker(): (event: RunEvent) => LogEntry | undefined {
  const inputs = new Map<string, unknown>();
  const entry = (title: string, body?: string, agent = 'main'): LogEntry => ({
    title: oneLine(agent === 'main' ? title : `[${agent}] ${title}`, 400),
    body: body && plainText(body).trimEnd(),
  });
  return (event) => {
    switch (event.type) {
      case 'started':
        return entry(
          `Working on ${shortSha(event.commit)} with ${event.model}, ${event.sandboxed ? 'in the sandbox' : 'unsandboxed'}`,
        );
      case 'phase':
      case 'detail':
      case 'handed_over':
      case 'notice':
        return entry(event.text);
      case 'message':
        return entry(`${ROLES[event.role]}: ${oneLine(event.text, 100)}`, event.text, event.agent);
      case 'tool_call':
        inputs.set(`${event.agent} ${event.id}`, event.input);
        return undefined;
      case 'tool_result': {
        const input = inputs.get(`${event.agent} ${event.id}`);
        inputs.delete(`${event.agent} ${event.id}`);
        const title = `${event.isError ? '✗' : '›'} ${summarize({ name: event.tool, input })}`;
        return entry(title, paragraphs(JSON.stringify(input), event.text), event.agent);
      }
      case 'command': {
        const outcome = event.exitCode === 0 ? 'passed' : 'failed';
        return entry(`${event.purpose}: ${event.command} (${outcome} in ${duration(event.ms)})`, event.output);
      }
      case 'ended':
        return entry(`Stopped: ${event.stopReason}. ${event.detail}`);
      default:
        return undefined;
    }
  };
}
