// The one thing that the command line writes to the user's repository: a commit, on a new branch.
import { SCRATCH_IDENTITY, type Identity, type Store } from '../git/store.js';
import type { Inspected } from '../proposal/inspect.js';
import { commitMessage } from '../report/commit-message.js';
import { messageOf, UserError } from '../text/errors.js';
import type { LocalProject } from './project.js';

export interface LocalBranch {
  name: string;
  commit: string;
}

async function authorOf({ git }: LocalProject): Promise<Identity> {
  const [name, email] = await Promise.all(
    ['user.name', 'user.email'].map((key) => git.text(['config', key], { accept: [1], hostConfig: true })),
  );
  return name && email ? { name, email } : SCRATCH_IDENTITY;
}

async function freeName({ git, settings }: LocalProject, title: string): Promise<string> {
  const words = title.toLowerCase().match(/[a-z\d]+/g) ?? ['change'];
  const stem = settings.branch_prefix + words.slice(0, 6).join('-').slice(0, 50);
  const taken = new Set((await git.text(['for-each-ref', '--format=%(refname:lstrip=2)', 'refs/heads'])).split('\n'));
  let name = stem;
  for (let number = 2; taken.has(name); number++) name = `${stem}--${number}`;
  return name;
}

/** Adds objects and one ref. The files, the index and HEAD stay as they are. */
export async function leaveOnBranch(
  project: LocalProject,
  store: Store,
  change: Inspected,
  title: string,
): Promise<LocalBranch> {
  const { git } = project;
  const { tree, proposal } = change;
  const author = await authorOf(project);
  const commit = await store.commit(tree, [proposal.base], commitMessage(proposal, project.settings, author), author);
  const input = `${commit}\n^${proposal.base}\n`;
  const pack = await store.git.bytes(['pack-objects', '--revs', '--stdout', '--quiet'], { input });
  await git.text(['unpack-objects', '-q'], { input: pack });
  const name = await freeName(project, title);
  await git.text(['update-ref', '-m', 'patchbay run', `refs/heads/${name}`, commit, '']).catch((error: unknown) => {
    throw new UserError(
      `The branch ${name} could not be made. The work is safe: git branch NAME ${commit}\n${messageOf(error)}`,
    );
  });
  return { name, commit };
}
