// Which install reads which manifest. Manifests that are code, such as setup.py or a Gemfile, are not here.
import path from 'node:path';
import type { Install } from './project.js';

const INSTALLERS: [manifest: RegExp, program: RegExp][] = [
  [/^(package(-lock)?\.json|npm-shrinkwrap\.json|pnpm-\w+\.yaml|yarn\.lock|bun\.lockb?)$/, /\b(npm|pnpm|yarn|bun)\b/],
  [/^deno\.(jsonc?|lock)$/, /\bdeno\b/],
  [/\.(txt|in)$|^(pyproject\.toml|setup\.cfg|(uv|poetry|pdm)\.lock)$/, /\b(pip3?|uv|poetry|pdm)\b/],
  [/^Cargo\.(toml|lock)$/, /\bcargo\b/],
  [/^go\.(mod|sum)$/, /\bgo\b/],
  [/^composer\.(json|lock)$/, /\bcomposer\b/],
];

const programFor = (file: string): RegExp | undefined =>
  INSTALLERS.find(([manifest]) => manifest.test(path.posix.basename(file)))?.[1];

export const isPlainManifest = (file: string): boolean => programFor(file) !== undefined;

/** The commands that install what `manifests` now name without running any code, or nothing if one has no such way. */
export function installsWithoutScripts(
  installs: readonly Install[],
  manifests: readonly string[],
): string[] | undefined {
  const commands = installs.flatMap(({ withoutScripts }) => withoutScripts ?? []);
  const reads = (command: string, file: string): boolean => programFor(file)?.test(command) ?? false;
  // uv is told not to read its lock file's sources again, so it would install the old packages and succeed.
  const isLockStale =
    manifests.some((file) => reads('uv', file)) && !manifests.some((file) => file.endsWith('uv.lock'));
  if (isLockStale && commands.some((command) => /\buv sync\b/.test(command))) return undefined;
  if (!manifests.every((file) => commands.some((command) => reads(command, file)))) return undefined;
  return commands.filter((command) => manifests.some((file) => reads(command, file)));
}
