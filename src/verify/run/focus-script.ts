// Narrows a script with logic in it, such as a whole `run:` block of CI, to the chosen tests. The logic stays as written.
import { everyCall, type ShellCall } from '../../shell/expand.js';
import { isLiteral } from '../../shell/parse.js';
import type { Selection } from '../runners/runner.js';
import { commandOfParts, isPlainCd, partsOfCall, type CheckPart, type PartWord } from './check-steps.js';
import { focusedSteps, isSkippable } from './focus-steps.js';

const moves = ({ words }: ShellCall): boolean => /^(cd|pushd|popd)$/.test(words[0] ?? '');

/** Tests are named from the runner's folder, so that must be certain. */
function losesFolder(call: ShellCall): boolean {
  if (/^(source|\.|eval)$/.test(call.words[0] ?? '')) return everyCall(call.inner).some(moves);
  const { command, script } = call.origin;
  if (!moves(call) || command.isSubstituted) return false;
  return call.isConditional || script.definesFunction || !(call.words.join(' ') === 'popd' || isPlainCd(call));
}

/** Nothing if a variable stands for no word or for several, or the command reads a here-document. */
function stepsOfPart(call: ShellCall): CheckPart[] | undefined {
  const { words, redirections } = call.origin.command;
  const isUnclear = words.length !== call.written.length || words.some(({ source }) => /(^|[=:])~/.test(source));
  if (isUnclear || redirections.some((each) => each.includes('<<'))) return undefined;
  const own = words.map((word, at): PartWord =>
    isLiteral(word) ? word : { ...word, text: call.written[at] ?? '', hasVariable: true },
  );
  return partsOfCall(call, [{ words: own, redirections: [] }]);
}

/** A variable that the runner took for a file to test may as well hold options, or another folder. */
function dropsVariable(before: CheckPart[], after: CheckPart[]): boolean {
  const wordsOf = (steps: CheckPart[]): PartWord[] => steps.flatMap(({ commands }) => commands[0]?.words ?? []);
  const kept = wordsOf(after);
  return wordsOf(before).some((word) => word.hasVariable && !word.source.startsWith('-') && !kept.includes(word));
}

function focusedPart(call: ShellCall, steps: CheckPart[], selection: Selection): string | undefined {
  const focused = focusedSteps(steps, selection);
  const isExpanded = steps[0]?.call !== call;
  const { command, directory } = call.origin;
  // Written out, a package script may begin with `cd`, after which `$PWD` is another folder.
  if (!focused || (isExpanded ? !command.words.every(isLiteral) : dropsVariable(steps, focused))) return undefined;
  const text = commandOfParts(focused, { directory });
  // A package script's folder and PATH must not outlast it.
  return [isExpanded ? `(${text})` : text, ...command.redirections].join(' ');
}

/** Whether `true` can stand in for it: nothing reads its output, and no branch hangs on its exit code. */
function standsAlone({ origin: { command } }: ShellCall, next?: ShellCall): boolean {
  const joints = [command.after, next?.origin.command.after];
  const isJoined = joints.includes('|') || joints.includes('||');
  return !isJoined && !command.isConditional && command.redirections.length === 0 && command.words.every(isLiteral);
}

/** After `|| true`, the exit code would say nothing of the chosen tests. */
const hidesFailure = (call: ShellCall, next?: ShellCall): boolean =>
  call.isBackground || (next?.origin.command.after === '||' && next.words[0] !== 'exit');

/** `calls` are those of `script`. Nothing if no runner in it can run only the selection. */
export function focusedScript(script: string, calls: ShellCall[], selection: Selection): string | undefined {
  const own = calls.filter(({ origin }) => !origin.command.isSubstituted);
  if (!own[0]?.origin.script.isComplete || own.some(losesFolder)) return undefined;
  const parts = own.map((call, index) => {
    const [steps, next] = [stepsOfPart(call) ?? [], own[index + 1]];
    const focused = hidesFailure(call, next) ? undefined : focusedPart(call, steps, selection);
    const isLeftOut = steps.length > 0 && steps.every(isSkippable) && standsAlone(call, next);
    return { ...call.origin.command, focused, text: focused ?? (isLeftOut ? 'true' : undefined) };
  });
  if (!parts.some(({ focused }) => focused)) return undefined;
  return parts.reduceRight(
    (whole, { start, end, text }) => (text ? whole.slice(0, start) + text + whole.slice(end) : whole),
    script,
  );
}
