// What the model is told of the wide allowlist: a summary at the start, and the nearest allowed command on a refusal.
import { parseCommandLine, type Word } from '../../shell/grammar.js';
import { packageTask } from '../../workspace/command-purpose.js';
import { operandsOf } from '../../workspace/programs.js';
import { leadingWrapper, programName } from '../../shell/wrappers.js';
import { allowsCommand, isAvailable, projectPrograms, type Place } from './decide.js';
import { isNeverAllowed, scriptShips, ships } from './shipping.js';
import { programNamed, withoutVersion } from './toolchains.js';

const MOST_SCRIPTS = 8;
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
const offered = (place: Place): string[] => projectPrograms(place).filter((name) => isAvailable(name, place));

export function describeAllowed(place: Place): string {
  const programs = offered(place).join(', ');
  return `${programs && `${programs}, `}the project's scripts, installed programs and formatters, NAME=value prefixes, read-only tools (ls, cat, grep, find, sed -n, git diff, git log and the like), mkdir, chmod +x, git restore`;
}

/** The same arguments with another program or spelling: `python3` for `python`, `npm run x` for `pnpm x`. */
function respelled(words: readonly Word[], place: Place): string | undefined {
  const texts = words.map(({ text }) => text);
  const name = programName(texts[0]);
  const [task] = packageTask(texts) ?? [];
  const starts = [name, `./${name}`, `./${name}w`, `vendor/bin/${name}`, `${name}3`, withoutVersion(name)];
  const candidates = [
    ...starts.map((start) => [start, ...words.slice(1).map(({ source }) => source)].join(' ')),
    ...(task && /^[\w:.-]+$/.test(task) ? [`npm run ${task}`] : []),
  ];
  return candidates.find((line) => {
    try {
      return allowsCommand(parseCommandLine(line)[0]?.commands[0]?.words ?? [], place);
    } catch {
      return false;
    }
  });
}

export function adviceOn(whole: readonly Word[], place: Place): string {
  const skipped = (words: readonly Word[], depth = 0): readonly Word[] => {
    const wrapper = depth < 8 && leadingWrapper(words.map(({ text }) => text));
    return wrapper ? skipped(words.slice(wrapper.length), depth + 1) : words;
  };
  const command = skipped(whole);
  const words = command.map(({ text }) => text);
  const name = programName(words[0]);
  const instead = INSTEAD.get(name);
  const nearest = respelled(command, place);
  if (nearest) return `Nearest allowed: ${quoted([nearest])}.`;
  if (instead) return `Nearest allowed: ${instead}.`;

  const { verbs = [], installs = [] } = programNamed(name) ?? {};
  const isMissing = !isNeverAllowed(name) && !isAvailable(name, place) && !words[0]?.includes('/');
  const isInstall = installs.some((verb) => `${operandsOf(words).join(' ')} `.startsWith(`${verb} `));
  const reason = [
    ships(words) && 'Nothing may be published or deployed. ',
    isMissing && `${name} is not installed. `,
    isInstall && !place.canInstall && 'Nothing can be installed without the network. ',
  ].find(Boolean);
  const scripts = packageTask(words) ? place.scriptsIn(place.directory) : new Map<string, string>();
  const names = [...scripts.keys()].filter((script) => !scriptShips(script, scripts)).map((script) => `run ${script}`);
  const others = offered(place).includes(withoutVersion(name)) ? [...names, ...verbs].slice(0, MOST_SCRIPTS) : [];
  const allowed =
    others.length > 0
      ? `Nearest allowed: ${quoted(others.map((verb) => `${name} ${verb}`))}`
      : `Allowed: ${describeAllowed(place)}`;
  return `${reason || ''}${allowed}.`;
}
