import { isCheckConfiguration, isTestFile } from '../verify/file-kinds.js';
import type { LocalProject } from './project.js';

export interface PastCommit {
  sha: string;
  parent: string;
  message: string;
}

const PROSE = /\.(md|mdx|rst|txt|adoc|lock)$|(^|\/)(docs?|\.github)\/|-lock\.(json|yaml)$/i;

/** Among the newest commits, those with one parent that changed both source and tests. */
export async function pastCommits({ git }: LocalProject, searched: number): Promise<PastCommit[]> {
  const log = await git.fields([
    'log',
    '-z',
    '--no-merges',
    '--no-show-signature',
    `--max-count=${searched}`,
    '--format=%H %P%n%B',
  ]);
  const commits: PastCommit[] = [];
  for (const entry of log) {
    const [ids = '', ...lines] = entry.split('\n');
    const [sha = '', parent] = ids.split(' ');
    if (!parent) continue;
    const files = await git.fields(['diff-tree', '-r', '-z', '--no-renames', '--name-only', parent, sha]);
    const isSource = (file: string): boolean =>
      !isTestFile(file) && !PROSE.test(file) && !isCheckConfiguration(file, []);
    if (files.some(isTestFile) && files.some(isSource)) commits.push({ sha, parent, message: lines.join('\n').trim() });
  }
  return commits;
}
