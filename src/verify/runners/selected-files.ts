import path from 'node:path';
import type { Invocation, Selection } from './runner.js';

/** The selected files for which this runner reported tests, from where it starts. None can pass for an option. */
export function selectedFiles(runner: string, { directory }: Invocation, { tests }: Selection): string[] {
  const files = tests.flatMap(({ id, file }) => (file && id.startsWith(`${runner}::`) ? file : []));
  return [...new Set(files)]
    .map((file) => path.posix.relative(`/${directory}`, `/${file}`))
    .filter((file) => !file.startsWith('../'))
    .map((file) => (file.startsWith('-') ? `./${file}` : file));
}
