// What hides a flaky failure in place of fixing it. No run can tell the two apart, so this reads the change, and a
// doubt costs only the tick.
import { toolchainOfLock } from '../../project/packages/locked.js';
import { decoded } from '../../text/manifests.js';
import { isCode, isDocument, isTestFile } from './file-kinds.js';
import { SourceText } from './source-text.js';
import { testChanges } from './test-changes.js';
import { unpaired, type FileChange } from './test-versions.js';

const WAITS_OR_REPEATS =
  /retr(?:y|ies|ied)|re-?runs?|attempts?|\btries\b|flaky(?!\w)|sleep|\bdelay|set(?:Timeout|Interval)|waitForTimeout|time\.After\b/i;
/** In a test, these are a retry or a skip by another name. */
const CARRIES_ON = /\b(?:for|while|loop|catch|except|rescue|recover)\b|\bif\b.*\breturn\b|\|\|\s*true\b/;

function suspectLines(path: string, bytes: string): string[] {
  const text = decoded(bytes);
  const lines = (isCode(path) ? new SourceText(path, text).code : text).split('\n');
  const isSuspect = (line: string): boolean =>
    WAITS_OR_REPEATS.test(line) || (isCode(path) && isTestFile(path) && CARRIES_ON.test(line));
  return lines.filter(isSuspect).map((line) => line.replace(/\s+/g, ''));
}

export function filesWithWorkarounds(files: readonly FileChange[]): string[] {
  const skipping = testChanges(files, []).skipped.map(({ path }) => path);
  const addsOne = ({ path, oldText, newText }: FileChange): boolean =>
    unpaired(suspectLines(path, oldText), suspectLines(path, newText), (line) => line)[1].length > 0;
  const suspect = files.filter(({ path }) => !isDocument(path) && !toolchainOfLock(path)).filter(addsOne);
  return [...new Set([...skipping, ...suspect.map(({ path }) => path)])];
}
