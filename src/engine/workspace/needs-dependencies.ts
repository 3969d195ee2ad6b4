import { simpleCommandsOf } from '../../shell/grammar.js';
import { bash } from '../../tools/builtin/bash.js';
import { REPORT_FLAKY_TEST } from '../../tools/builtin/report-flaky-test.js';
import type { Tool } from '../../tools/tool.js';
import { isReadOnlyCommand } from '../../workspace/read-only-commands.js';

const PACKAGES = /node_modules|site-packages|venv\b|\bvendor\b/;

/** Whether a call must wait for the install. One that only reads the repository does not, so a question waits for nothing. */
export function needsDependencies({ name, effect }: Tool, input: unknown): boolean {
  const values = Object.entries(input ?? {}).filter(([key]) => /^(path|command)$/.test(key));
  const texts = values.map(([, value]) => String(value));
  if (texts.some((text) => PACKAGES.test(text))) return true;
  // Its command is judged by the programs that are installed.
  if (effect !== 'runs') return name === REPORT_FLAKY_TEST;
  const commands = name === bash.name ? simpleCommandsOf(texts[0] ?? '') : undefined;
  return !commands?.every((command) => isReadOnlyCommand(command) || command.startsWith('cd '));
}
