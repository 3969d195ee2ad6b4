import * as core from '@actions/core';
import { randomUUID } from 'node:crypto';
import type { Listener } from '../journal/journal.js';
import { entryMaker } from '../report/log-entries.js';

/**
 * Setup actions leave problem matchers behind, which make an annotation of each compiler error in the log, even while
 * commands are stopped. A check that fails before the fix is no error of the run. They can only be removed by name.
 */
const MATCHERS = [
  'tsc',
  'eslint-stylish',
  'eslint-compact',
  'go',
  'python',
  'java',
  'javac',
  'csc',
  'rustfmt',
  'clippy',
];

/** The runner obeys `##[name]` anywhere in a line, and `::name::` at its start. */
export function escapeCommands(text: string): string {
  return text.replaceAll('##[', '##\u200B[').replace(/^(\s*)::/gm, '$1\u200B::');
}

export function jobLog(): Listener {
  const entryFor = entryMaker();
  const matchers = [...MATCHERS];
  return (event) => {
    const entry = entryFor(event);
    if (!entry) return;
    // Not sooner, because later steps lose them too, and most events start no work.
    for (const owner of matchers.splice(0)) core.info(`::remove-matcher owner=${owner}::`);
    if (!entry.body) return core.info(escapeCommands(entry.title));
    const token = randomUUID();
    core.startGroup(escapeCommands(entry.title));
    core.info(`::stop-commands::${token}\n${entry.body}\n::${token}::`);
    core.endGroup();
  };
}
