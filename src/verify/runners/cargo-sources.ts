// Tells which file a Rust test is in, from the lists of sources that injected/cargo.sh logs.
import path from 'node:path';
import type { TestResult } from '../test-results.js';
import type { CargoOutput } from './cargo-output.js';
import { fromRoot } from './shim.js';

/** Each executable's source files, from the repository's root. The crate's root file is first. */
export function sourcesByExecutable(logs: string[], root: string): Map<string, string[]> {
  const sources = new Map<string, string[]>();
  for (const [workspace = '', ...lines] of logs.map((log) => log.split('\n'))) {
    for (const line of lines) {
      const end = line.indexOf('.d: ');
      const files = line.slice(end + '.d: '.length).split(/(?<!\\) /);
      const inRepository = (file: string): string | [] =>
        fromRoot(root, path.resolve(workspace, file.replaceAll('\\ ', ' '))) ?? [];
      if (end > 0) sources.set(path.basename(line.slice(0, end)), files.flatMap(inRepository));
    }
  }
  return sources;
}

/** The file of the innermost module that has one. */
export function fileOf(name: string, sources: string[]): string | undefined {
  const [crate] = sources;
  if (!crate) return undefined;
  for (const modules = name.split('::').slice(0, -1); modules.length > 0; modules.pop()) {
    const stem = path.posix.join(path.posix.dirname(crate), ...modules).replaceAll('r#', '');
    const file = [`${stem}.rs`, `${stem}/mod.rs`].find((candidate) => sources.includes(candidate));
    if (file) return file;
  }
  return crate;
}

/** From the repository's root, a file that Cargo named from its workspace's. Nothing if several workspaces were tested. */
export function inWorkspace(logs: string[], root: string, file: string | undefined): string | undefined {
  const [workspace, another] = new Set(logs.map((log) => log.split('\n', 1)[0]));
  return file && workspace && !another ? fromRoot(root, path.resolve(workspace, file)) : undefined;
}

export const notCompiled = ({ compileErrors }: CargoOutput, logs: string[], root: string): TestResult[] =>
  compileErrors.map(({ target, file, message }) => ({
    id: target,
    name: target.replaceAll('`', ''),
    file: inWorkspace(logs, root, file),
    status: 'not_loaded',
    message,
  }));
