import fs from 'node:fs';
import type { RunEvent } from './events.js';
import type { Listener } from './journal.js';
import { UserError } from '../text/errors.js';

const TRANSCRIPT_VERSION = 1;

/** JSON Lines: a header, then one event a line. Each is written at once, so a kill loses none. */
export function transcriptWriter(file: string): Listener {
  const descriptor = fs.openSync(file, 'a');
  const append = (line: object): void => fs.appendFileSync(descriptor, `${JSON.stringify(line)}\n`);
  if (fs.fstatSync(descriptor).size === 0) append({ type: 'transcript', version: TRANSCRIPT_VERSION });
  return (event) => append({ at: new Date().toISOString(), ...event });
}

function parseLine(line: string): { type?: unknown; version?: unknown } | undefined {
  try {
    return (JSON.parse(line) as object | null) ?? undefined;
  } catch {
    return undefined;
  }
}

/** `damaged` counts the lines that could not be read, such as a last one that was cut short. */
export function readTranscript(file: string): { events: RunEvent[]; damaged: number } {
  const lines = new TextDecoder().decode(fs.readFileSync(file)).split('\n');
  const [header, ...rest] = lines.filter((line) => line.trim()).map(parseLine);
  if (header?.type !== 'transcript')
    throw new UserError(`${file} is not a transcript. Use the file that transcript_path names.`);
  if (header.version !== TRANSCRIPT_VERSION) {
    throw new UserError(
      `${file} has format version ${String(header.version)}. Use a newer release of Patchbay to read it.`,
    );
  }
  const events = rest.filter((line) => typeof line?.type === 'string') as RunEvent[];
  return { events, damaged: rest.length - events.length };
}
