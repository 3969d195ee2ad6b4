import { messageOf, UserError } from '../text/errors.js';
import { statusOf, unlessMissing, type GitHub } from './client.js';

export async function defaultBranchOf(github: GitHub): Promise<string> {
  return (await github.api.repos.get(github.repo)).data.default_branch;
}

export async function isArchived(github: GitHub): Promise<boolean> {
  return (await github.api.repos.get(github.repo)).data.archived;
}

export async function branchTip(github: GitHub, branch: string): Promise<string | undefined> {
  const found = await unlessMissing(github.api.repos.getBranch({ ...github.repo, branch }));
  // Gitea calls the commit's hash `id`.
  return found && (found.commit.sha ?? (found.commit as { id?: string }).id);
}

export async function readTextFile(github: GitHub, commit: string, path: string): Promise<string | undefined> {
  const file = await unlessMissing(github.api.repos.getContent({ ...github.repo, path, ref: commit }));
  if (!file || Array.isArray(file) || file.type !== 'file') return undefined;
  if (file.encoding === 'none') throw new UserError(`${path} is larger than 1 MB. Make it shorter.`);
  return new TextDecoder().decode(Buffer.from(file.content, 'base64'));
}

/** By the permission API: `author_association` says nothing about what someone may do. */
export async function canWrite(github: GitHub, username: string): Promise<boolean> {
  const request = github.api.repos.getCollaboratorPermissionLevel({ ...github.repo, username });
  const found = await unlessMissing(request).catch((error: unknown) => {
    if (statusOf(error) !== 403) throw error;
    throw new UserError(
      `The permission of ${username} could not be read: ${messageOf(error)}\n` +
        "Use a github_token that may read the repository's metadata. On Gitea that takes an admin of the repository.",
    );
  });
  return ['owner', 'admin', 'write'].includes(found?.permission ?? '');
}
