import type { DetectOptions, RepositoryFiles } from '../../src/project/project.js';

/** The root, on a machine that has every program. */
export const OPTIONS: DetectOptions = { directory: '.', hasProgram: () => true };

/** A repository in memory. A file that starts with `#!` is executable. */
export function filesOf(texts: Record<string, string>): RepositoryFiles {
  return {
    paths: Object.keys(texts),
    isExecutable: (file) => texts[file]?.startsWith('#!') ?? false,
    read: (file) => Promise.resolve(texts[file]),
  };
}
