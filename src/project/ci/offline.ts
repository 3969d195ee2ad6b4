// Checks have no network, so what a command would download as it runs is fetched in set-up.
import { programName } from '../../shell/words.js';
import { everyCall, optionValue, type Call } from './expand.js';
import { MAVEN_NO_TESTS } from '../ecosystems/jvm.js';
import type { Role } from '../project.js';

interface Offline {
  /** What to run as the check. Nothing if it cannot run on the changed files without the network. */
  check?: string;
  prepare?: string;
}

const INSTALLS = /^(tox|nox|pip3? install|uv pip)( |$)/;
const DOWNLOADS =
  /^(pre-commit|prek|mvnw?|gradlew?|sbt|uvx|pipx|go install|go run \S+@\S+|hatch|uv sync|(cargo|npm|pnpm|yarn|bun|bundle|poetry) (install|ci))( |$)/;

const lineOf = ([program, ...args]: readonly string[]): string => [programName(program), ...args].join(' ');

const beforeArguments = (text: string, options: string): string => text.replace(/(?= -- )|$/, ` ${options}`);

/** Set-up runs on the base branch, so tests of a copy that it installed would never see the change. */
export function withEditableInstall(text: string): string {
  const plain = text.replace(/\bsetup\.py (install|develop)\b.*/, '-m pip install .').replace(/ --no-editable\b/, '');
  if (!/\bpip[\d.]* install /.test(plain)) return plain.replace(/(playwright install.*) --with-deps/, '$1');
  return plain
    .replace(/ \S*dist\/\S*(\.whl|\.tar\.gz|\*)\S*/, ' .')
    .replace(
      /(?<! -[ercft]| --(?:editable|find-links|target)) (?=["']?\.(?:\/[\w./-]*)?(?:\[[^\]]*\])?["']?(?:\[[^\]]*\])?(?: |$))(?!\S*\.(?:txt|whl|gz)\b)/g,
      ' -e ',
    );
}

function tox(text: string): Offline {
  // The machine has one Python, whichever CI names.
  const plain = text
    .replace(/ --py[ =]\S+| --skip-pkg-install| --installpkg[ =]\S+/g, '')
    .replace(/(?<=-e ?)py[\d.]+(?![\w.])/, 'py');
  const withOptions = (options: string): string =>
    beforeArguments(plain, /tox\b.* -[efm]|TOXENV=/.test(plain) ? options : `-e py ${options}`);
  // An editable install, or the check would test the copy that set-up made of the base branch.
  return { prepare: withOptions('--develop --notest'), check: withOptions('--develop --skip-pkg-install') };
}

/** `tox -e a,b` as one command for each environment. */
export function oneEnvironmentEach(text: string): string[] {
  const list = /\btox\b.* -e ?([\w.-]+(?:,[\w.-]+)+)/.exec(text)?.[1];
  return list ? list.split(',').map((name) => text.replace(list, name)) : [text];
}

/** `text` is one simple command, and `call` is what it runs. */
function ofProgram(text: string, call: Call, role: Role | undefined): Offline | undefined {
  const line = lineOf(call.words);
  if (/^tox\b/.test(line)) return tox(text);
  // A nox session installs a copy of the project, which a later run without the network would go on testing.
  if (/^nox\b/.test(line))
    return role === 'test'
      ? {}
      : { prepare: beforeArguments(text, '--install-only'), check: beforeArguments(text, '-R') };
  if (/^(pre-commit|prek) run\b/.test(line)) {
    const check = text.replace(/--from-ref[ =]\S+ --to-ref[ =]\S+/, '--all-files');
    return { prepare: text.replace(/\b(pre-commit|prek)(\S*) run\b.*/, '$1$2 install-hooks'), check };
  }
  // These fetch a plugin only when they reach it.
  if (/^mvnw? /.test(line))
    return {
      prepare: `${text} ${role === 'test' ? `${MAVEN_NO_TESTS} ` : ''}--fail-never`,
      check: `${text} --offline`,
    };
  if (/^gradlew? /.test(line)) return { prepare: `${text} --continue || true`, check: `${text} --offline` };
  const module = /^go run (\S+@\S+)/.exec(text);
  if (!module?.[1]) return undefined;
  const program = programName(module[1].replace(/(\/v\d+)?@.*/, ''));
  return { prepare: `go install ${module[1]}`, check: text.replace(module[0], program) };
}

function ofRunner(text: string, call: Call, isInstalled: (name: string) => boolean): Offline | undefined {
  const program = call.words[0] ?? '';
  const uvOptions = /^uv run((?: --?[\w-]+(?:=\S+| (?!-)\S+(?= ))?)*)/.exec(text)?.[1];
  if (uvOptions !== undefined && /--(with|isolated|group|extra|all-|only-|package|dev)/.test(uvOptions)) {
    return {
      prepare: `${text.slice(0, text.lastIndexOf(` ${program}`))} ${program} --version || true`,
      check: `UV_OFFLINE=1 ${text}`,
    };
  }
  const once = `${text} || true`;
  if (/^(uvx|uv tool run) /.test(text)) return { prepare: once, check: `UV_OFFLINE=1 ${text}` };
  if (/^(pipx run|(pnpm|yarn) dlx|hatch|sbt) /.test(text)) return { prepare: once, check: text };
  const name = optionValue(call.written.slice(0, 3), /^--package$/) ?? program;
  if (!/^(npx|bunx) /.test(text) || (isInstalled(name) && !text.includes(`${program}@`))) return undefined;
  return { prepare: once, check: text.replace(/^npx /, 'npx --offline ') };
}

export function offline(
  { text, isSimple }: { text: string; isSimple: boolean },
  calls: Call[],
  role: Role | undefined,
  isInstalled: (name: string) => boolean,
): Offline {
  const [call] = calls;
  const known = isSimple && call && (ofProgram(text, call, role) ?? ofRunner(text, call, isInstalled));
  if (known) return { ...known, check: known.check?.replace(/^uvx /, 'UV_OFFLINE=1 uvx ') };
  const lines = everyCall(calls).flatMap(({ words, written }) => [lineOf(words), lineOf(written)]);
  if (role === 'test' && lines.some((line) => INSTALLS.test(line))) return {};
  const downloads = lines.some((line) => INSTALLS.test(line) || DOWNLOADS.test(line));
  return { prepare: downloads ? `{ ${text}; } || true` : undefined, check: text };
}
