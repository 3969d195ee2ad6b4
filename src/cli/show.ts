import fs from 'node:fs';
import path from 'node:path';
import { EMPTY_SUMMARY, withEvent } from '../journal/summary.js';
import { readTranscript } from '../journal/transcript.js';
import { count, dollars } from '../text/format.js';
import { UserError } from '../text/errors.js';
import { progress, type Terminal } from './terminal.js';

export function show(terminal: Terminal, name: string, brief: boolean): number {
  const file = path.resolve(terminal.cwd, name);
  if (!fs.statSync(file, { throwIfNoEntry: false })?.isFile())
    throw new UserError(`There is no file ${name}. Name a transcript.jsonl.`);
  const { events, damaged } = readTranscript(file);
  const print = progress((line) => terminal.out(line), !brief);
  let notes = EMPTY_SUMMARY;
  let unreadable = damaged;
  for (const event of events) {
    try {
      if (event.type !== 'message' || event.role !== 'system') print(event);
      notes = withEvent(notes, event);
    } catch {
      unreadable++;
    }
  }
  terminal.out(`\n${count(notes.turns, 'turn')}, ${dollars(notes.costUsd)}.`);
  if (unreadable > 0) terminal.err(`${count(unreadable, 'line')} of the transcript could not be read.`);
  return 0;
}
