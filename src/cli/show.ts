import fs from 'node:fs';
import path from 'node:path';
import { NO_NOTES, withEvent } from '../journal/notes.js';
import { readTranscript } from '../report/transcript.js';
import { count, dollars } from '../text/format.js';
import { Problem } from '../text/problem.js';
import { progress, type Terminal } from './terminal.js';

export function show(terminal: Terminal, name: string, brief: boolean): number {
  const file = path.resolve(terminal.cwd, name);
  if (!fs.statSync(file, { throwIfNoEntry: false })?.isFile())
    throw new Problem(`There is no file ${name}. Name a transcript.jsonl.`);
  const { events, damaged } = readTranscript(file);
  const print = progress((line) => terminal.out(line), !brief);
  let notes = NO_NOTES;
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
