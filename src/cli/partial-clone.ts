// A blobless or treeless clone lacks most of its past, and git does not fetch that on behalf of another repository.
import type { Checkout } from '../git/checkout.js';
import { GitError, type Environment, type Git, type GitOptions } from '../git/git.js';
import { UserError } from '../text/errors.js';
import { shortSha } from '../text/format.js';

export interface Clone {
  checkout: Checkout;
  git: Git;
  /** For a command that may make a partial clone ask its remote. */
  userGit: GitOptions;
}

const NOT_FOR_GIT = /^(ANTHROPIC_|OPENAI_|LC_ALL$|GIT_(?!SSH|ASKPASS$|CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)$))/;
const QUIETLY = ['core.hooksPath=/dev/null', 'gc.auto=0', 'maintenance.auto=false', 'fetch.negotiationAlgorithm=noop'];
/** A tree comes with the trees below it, and the next round brings the files. */
const ROUNDS = 3;

/** Git with the user's own configuration and logins, as their remote may need them. Only for their own clone. */
export function asUser(hostEnv: Environment): GitOptions {
  const own = Object.fromEntries(Object.entries(hostEnv).filter(([name]) => !NOT_FOR_GIT.test(name)));
  const parameters = QUIETLY.map((setting) => `'${setting}'`).join(' ');
  return { hostConfig: true, env: { ...own, GIT_CONFIG_COUNT: '0', GIT_CONFIG_PARAMETERS: parameters } };
}

async function missingFrom({ git }: Clone, commit: string): Promise<string[]> {
  const listed = await git.text(['rev-list', '--objects', '--no-walk', '--quiet', '--missing=print', commit]);
  return listed.match(/(?<=^\?)\w+/gm) ?? [];
}

/** Has a partial clone fetch what it lacks of one commit, as a checkout of that commit would. */
export async function completeCommit(clone: Clone, commit: string): Promise<void> {
  const { git, checkout, userGit } = clone;
  if (!checkout.partial) return;
  const promisors = await git.text(['config', '--get-regexp', '^remote\\..+\\.promisor$', '^true$'], { accept: [1] });
  const remote = /^remote\.(.+)\.promisor /m.exec(promisors)?.[1] ?? 'origin';
  const options = ['--quiet', '--no-tags', '--no-write-fetch-head', '--recurse-submodules=no', '--filter=blob:none'];
  for (let round = 0; round < ROUNDS; round++) {
    const missing = await missingFrom(clone, commit);
    if (missing.length === 0) return;
    const input = `${missing.join('\n')}\n`;
    await git.text(['fetch', ...options, '--stdin', '--', remote], { ...userGit, input }).catch((error: unknown) => {
      if (!(error instanceof GitError)) throw error;
      throw new UserError(
        `This partial clone lacks files of ${shortSha(commit)}, and they could not be fetched. Make \`git fetch ${remote}\` work without a prompt, or use a full clone.\n${error.message}`,
      );
    });
  }
}
