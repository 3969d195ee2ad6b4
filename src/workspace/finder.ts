import picomatch from 'picomatch';
import { GitError } from '../git/git.js';
import type { PathTest } from '../settings/protected-paths.js';
import { UserError } from '../text/errors.js';
import { isBehindLink } from './paths.js';
import type { Worktree } from './worktree.js';

export interface Scope {
  /** A confined path from the root. */
  path: string;
  glob?: string;
}

export interface Match {
  path: string;
  line: number;
  text: string;
}

const MOST_OUTPUT_BYTES = 8 * 1024 * 1024;
const GREP_OPTIONS = ['-P', '-I', '-n', '-z', '--no-color', '--no-textconv', '--max-count=201'];

/** A glob without a slash matches a name at any depth. One with a slash starts at the root, or at `path`. */
function within({ path, glob }: Scope): PathTest {
  if (!glob) return () => true;
  const isMatch = picomatch(glob.replace(/^\.\//, ''), { dot: true, basename: !glob.includes('/') });
  return (file) => isMatch(file) || (path !== '.' && isMatch(file.slice(path.length + 1) || file));
}

/** Lists and searches what git would track: dotted and new files, but not ignored ones. Links are not followed. */
export class Finder {
  /** `git grep --untracked` passes over ignored files even if they are tracked, so those take a second search. */
  readonly #tracksIgnored: Promise<boolean>;

  constructor(private readonly worktree: Worktree) {
    const listing = worktree.git.text(['ls-files', '--cached', '--ignored', '--exclude-standard'], { maxBytes: 1 });
    this.#tracksIgnored = listing.then(Boolean, () => true);
  }

  async list(scope: Scope): Promise<string[]> {
    const options = ['-z', '-t', '--cached', '--others', '--deleted', '--exclude-standard'];
    const entries = await this.worktree.git.fields(['ls-files', ...options, '--', scope.path]);
    // R marks a deleted file and S one outside a sparse checkout.
    const absent = new Set(entries.filter((entry) => /^[RS]/.test(entry)).map((entry) => entry.slice(2)));
    const files = entries.map((entry) => entry.slice(2)).filter((file) => !absent.has(file));
    return files.filter(within(scope)).sort();
  }

  async search(pattern: string, scope: Scope, signal?: AbortSignal): Promise<{ matches: Match[]; complete: boolean }> {
    const grep = (options: string[], pathspecs: string[]): Promise<Buffer> =>
      this.worktree.git.bytes(['grep', ...GREP_OPTIONS, ...options, '-e', pattern, '--', ...pathspecs], {
        env: { GIT_LITERAL_PATHSPECS: '0' },
        accept: [1],
        maxBytes: MOST_OUTPUT_BYTES,
        signal,
      });
    const suffix = scope.path === '.' && /^(?:\*\*\/)?\*(\.\w+)$/.exec(scope.glob ?? '')?.[1];
    const pathspec = suffix ? `:(glob)**/*${suffix}` : `:(literal)${scope.path}`;
    const outputs = await Promise.all([
      grep(['--untracked'], [pathspec]),
      this.#tracksIgnored.then((needed) => (needed ? grep([], [pathspec]) : Buffer.alloc(0))),
    ]).catch((error: unknown) => {
      if (!(error instanceof GitError)) throw error;
      throw new UserError(`The search failed: ${error.output.trim()}. The pattern is a Perl-style regular expression.`);
    });

    const byFile = new Map<string, Map<number, string>>();
    for (const output of outputs) {
      for (const [, file = '', line, text = ''] of output.toString().matchAll(/([^\0]+)\0(\d+)\0([^\n]*)\n/gy)) {
        byFile.set(file, (byFile.get(file) ?? new Map<number, string>()).set(Number(line), text.replace(/\r$/, '')));
      }
    }
    const isWanted = within(scope);
    const matches = [...byFile]
      .filter(([file]) => isWanted(file) && !isBehindLink(this.worktree.root, file))
      // Installed packages that nobody has told git to ignore must not crowd out the project's own files.
      .sort(([a], [b]) => Number(this.worktree.isLeftover(a)) - Number(this.worktree.isLeftover(b)))
      .flatMap(([path, lines]) => [...lines].map(([line, text]) => ({ path, line, text })));
    return { matches, complete: outputs.every((output) => output.length <= MOST_OUTPUT_BYTES) };
  }
}
