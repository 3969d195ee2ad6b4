// What the tests of tools share.
import fs from 'node:fs';
import path from 'node:path';
import { expect } from '@jest/globals';
import type { Call, ToolResult, Toolbox } from '../../src/agent/loop.js';
import { Journal } from '../../src/journal/journal.js';
import { Redactor } from '../../src/redact/redactor.js';
import type { DispatchOptions } from '../../src/tools/dispatch.js';
import { Permissions, type Rule } from '../../src/tools/permissions.js';
import type { MessagesRequest } from '../../src/demo/model/request.js';

export const ROOT = path.resolve(import.meta.dirname, '../..');
export const PACKAGES = fs.realpathSync(path.join(ROOT, 'node_modules'));
export const fixture = (name: string): string => path.join(ROOT, '__tests__/tools/fixtures', name);

export const toolNames = (request: MessagesRequest | undefined): string[] =>
  request?.tools.map(({ name }) => name) ?? [];

const resultWith = (isError: boolean) => (text: string | RegExp) => ({
  isError,
  text: typeof text === 'string' ? expect.stringContaining(text) : expect.stringMatching(text),
});
/** For `toMatchObject`: a result that holds this text. */
export const gives = resultWith(false);
export const fails = resultWith(true);

export const permissionsOf = (rules: Rule[]): Permissions =>
  new Permissions({ rules: [{ tool: '*', effect: 'allow' }, ...rules], reader: 'read_file', isHidden: () => false });

/** For tools that need no workspace, or only the parts of one in `context`. */
export function dispatchOptions(rules: Rule[] = [], context: object = {}): DispatchOptions {
  const basics = { journal: new Journal(new Redactor()), signal: new AbortController().signal, threads: [] };
  return {
    agent: 'main',
    permissions: permissionsOf(rules),
    approve: () => undefined,
    context: { ...basics, ...context } as unknown as DispatchOptions['context'],
  };
}

export function settle(toolbox: Toolbox, ...calls: [name: string, input?: unknown][]): Promise<ToolResult[]> {
  return toolbox.settle(calls.map(([name, input = {}], index): Call => ({ id: `call-${index}`, name, input })));
}

/** The code blocks of a page whose first line is a comment that names a file. */
export function examplesIn(page: string): { file: string; text: string }[] {
  const blocks = fs.readFileSync(path.join(ROOT, page), 'utf8').matchAll(/^```\w+\n(?:#|\/\/) (\S+)\n([^]*?)^```/gm);
  return [...blocks].map(([, file = '', text = '']) => ({ file, text }));
}
