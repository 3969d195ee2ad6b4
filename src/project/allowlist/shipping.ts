// Recognises commands that publish, deploy or release, and programs that no project's say-so allows.
import { stepsOf, unwrapped } from '../../workspace/command-purpose.js';
import { operandsOf, purposeOfProgram, wordsOfName } from '../../workspace/programs.js';
import { programName } from '../../shell/wrappers.js';

const SHIPS = /^(pre|post)?(publish|deploy|upload|push)$/;
const RELEASES = /^(pre|post)?release$/;
const SHIPPING_PROGRAM = /^(np|twine|goreleaser|vercel|netlify|firebase|surge|gh-pages|kubectl|helm|aws|gcloud|az)$/;
const NETWORK_PROGRAM = /^(curl|wget|httpx?|ssh|scp|sftp|ftp|rsync|nc|telnet|ping|dig|gh|docker|podman|uvx|pipx)$/;
/** A check may use these, which does not make them programs of the project. */
const SYSTEM_PROGRAM =
  /^(sudo|apt|apt-get|touch|lsof|rm|cp|mv|ln|tee|xargs|awk|perl|eval|exec|source|kill|env|timeout)$/;

export const isNeverAllowed = (program: string): boolean =>
  [SHIPPING_PROGRAM, NETWORK_PROGRAM, SYSTEM_PROGRAM].some((pattern) => pattern.test(program));

/** Of a script, a task or a subcommand. `test:deploy` only tests, and `build:release` only builds. */
export function isShippingName(name: string): boolean {
  const words = wordsOfName(name);
  const [first = ''] = words;
  if (/^(test|lint|check)$/.test(first) && !words.includes('and')) return false;
  const builds = /^(build|assemble|compile)$/.test(first) && !words.includes('and');
  return words.some((word) => SHIPS.test(word) || (!builds && RELEASES.test(word)));
}

/** By the name of its program or script file, or by its subcommand. */
export function ships(command: readonly string[]): boolean {
  const words = unwrapped(command);
  const program = programName(words[0]);
  if (SHIPPING_PROGRAM.test(program)) return true;
  // `pytest publish` picks tests, and `prettier release` formats a folder.
  if (/^(check|edit)$/.test(purposeOfProgram(words) ?? '')) return false;
  const operands = operandsOf(words).filter((word) => !/^(run|run-script|task)$/.test(word));
  return [program, ...operands.slice(0, 1).filter((word) => !/[/\s]|\.\w{1,4}$/.test(word))].some(isShippingName);
}

/** Of a package script, with its hooks and the scripts that it starts. */
export function scriptShips(name: string, scripts: ReadonlyMap<string, string>, seen = new Set<string>()): boolean {
  if (seen.has(name)) return false;
  seen.add(name);
  const steps = [`pre${name}`, name, `post${name}`].flatMap((key) => stepsOf(scripts.get(key) ?? ''));
  const started = steps
    .filter(([program]) => /^(npm|pnpm|yarn|bun|npm-run-all2?|run-[sp])$/.test(programName(program)))
    .flatMap((step) => step.filter((word) => scripts.has(word)));
  return isShippingName(name) || steps.some(ships) || started.some((other) => scriptShips(other, scripts, seen));
}
