// Decides what a command of the model's is for, and so whether what it writes belongs to the change.
import {
  asksForUpdate,
  comparesFiles,
  purposeOfName,
  purposeOfProgram,
  strongest,
  type Purpose,
} from '../programs/purpose.js';
import { expandCommand, expandScript, type ShellCall, type ScriptFiles } from '../shell/expand.js';
import { isPlainInstall, onlyPackageScripts, packageTask } from '../shell/tasks/package-scripts.js';
import { isAssignment, programName, type Words } from '../shell/words.js';
import { INTERPRETER } from '../shell/wrappers.js';

export interface ProjectCommands {
  /** The configured and the detected checks. */
  checks: readonly string[];
  /** Where the command runs, from the root. */
  directory: string;
  files: ScriptFiles;
}

/** These write nothing that could be meant to stay, unlike `cp` or `sed`. */
const ONLY_PREPARES = /^(cd|echo|true|rm|rimraf|mkdir|export|set|)$/;

const working = (calls: readonly ShellCall[]): ShellCall[] =>
  calls.filter(({ words }) => !ONLY_PREPARES.test(programName(words[0])));

/** What an install's lifecycle scripts do is not what the install is for. */
const partsOf = (call: ShellCall): ShellCall[] => (isPlainInstall(call.words) ? [] : working(call.inner));

/** A Makefile or a shell script goes by its name, since one line of it says little about the whole. */
const callsOf = (check: string, { directory, files }: ProjectCommands): ShellCall[] =>
  working(expandScript(check, directory, onlyPackageScripts(files)));

/** A wrapper's own options do not count, as in `python -u -m pytest`. */
const isToldToUpdate = ({ written, words }: ShellCall): boolean =>
  asksForUpdate([...written.filter(isAssignment), ...words]);

function knownPurpose(call: ShellCall): Purpose | undefined {
  const task = packageTask(call.words);
  const inner = partsOf(call).map(knownPurpose);
  const together = inner.includes(undefined) ? undefined : strongest(inner);
  // `sh -c` and `run-s` have no name of their own to go by.
  const named = task ? purposeOfName(task[0] ?? '') : purposeOfProgram(call.words);
  const purpose = named === 'check' && inner.includes('update') ? 'update' : (named ?? together);
  return purpose === 'check' && isToldToUpdate(call) ? 'update' : purpose;
}

/** The steps of the package scripts that it starts, and then itself. */
const withParts = (call: ShellCall): ShellCall[] => [...partsOf(call).flatMap(withParts), call];

/** `npm t` is `npm run test`, and `./a.js` is `a.js`. */
function canonical({ words }: ShellCall): Words {
  const task = packageTask(words);
  return task ? ['npm', 'run', ...task] : words.map((word) => word.replace(/^\.\//, ''));
}

function isPartOfCheck(call: ShellCall, project: ProjectCommands): boolean {
  const words = canonical(call);
  const checks = project.checks.map((check) => callsOf(check, project).flatMap(withParts));
  return checks.some((parts, checkIndex) =>
    parts.some((part, index) => {
      if (INTERPRETER.test(part.words.join(' ')) || canonical(part).some((word, at) => word !== words[at]))
        return false;
      // That `make` is a check says nothing of `make docs`.
      const known = knownPurpose(part);
      if (known) return known === 'check' || known === 'update';
      // In `sh schema.sh && git diff --exit-code`, the first part is a generator and only the second checks.
      const later = [...parts.slice(index + 1), ...(checks[checkIndex + 1]?.slice(0, 1) ?? [])];
      const next = later.find((other) => comparesFiles(other.words) || knownPurpose(other) === 'check');
      return !next || !comparesFiles(next.words);
    }),
  );
}

function purposeOfCall(call: ShellCall, project: ProjectCommands): Purpose | undefined {
  const known = knownPurpose(call);
  // A configured check stays one even if its script fixes things along the way.
  const mayBeCheck = known === undefined || (known === 'update' && packageTask(call.words));
  if (!mayBeCheck || !isPartOfCheck(call, project)) return known;
  return isToldToUpdate(call) ? 'update' : 'check';
}

/** Of one simple command. Nothing means any other program, whose writes are taken to be meant. */
export function purposeOf(command: Words, project: ProjectCommands): Purpose | undefined {
  const [call] = expandCommand(command, project.directory, onlyPackageScripts(project.files));
  return call && purposeOfCall(call, project);
}

/** Of a configured check that is run whole. */
export function purposeOfCheck(check: string, project: ProjectCommands): Purpose {
  const [first, ...rest] = callsOf(check, project).map((call) =>
    comparesFiles(call.words) ? 'check' : purposeOfCall(call, project),
  );
  if (rest.some((purpose) => purpose !== first)) return 'check';
  return first ?? 'edit';
}
