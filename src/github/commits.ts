// Reading commits, their changes and their files.
import { createHash } from 'node:crypto';
import type { GitHub } from './client.js';
import { isFork, pullSchema } from './pulls.js';

export interface FileDiff {
  filename: string;
  previous_filename?: string;
  /** Absent for binary and very large changes. */
  patch?: string;
}

/**
 * GitHub serves the commits of every fork under this repository's name as well. One counts as this repository's only if
 * it is in the history of one of `tips`, or of a pull request from a branch here.
 */
export async function isOwnCommit({ api, repo }: GitHub, sha: string, tips: readonly string[]): Promise<boolean> {
  for (const tip of new Set(tips)) {
    const { data } = await api.repos.compareCommitsWithBasehead({ ...repo, basehead: `${tip}...${sha}` });
    if (data.ahead_by === 0) return true;
  }
  const { data } = await api.repos.listPullRequestsAssociatedWithCommit({ ...repo, commit_sha: sha });
  const name = `${repo.owner}/${repo.repo}`.toLowerCase();
  return data
    .map((pull) => pullSchema.parse(pull))
    .some((pull) => !isFork(pull) && pull.base.repo?.full_name.toLowerCase() === name);
}

/** A merge is compared with its first parent. */
export async function getCommit({ api, repo }: GitHub, sha: string): Promise<{ message: string; files: FileDiff[] }> {
  const { data } = await api.repos.getCommit({ ...repo, ref: sha });
  const { message } = data.commit;
  const parent = data.parents[0]?.sha;
  if (data.files || !parent) return { message, files: data.files ?? [] };
  const comparison = await api.repos.compareCommitsWithBasehead({ ...repo, basehead: `${parent}...${data.sha}` });
  return { message, files: comparison.data.files ?? [] };
}

/** The first hundred. */
export async function filesOfPull({ api, repo }: GitHub, number: number): Promise<FileDiff[]> {
  return (await api.pulls.listFiles({ ...repo, pull_number: number, per_page: 100 })).data;
}

/** Nothing for a symbolic link, which GitHub answers with its target: that may be a path that must not be read. */
export async function readRegularFile(
  { api, repo }: GitHub,
  commit: string,
  path: string,
): Promise<Buffer | undefined> {
  const { data } = await api.repos.getContent({ ...repo, path, ref: commit });
  if (Array.isArray(data) || data.type !== 'file' || data.path !== path || data.encoding !== 'base64') return undefined;
  const bytes = Buffer.from(data.content, 'base64');
  const hash = createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex');
  return !data.sha || data.sha === hash ? bytes : undefined;
}
