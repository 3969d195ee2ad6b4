// A job as it runs for some entries of its matrix, and which entries need a run of their own.
import path from 'node:path';
import { expandCommand, expandScript, type ShellCall } from '../../shell/expand.js';
import type { ScriptReader } from '../files.js';
import type { DetectOptions, JobState, Script } from '../project.js';
import { isInFolder } from '../steps.js';
import { kindOfAction, scriptsOf } from './actions.js';
import { isUnresolved, RUNNER_TEMP } from './expressions.js';
import { isUnusual } from './matrix.js';
import type { CiStep, Moment, StepTemplate } from './steps.js';
import type { CiJob, JobEntry } from './workflows.js';

/** Holds the repository, as a link, where the checkout has a `path`. */
export const OUTER_WORKSPACE = '/tmp/workspace';
const SHARD = /shard|split|partition|chunk/i;
/** A `shell` whose scripts are not lists of commands. */
const OTHER_LANGUAGE = /\b(python|node|perl|ruby|php|Rscript|julia)(?![a-z-])/;

export const PREVIEW: JobState = {
  root: '/workspace',
  baseCommit: '${{ github.event.pull_request.base.sha }}',
  env: {},
  resultOf: () => undefined,
  isPreview: true,
};
/** As if every step had run and passed nothing on. What is unknown even then, only CI knows. */
const REHEARSAL: JobState = {
  root: PREVIEW.root,
  baseCommit: 'BASE',
  env: {},
  resultOf: () => ({ outcome: 'success', outputs: {} }),
};

/** What a checkout's `ref` comes to where it means the pull request. */
const OWN_REF = /^(HEAD|(refs\/)?pull\/.*|1\/merge|)$/;

/** From the workspace, and empty for that itself. */
export const checkoutFolder = (step: CiStep): string =>
  path.posix.relative(PREVIEW.root, path.posix.resolve(PREVIEW.root, step.with.path ?? '.'));

/** The steps of a job for some entries of its matrix. Each step is that of the first entry that runs it. */
export class JobView {
  /** Where the job checks this repository out, from its workspace. */
  readonly folder: string = '.';
  /** Its actions and scripts, as far as they are known before a run. */
  readonly written: CiStep[];

