// How far a command of CI is from the one that a contributor would type.
import type { Role } from '../project.js';
import { needsBrowser, roleOfName, spaced, toolchainOf } from './classify.js';
import type { CiCommand } from './commands.js';
import type { CiJob } from './workflows.js';

/** From this on, a check is narrowed or a variant of another. */
export const LESS_PLAIN_FROM = 10;
/** From this on, a check belongs to a job with some other purpose. */
export const SIDE_JOB = 100;

const SPECIAL =
  /\b(bench\w*|fuzz\w*|e2e|end to end|playwright|cypress|docs?|documentation|website|storybook|examples?|nightly|miri|valgrind|[amt]san|ubsan|saniti[sz]\w+|cross(?! env)|wasm\w*|android|native image|external|downstream|mutation|mutants|smoke|release|publish|deploy|codeql|size|perf|musl|reproducible)\b/;
const LESS_PLAIN =
  /\b(cov|cover|coverage|codecov|integration|legacy|compat\w*|min\w*|msrv|lowest|latest|subset|browser|warnings|old|multiple|beta|canary|unstable|experimental|no default|windows|macos)\b/g;
const NARROWED =
  / (--(manifest-path|bin|lib|doc|projects|package|filter|test|tests|target|activate-profiles)|-(p|k|m|pl|run))[ =]/g;

/** The words by which a command says what it is for: its programs, tasks and folder, but no file that it is given. */
function labelOf({ calls, directory, text }: CiCommand): string {
  const words = calls.flatMap(({ words, tasks, directory: folder }) => [
    folder,
    ...tasks,
    words[0],
    /^(cargo|go|mkdocs|npx)$/.test(words[0] ?? '') ? words[1] : '',
  ]);
  const option = /(?<=-f?)sanitize|(?<= -)(bench|fuzz)\b|(?<=\+)nightly/.exec(text)?.[0];
  const isForOtherSystem = /--target[ =]\w+-\w+-|\bGO(OS|ARCH)=/.test(text);
  const label = [directory, ...words, option, needsBrowser(calls) ? 'e2e' : '', isForOtherSystem ? 'cross' : ''];
  return spaced(label.join(' ').replace(/sphinx-build|mkdocs/, 'docs'));
}

/** The lowest is the plainest. */
export function oddnessOf(command: CiCommand, job: CiJob, role: Role | undefined): number {
  const { step, text, env } = command;
  const toolchain = job.steps.map(
    ({ uses, with: inputs }) => `${/@nightly/.exec(uses)?.[0] ?? ''} ${inputs.toolchain ?? ''}`,
  );
  const place = spaced(
    [
      job.file.split('/').at(-1),
      job.id,
      ...toolchain,
      /sanitize/.exec(Object.values(env).join())?.[0],
      env.GOARCH && 'cross',
    ].join(' '),
  );
  const count = (pattern: RegExp, within: string): number => within.match(pattern)?.length ?? 0;
  const isNamedForIt = roleOfName(job.id) === role || /^(ci|build|main)$/.test(job.id);
  return (
    (SPECIAL.test(place) ? SIDE_JOB : 0) +
    LESS_PLAIN_FROM * count(LESS_PLAIN, `${place} ${spaced(text)}`) +
    LESS_PLAIN_FROM * count(NARROWED, text.replace(/python\S* -m|coverage run.* -m/, '')) +
    (step.mayFail ? 40 : 0) +
    (job.container ? 20 : 0) +
    (job.isLinux ? 0 : SIDE_JOB) +
    (isNamedForIt ? 0 : 2) +
    (toolchainOf(command.calls) ? 0 : 4) +
    (/ --features|:\w/.test(text) ? 1 : 0)
  );
}

/** The word that makes it a benchmark, a build of the docs or the like. The working directory's own name is none. */
export const specialKind = (command: CiCommand, directory: string): string | undefined =>
  SPECIAL.exec(labelOf(command).replace(spaced(directory), ''))?.[0];
