import { NO_MATERIAL } from '../context/material.js';
import type { Identity, Store } from '../git/store.js';
import { inspect, type Inspected } from '../publish/inspect.js';
import { commitMessage } from '../publish/land.js';
import { saveProposal } from '../publish/proposal.js';
import { isReady, secondLook, verdict } from '../publish/wording.js';
import { solve } from '../run/solve.js';
import type { RawInputs } from '../settings/load.js';
import { protectedPaths } from '../settings/protected-paths.js';
import { configuredTask } from '../task/named-task.js';
import type { Task } from '../task/task.js';
import { oneLine } from '../text/clip.js';
import { count, dollars, paragraphs, shortSha } from '../text/format.js';
import { Problem } from '../text/problem.js';
import { verificationOf } from '../verify/evidence.js';
import { connectFrom } from './model-access.js';
import { openProject, type LocalProject } from './project.js';
import { withScratchCopy } from './scratch-copy.js';
import { askingAt, progress, type Terminal } from './terminal.js';

export interface RunOptions {
  prompt?: string;
  task?: string;
  json: boolean;
  inputs: RawInputs;
}

interface Branch {
  name: string;
  commit: string;
}

const EXIT_CANCELLED = 130;

async function authorOf({ git }: LocalProject): Promise<Identity | undefined> {
  const [name, email] = await Promise.all(
    ['user.name', 'user.email'].map((key) => git.text(['config', key], { accept: [1], hostConfig: true })),
  );
  return name && email ? { name, email } : undefined;
}

/** Adds the commit's objects and one new ref to the user's repository. Its files, index and HEAD stay as they are. */
async function leaveOnBranch(
  project: LocalProject,
  store: Store,
  { tree, proposal }: Inspected,
  words: string,
): Promise<Branch> {
  const { git, settings } = project;
  const commit = await store.commit(tree, [proposal.base], commitMessage(proposal), await authorOf(project));
  const pack = await store.git.bytes(['pack-objects', '--revs', '--stdout', '--quiet'], {
    input: `${commit}\n^${proposal.base}\n`,
  });
  await git.text(['unpack-objects', '-q'], { input: pack });
  const stem =
    settings.branch_prefix +
    (words
      .toLowerCase()
      .match(/[a-z\d]+/g)
      ?.slice(0, 6)
      .join('-')
      .slice(0, 50) ?? 'change');
  const taken = new Set((await git.text(['for-each-ref', '--format=%(refname:lstrip=2)', 'refs/heads'])).split('\n'));
  let name = stem;
  for (let number = 2; taken.has(name); number++) name = `${stem}--${number}`;
  await git.text(['update-ref', '-m', 'patchbay run', `refs/heads/${name}`, commit, '']).catch((error: unknown) => {
    throw new Problem(
      `The branch ${name} could not be made. The work is in the commit ${commit}: put a branch on it.\n${String(error)}`,
    );
  });
  return { name, commit };
}

function describe({ proposal, files }: Inspected, branch: Branch | undefined, transcript: string): string {
  const { title, summary, stop, notes } = proposal;
  return paragraphs(
    branch && title,
    summary,
    stop.detail && `Stopped early: ${stop.detail}`,
    branch && verdict(proposal),
    secondLook(proposal, files, false),
    branch
      ? `${count(files.length, 'file')} changed, on the new branch ${branch.name}. To see it: git show ${shortSha(branch.commit)}`
      : 'Nothing was changed.',
    `Cost: ${dollars(notes.costUsd)} in ${count(notes.turns, 'turn')}. To read the run: patchbay show ${transcript}`,
  );
}

function taskFrom({ prompt, task: name }: RunOptions, { settings, checkout }: LocalProject): Task {
  const common = { request: 'local', intent: 'change', start: checkout.head } as const;
  if (prompt?.trim()) return { ...common, title: oneLine(prompt, 70), instruction: prompt };
  if (!name)
    throw new Problem('Say what to do, as in: patchbay run "fix the failing test". Or name a task with --task.');
  const task = configuredTask(name, settings);
  return { ...common, title: `Run the task ${name}`, instruction: task.prompt, unless: task.unless };
}

export async function run(terminal: Terminal, options: RunOptions): Promise<number> {
  const project = await openProject(terminal, options.inputs, options.prompt ? undefined : options.task);
  const { settings, guidance } = project;
  const task = taskFrom(options, project);
  const api = await connectFrom(terminal, options.inputs, settings);
  terminal.err(`Working on a copy of ${shortSha(task.start)}. Uncommitted changes are neither seen nor touched.`);

  const copy = { commit: task.start, listener: progress((line) => terminal.err(line)), keep: true };
  return withScratchCopy(terminal, project, copy, async (site) => {
    const { journal, folder, worktree } = site;
    const approve = askingAt(terminal, site.cancelled);
    const proposal = await solve({ ...site, approve }, settings, { task, material: NO_MATERIAL, guidance }, () =>
      Promise.resolve(api),
    );
    if (!proposal) {
      terminal.out(
        options.json
          ? JSON.stringify({ version: 1, result: 'skipped' })
          : `There is nothing to do: \`${task.unless}\` passes.`,
      );
      return 0;
    }
    const change = await inspect(proposal, {
      store: worktree.store,
      redactor: journal.redactor,
      isProtected: protectedPaths(settings),
    });
    saveProposal(folder.proposal, change.proposal);
    const words = options.task ? `task ${options.task}` : proposal.title;
    const branch = change.files.length > 0 ? await leaveOnBranch(project, worktree.store, change, words) : undefined;
    const { stop, notes, evidence, title, summary, withheld } = change.proposal;
    const facts = {
      version: 1,
      result: branch ? 'committed' : stop.reason === 'error' ? 'failed' : 'answered',
      ...{ stop_reason: stop.reason, detail: stop.detail, verification: verificationOf(evidence), title, summary },
      ...{ branch: branch?.name, commit_sha: branch?.commit, files: change.files.map(({ path }) => path), withheld },
      ...{
        cost_usd: notes.costUsd,
        turns: notes.turns,
        transcript_path: folder.transcript,
        proposal_path: folder.proposal,
      },
    };
    terminal.out(options.json ? JSON.stringify(facts) : `\n${describe(change, branch, folder.transcript)}`);
    return stop.reason === 'cancelled' ? EXIT_CANCELLED : isReady(proposal) ? 0 : 1;
  });
}
