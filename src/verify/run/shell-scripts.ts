// Reads a check's shell script line by line, to see what a failing test keeps from running.
import path from 'node:path';
import { programName } from '../../shell/wrappers.js';
import { stepsOf, type Step } from './check-steps.js';
import { readPlainFile } from '../plain-file.js';

const LARGEST_SCRIPT = 64 * 1024;
const STOPS_AT_FAILURE = /^(\s*set|#!\S+) .*(?<=\s)(-[a-z]*e[a-z]*|errexit)\b/m;
const CHECKS_NOTHING = /^(echo|printf|rm|mv|cp|cat|kill|true|fi|done|esac|else|\})$/;

/** The commands of the script that `step` starts, if it runs tests and a failure ends it. */
export function stepsOfShellScript(root: string, { bare, directory }: Step): Step[] | undefined {
  const isShell = /^(ba|da|z)?sh$/.test(programName(bare[0]));
  const file = isShell ? bare.slice(1).find((word) => !word.startsWith('-')) : bare[0];
  if (!file || path.isAbsolute(file) || !(isShell || file.includes('/'))) return undefined;
  const script = readPlainFile(root, path.join(directory, file), LARGEST_SCRIPT) ?? '';
  if (!isShell && !/^#!.*sh\b/.test(script)) return undefined;
  const stops = STOPS_AT_FAILURE.test(script) || (isShell && /^-[a-z]*e/.test(bare[1] ?? ''));
  const lines = script.replace(/\\\r?\n/g, ' ').split(/\r?\n/);
  const steps = lines
    .filter((line) => !/^\s*(#|$)/.test(line))
    // Only the programs matter here, and the grammar refuses variables.
    .map((line) => line.replace(/\$(\{[^}]*\}|[\w@*]+)/g, '').replace(/\|\|\s*exit\b.*/, ''))
    .flatMap((line) => stepsOf(line, { root, directory }) ?? [])
    .filter((step) => !CHECKS_NOTHING.test(step.bare[0] ?? ''));
  const isChained = /&&|\|\|\s*exit\b/.test(lines.filter((line) => !/^\s*cd /.test(line)).join('\n'));
  return (stops || isChained) && steps.some(({ test }) => test) ? steps : undefined;
}
