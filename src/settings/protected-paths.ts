import { globMatcher } from '../text/glob.js';
import { SETTINGS_FILE, type Settings } from './schema.js';

export type PathTest = (path: string) => boolean;

const ALWAYS = ['.github/workflows', '.github/actions', '{,.github/,docs/}CODEOWNERS', SETTINGS_FILE];

/** A glob that names a folder covers what is in it. Case is ignored, as some file systems ignore it. */
export function matchingGlobs(globs: readonly string[]): PathTest {
  const patterns = globs.map((glob) => glob.replace(/^\.?\/|\/$/g, '')).filter(Boolean);
  const isMatch = globMatcher(patterns, { dot: true, nocase: true, nonegate: true, flags: 'is' });
  return (path) => path.split('/').some((_, depth, parts) => isMatch(parts.slice(0, depth + 1).join('/')));
}

export function protectedPaths(settings: Pick<Settings, 'protected_paths' | 'plugins'>): PathTest {
  const matches = matchingGlobs([...ALWAYS, ...settings.protected_paths]);
  const plugins = new Set(settings.plugins.map((file) => file.toLowerCase()));
  // A link in place of .github would swap every protected file beneath it at once.
  return (path) => path.toLowerCase() === '.github' || plugins.has(path.toLowerCase()) || matches(path);
}
