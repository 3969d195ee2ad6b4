import fs from 'node:fs';
import path from 'node:path';
import { nulSeparated } from '../../git/git.js';
import type { PathTest } from '../../settings/protected-paths.js';
import type { Settings } from '../../settings/schema.js';
import type { Runtime } from '../run/runtime.js';
import type { Job } from '../task.js';

export function needsPinnedCopy({ plugins, mcp_servers }: Settings): boolean {
  return plugins.length > 0 || Object.values(mcp_servers).some(({ command }) => command);
}

/** Where plugins and local MCP servers run from. */
export const pinnedRoot = ({ folder }: Runtime): string => path.join(folder.pinned, 'repository');

/** The default branch's files, so that neither a pull request nor the model can change what a tool does. */
export async function writePinnedCopy(
  runtime: Runtime,
  { settings, pinnedCommit }: Job,
  mayRead: PathTest,
): Promise<void> {
  const root = pinnedRoot(runtime);
  const programs = [
    ...settings.plugins,
    ...Object.values(settings.mcp_servers).flatMap(({ command }) => command ?? []),
  ];
  const isProgram = (file: string): boolean => programs.some((program) => path.posix.normalize(program) === file);
  fs.mkdirSync(root, { recursive: true });
  await runtime.worktree.store.withIndexOf(pinnedCommit, async (git) => {
    const files = (await git.fields(['ls-files', '-z'])).filter((file) => mayRead(file) || isProgram(file));
    await git
      .with({ GIT_WORK_TREE: root }, root)
      .text(['checkout-index', '-z', '--stdin'], { input: nulSeparated(files) });
  });
  // Node looks for packages in parent folders, and so finds those that the workflow installed.
  fs.symlinkSync(
    path.join(runtime.worktree.root, 'node_modules'),
    path.join(runtime.folder.pinned, 'node_modules'),
    'junction',
  );
}
