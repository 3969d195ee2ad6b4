import * as core from '@actions/core';
import { randomUUID } from 'node:crypto';
import type { Listener } from '../journal/journal.js';
import { entryMaker } from '../report/log-entries.js';

/** The runner obeys `##[name]` anywhere in a line, and `::name::` at its start. */
export function escapeCommands(text: string): string {
  return text.replaceAll('##[', '##\u200B[').replace(/^(\s*)::/gm, '$1\u200B::');
}

export function jobLog(): Listener {
  const entryFor = entryMaker();
  return (event) => {
    const entry = entryFor(event);
    if (!entry) return;
    if (!entry.body) return core.info(escapeCommands(entry.title));
    const token = randomUUID();
    core.startGroup(escapeCommands(entry.title));
    core.info(`::stop-commands::${token}\n${entry.body}\n::${token}::`);
    core.endGroup();
  };
}
