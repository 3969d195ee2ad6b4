import { isCheckConfiguration } from '../../verify/change/command-files.js';
import { isTestFile } from '../../verify/change/file-kinds.js';
import type { LocalProject } from '../project.js';

export interface PastCommit {
  sha: string;
  parent: string;
  message: string;
}

const PROSE = /\.(md|mdx|rst|txt|adoc|lock)$|(^|\/)(docs?|\.github)\/|-lock\.(json|yaml)$/i;
const isSource = (file: string): boolean => !isTestFile(file) && !PROSE.test(file) && !isCheckConfiguration(file, []);

/** Among the newest commits, those with one parent that changed both source and tests. */
export async function* pastCommits({ git, userGit }: LocalProject, searched: number): AsyncGenerator<PastCommit> {
  const options = ['-z', '--no-merges', '--no-show-signature', `--max-count=${searched}`, '--format=%H %P%n%B'];
  for (const entry of await git.fields(['log', ...options])) {
    const [ids = '', ...lines] = entry.split('\n');
    const [sha = '', parent] = ids.split(' ');
    if (!parent) continue;
    const files = await git.fields(['diff-tree', '-r', '-z', '--no-renames', '--name-only', parent, sha], userGit);
    if (files.some(isTestFile) && files.some(isSource)) yield { sha, parent, message: lines.join('\n').trim() };
  }
}
