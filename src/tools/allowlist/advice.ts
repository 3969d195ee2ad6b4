// What the model is told of the wide allowlist: a summary at the start, and the nearest allowed command on a refusal.
import { listOf } from '../../programs/program.js';
import { isPublishCommand, isPublishScript } from '../../programs/publishing.js';
import { hasVerb, isNeverAllowed, rowOf, withoutVersion } from '../../programs/table.js';
import type { Word } from '../../shell/grammar.js';
import { plainWord } from '../../shell/parse.js';
import { packageScripts, packageTask } from '../../shell/tasks/package-scripts.js';
import { programName } from '../../shell/words.js';
import { leadingWrapper } from '../../shell/wrappers.js';
import { allowsCommand, isAvailable, projectPrograms, type AllowlistContext } from './decide.js';

const MAX_SCRIPTS = 8;
const INSTEAD = new Map([
  ['sed', "`sed -n '10,20p' FILE` to print, or edit_file"],
  ['awk', '`cut`, `grep` or `sed -n`'],
  ['rg', '`grep -rn`'],
  ['tree', '`find` or list_files'],
  ['xxd', '`od -c FILE`'],
  ['chmod', '`chmod +x FILE`'],
  ['touch', 'write_file'],
  ['tee', 'write_file'],
  ['cp', 'write_file'],
  ['mv', 'move_file'],
  ['rm', 'delete_file'],
  ['sh', '`sh FILE`, or the command itself'],
  ['bash', '`bash FILE`, or the command itself'],
  ['git', '`git diff`, `git log`, `git show` or `git restore FILE`. The harness commits and pushes'],
]);

const quoted = (commands: readonly string[]): string => commands.map((command) => `\`${command}\``).join(', ');
const offered = (context: AllowlistContext): string[] =>
  projectPrograms(context).filter((name) => isAvailable(name, context));

export function describeAllowed(context: AllowlistContext): string {
  const programs = offered(context).join(', ');
  return `${programs && `${programs}, `}the project's scripts, installed programs and formatters, NAME=value prefixes, read-only tools (ls, cat, grep, find, sed -n, git diff, git log and the like), mkdir, chmod +x, git restore`;
}

/** The same arguments with another program or spelling: `python3` for `python`, `npm run x` for `pnpm x`. */
function respelled(words: readonly Word[], context: AllowlistContext): string | undefined {
  const texts = words.map(({ text }) => text);
  const name = programName(texts[0]);
  const [task] = packageTask(texts) ?? [];
  const starts = [name, `./${name}`, `./${name}w`, `vendor/bin/${name}`, `${name}3`, withoutVersion(name)];
  const candidates = [
    ...starts.map((start) => [plainWord(start), ...words.slice(1)]),
    ...(task && /^[\w:.-]+$/.test(task) ? [['npm', 'run', task].map(plainWord)] : []),
  ];
  const allowed = candidates.find((command) => allowsCommand(command, context));
  return allowed?.map(({ source }) => source).join(' ');
}

export function adviceOn(whole: readonly Word[], context: AllowlistContext): string {
  const skipped = (words: readonly Word[], depth = 0): readonly Word[] => {
    const wrapper = depth < 8 && leadingWrapper(words.map(({ text }) => text));
    return wrapper ? skipped(words.slice(wrapper.length), depth + 1) : words;
  };
  const command = skipped(whole);
  const words = command.map(({ text }) => text);
  const name = programName(words[0]);
  const instead = INSTEAD.get(name);
  const nearest = respelled(command, context);
  if (nearest) return `Nearest allowed: ${quoted([nearest])}.`;
  if (instead) return `Nearest allowed: ${instead}.`;

  const { verbs, networkVerbs } = rowOf(words) ?? {};
  const isMissing = !isNeverAllowed(name) && !isAvailable(name, context) && !words[0]?.includes('/');
  const isInstall = hasVerb(words, listOf(networkVerbs));
  const reason = [
    isPublishCommand(words) && 'Nothing may be published or deployed. ',
    isMissing && `${name} is not installed. `,
    isInstall &&
      !context.canInstall &&
      'Commands have no network. To change packages, use the dependencies tool if you have it. ',
  ].find(Boolean);
  const scripts = packageTask(words) ? packageScripts(context.files, context.directory) : new Map<string, string>();
  const names = [...scripts.keys()]
    .filter((script) => !isPublishScript(script, context.directory, context.files))
    .map((script) => `run ${script}`);
  const others = offered(context).includes(withoutVersion(name))
    ? [...names, ...listOf(verbs)].slice(0, MAX_SCRIPTS)
    : [];
  const allowed =
    others.length > 0
      ? `Nearest allowed: ${quoted(others.map((verb) => `${name} ${verb}`))}`
      : `Allowed: ${describeAllowed(context)}`;
  return `${reason || ''}${allowed}.`;
}
