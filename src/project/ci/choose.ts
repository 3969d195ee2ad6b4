// Takes one plain instance of each check, with what it needs, and says why the rest is left out.
import { foldersUpFrom } from '../../shell/folders.js';
import type { LeftOut } from '../project.js';
import { roleOfStep, type Candidate } from './candidates.js';
import { optionValue } from './expand.js';
import { LESS_PLAIN_FROM, SIDE_JOB } from './plainness.js';

const isInside = (folder: string, parent: string): boolean => foldersUpFrom(folder).includes(parent);

/** Two commands with the same key are instances of one check. */
function keysOf({ findings, toolchain, folder, command, role: main }: Candidate): string[] {
  const member =
    toolchain === 'node' && optionValue(command.calls[0]?.words ?? [], /^(--filter|--workspace|workspace)$/);
  // A test script may lint only on some condition, so it does not stand for the linter.
  const checks = findings.filter(({ role }) => (main === 'test' ? role === 'test' : role !== 'build'));
  return (checks.length > 0 ? checks : findings).map(({ role, tool }) =>
    role === 'test' || role === 'build' ? `${role} ${toolchain} ${folder} ${member || ''}` : `${tool} ${folder}`,
  );
}

function concerns({ folder, command }: Candidate, directory: string): boolean {
  const names = (word: string): boolean =>
    isInside(word.replace(/^(.*=)?(\.\/)?/, '').replace(/^\/.*|\/$/, '') || '.', directory);
  return isInside(folder, directory) || command.calls.some(({ words }) => words.some(names));
}

/** In CI's order, but a job that only builds goes first, since the others may use what it built. */
export function choose(all: Candidate[], directory: string): Candidate[] {
  const usable = all.filter(({ reason, job }) => !reason && job.isLinux);
  const taken = new Set<Candidate>();
  const covered = new Set<string>();
  const take = (candidate: Candidate): void => {
    taken.add(candidate);
    for (const key of keysOf(candidate)) covered.add(key);
  };
  const isNew = (candidate: Candidate): boolean => keysOf(candidate).some((key) => !covered.has(key));
  const ranked = usable
    .filter((each) => each.kind === 'check' && concerns(each, directory))
    .filter(
      ({ oddness, role, job }) =>
        oddness < SIDE_JOB || (role !== 'test' && role !== 'build' && /lint|format|style/.test(job.id)),
    )
    .sort((a, b) => a.oddness - b.oddness);
  for (const test of ranked.filter(({ role }) => role === 'test')) {
    const mayRepeat = !test.toolchain && [...taken].some(({ folder }) => folder === test.folder);
    if (!mayRepeat && isNew(test)) take(test);
  }
  // Two steps of one job with the same tool look at different files.
  const isBeside = (other: Candidate): boolean =>
    other.oddness < LESS_PLAIN_FROM &&
    other.toolchain !== 'rust' &&
    [...taken].some(({ job, role }) => job === other.job && role === other.role);
  for (const other of ranked.filter(({ role }) => role !== 'test' && role !== 'build')) {
    if (isNew(other) || isBeside(other)) take(other);
  }

  const isNeeded = (candidate: Candidate, byTest = false): boolean =>
    (isInside(directory, candidate.folder) || concerns(candidate, directory)) &&
    all
      .slice(all.indexOf(candidate))
      .some((later) => later.job === candidate.job && taken.has(later) && (!byTest || later.role === 'test'));
  // Cargo and Go build what they test, so one build of theirs is enough.
  const isRepeat = (build: Candidate): boolean => /^(rust|go)$/.test(build.toolchain ?? '') && !isNew(build);
  for (const build of usable) if (build.role === 'build' && isNeeded(build) && !isRepeat(build)) take(build);
  const isTested = ({ toolchain }: Candidate): boolean =>
    /^(jvm|c)$/.test(toolchain ?? '') && all.some((each) => each.role === 'test' && each.toolchain === toolchain);
  for (const build of ranked) if (build.role === 'build' && isNew(build) && !isTested(build)) take(build);

  for (const each of usable) {
    const isOwnScript = each.kind === 'unknown' && each.command.calls.some(({ tasks }) => tasks.length > 0);
    if (each.kind === 'install' || each.kind === 'prepare' ? isNeeded(each) : isOwnScript && isNeeded(each, true))
      taken.add(each);
  }
  const chosen = all.filter((candidate) => taken.has(candidate));
  const onlyBuilds = ({ job }: Candidate): boolean =>
    chosen.every((each) => each.job !== job || each.kind !== 'check' || each.role === 'build');
  return [...chosen.filter(onlyBuilds), ...chosen.filter((each) => !onlyBuilds(each))];
}

function reasonFor(candidate: Candidate, directory: string): string {
  if (candidate.reason) return candidate.reason;
  if (!concerns(candidate, directory)) return `it is not for ${directory} alone`;
  if (candidate.kind !== 'check') return 'it is not known as a check, and no check that runs needs it';
  if (candidate.oddness >= SIDE_JOB) return 'its job has a special purpose';
  return `one plain ${candidate.role} command is enough`;
}

/** Each command once, without those that run anyway. */
export function leftOutOf(all: Candidate[], taken: Candidate[], directory: string): LeftOut[] {
  const textOf = ({ command, folder }: Candidate): string => `${folder} ${command.text}`;
  const seen = new Set(taken.map(textOf));
  const jobs = new Set(taken.map(({ job }) => job));
  const left: LeftOut[] = [];
  for (const candidate of all) {
    const { job, kind, command, folder } = candidate;
    const isElsewhere = !concerns(candidate, directory) && !isInside(directory, folder);
    const onlyReports = kind === 'unknown' && /GITHUB_(OUTPUT|STEP_SUMMARY)/.test(command.text);
    const isMinor = onlyReports || (kind === 'install' && (!candidate.reason || !jobs.has(job)));
    if (seen.has(textOf(candidate)) || isMinor || (!job.isLinux && kind !== 'check')) continue;
    // One line stands for all that a job does with sudo, with Docker, or on another system.
    const group =
      !job.isLinux || (!candidate.role && candidate.reason)
        ? `${job.source} ${job.isLinux && candidate.reason}`
        : undefined;
    if (group && seen.has(group) && !/publishes/.test(group)) continue;
    seen.add(textOf(candidate)).add(group ?? '');
    const isPublishing = /publishes|sudo/.test(candidate.reason ?? '');
    const isNamedCheck = roleOfStep(command.step.name) !== undefined || /lint|style/.test(job.source);
    const mayCheck =
      kind === 'unknown' && !isPublishing && (isNamedCheck || command.calls.some(({ tasks }) => tasks.length > 0));
    left.push({
      command:
        command.directory === directory || command.calls.length === 0
          ? command.text
          : `cd ${command.directory} && ${command.text}`,
      source: job.source,
      reason: job.isLinux ? reasonFor(candidate, directory) : 'it does not run on Linux',
      role: isElsewhere ? undefined : (candidate.role ?? (mayCheck ? 'lint' : undefined)),
    });
  }
  return left;
}