  constructor(
    readonly job: CiJob,
    readonly entries: readonly JobEntry[],
    private readonly options: DetectOptions,
  ) {
    const rehearse = (): CiStep[] => job.steps.map((template) => this.stepAt(template, REHEARSAL));
    this.written = rehearse();
    const folders = this.written
      .filter((step) => kindOfAction(step.uses) === 'checkout' && !this.otherSourceOf(step))
      .map(checkoutFolder);
    if (!folders.includes('') && !/^\.\.|\$\{\{/.test(folders[0] ?? '..')) {
      this.folder = folders[0] ?? '.';
      this.written = rehearse();
    }
  }

  /** The repository or the ref that a checkout brings, if not the change. After a push, the branch is the change. */
  otherSourceOf({ with: { repository, ref = '' } }: CiStep): string | undefined {
    if (repository) return repository;
    const { event = 'push' } = this.job.trigger ?? {};
    if (event === 'push' || isUnresolved(ref) || OWN_REF.test(ref)) return undefined;
    return ref === REHEARSAL.baseCommit ? 'the base' : ref;
  }

  stepAt(template: StepTemplate, state: JobState): CiStep {
    const [first, ...others] = this.entries.map((entry) => this.#momentOf(entry, state)) as [Moment, ...Moment[]];
    const step = template.at(first);
    if (step.runs !== false) return step;
    return others.map((moment) => template.at(moment)).find(({ runs }) => runs !== false) ?? step;
  }

  /** The position of the first entry that runs it. */
  entryFor(template: StepTemplate): number {
    return this.entries.findIndex((entry) => template.at(this.#momentOf(entry, REHEARSAL)).runs !== false);
  }

  scriptOf({ run, shell, directory, env }: CiStep, state: JobState): Script {
    const { pull, checkout } = this.#momentOf(this.job.entries[0], state);
    const absolute = path.posix.resolve(pull.workspace ?? '', directory);
    // sccache is brought by an action, and without it nothing would compile.
    const usable = Object.entries(env).filter(([, value]) => !isUnresolved(value) && value !== 'sccache');
    return {
      text: run,
      shell,
      directory: isInFolder(absolute, checkout) ? path.posix.relative(checkout, absolute) || '.' : absolute,
      env: {
        GITHUB_ACTIONS: 'true',
        GITHUB_EVENT_NAME: 'pull_request',
        GITHUB_REF: 'refs/pull/1/merge',
        GITHUB_BASE_REF: pull.baseBranch,
        GITHUB_REPOSITORY: pull.repository ?? '',
        GITHUB_WORKSPACE: pull.workspace ?? '',
        RUNNER_OS: 'Linux',
        RUNNER_TEMP,
        ...Object.fromEntries(usable),
      },
    };
  }

  callsOf(step: CiStep, reader: ScriptReader): Promise<ShellCall[]> {
    const { text, shell, directory, env } = this.scriptOf(step, REHEARSAL);
    const start = path.posix.isAbsolute(directory) ? '.' : directory;
    const language = OTHER_LANGUAGE.exec(shell)?.[0];
    return reader.run((files) =>
      language ? expandCommand([language, '{0}'], start, files) : expandScript(text, start, files, env),
    );
  }

  #momentOf({ contexts }: JobEntry, state: JobState): Moment {
    const { baseBranch = 'main', repository = 'owner/repository' } = this.options;
    const workspace = this.folder === '.' ? state.root : OUTER_WORKSPACE;
    const pull = { baseBranch, repository, workspace, baseCommit: state.baseCommit };
    return { contexts, state, pull, checkout: path.posix.join(workspace, this.folder) };
  }
}

const folderSets = new WeakMap<readonly string[], Set<string>>();

function foldersOf({ paths }: ScriptReader): Set<string> {
  const known = folderSets.get(paths);
  if (known) return known;
  const folders = new Set(['.']);
  for (const file of paths)
    for (let folder = path.posix.dirname(file); !folders.has(folder); folder = path.posix.dirname(folder))
      folders.add(folder);
  folderSets.set(paths, folders);
  return folders;
}

/** `folders` are the repository's that an entry works in or names. `tasks` is what it runs, without versions or options. */
async function signatureOf(view: JobView, files: ScriptReader): Promise<{ folders: string; tasks: string }> {
  const isFolder = (name: string): boolean => foldersOf(files).has(name);
  const scripts = view.written.flatMap(scriptsOf);
  const calls = (await Promise.all(scripts.map((step) => view.callsOf(step, files))))
    .flat()
    .filter(({ words }) => !/^(\[\[?|test|echo)$/.test(words[0] ?? ''))
    .map(({ words: [program, ...args], tasks, directory }) => {
      const operands = args.filter((word) => !/^[-+]/.test(word));
      // To Go, `./api/...` is the folder and all below it.
      const named = operands.map((word) => path.posix.join(directory, word.replace(/\/(\.{3})?$/, '')));
      return {
        folders: [directory, ...named].filter(isFolder),
        task: [directory, program, tasks, operands[0], named.filter((name) => files.has(name))],
      };
    });
  const tasks = [scripts.map(({ env }) => env.TOXENV), calls.map(({ task }) => task)];
  const shards = Object.entries(view.entries[0]?.matrix ?? {}).filter(([key]) => SHARD.test(key));
  return {
    folders: JSON.stringify([...new Set(calls.flatMap(({ folders }) => folders))]),
    tasks: JSON.stringify(tasks).replace(/[\d.]+/g, '') + JSON.stringify(shards),
  };
}

/**
 * A matrix of versions is one job, and a matrix of folders, tasks or shards is one for each.
 * `isVariant` marks other tasks in the same folders for an unusual toolchain, as `tox -e pypy3` beside `tox -e py312`.
 */
export async function viewsOf(
  job: CiJob,
  files: ScriptReader,
  options: DetectOptions,
): Promise<{ view: JobView; isVariant: boolean }[]> {
  if (job.entries.length === 1) return [{ view: new JobView(job, job.entries, options), isVariant: false }];
  const groups = new Map<string, { entries: JobEntry[]; isVariant: boolean }>();
  const seenFolders = new Set<string>();
  for (const entry of job.entries) {
    const { folders, tasks } = await signatureOf(new JobView(job, [entry], options), files);
    const group = groups.get(folders + tasks) ?? {
      entries: [],
      isVariant: seenFolders.has(folders) && isUnusual(entry.matrix),
    };
    group.entries.push(entry);
    groups.set(folders + tasks, group);
    seenFolders.add(folders);
  }
  return [...groups.values()].map(({ entries, isVariant }) => ({
    view: new JobView(job, entries, options),
    isVariant,
  }));
}
