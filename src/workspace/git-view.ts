import fs from 'node:fs';
import path from 'node:path';
import { copyIfPresent, writeGitFolder } from '../git/checkout.js';
import { nulSeparated } from '../git/git.js';
import { quote } from '../sandbox/grammar.js';
import type { PathTest } from '../settings/protected-paths.js';
import type { Worktree } from './worktree.js';

/**
 * Writes the git folder that commands see. It stands at the commit being worked on, whatever the workflow checked
 * out, and it is made from a list of harmless parts, so no stored credential, hook or driver is in it.
 */
export function writeGitView(worktree: Worktree, directory: string, commit: string, objectFolders: string[]): void {
  const { checkout, store } = worktree;
  writeGitFolder(directory, commit, objectFolders, checkout);
  copyIfPresent(checkout.commonDir, directory, ['packed-refs', 'refs']);
  const indexes = fs.readdirSync(store.directory).filter((name) => /^(index|sharedindex\.\w+)$/.test(name));
  copyIfPresent(store.directory, directory, [...indexes, 'shallow']);
}

/**
 * Otherwise git would see a covered file as emptied, and print what it held. No command may have had the view yet.
 * Returns whether any tracked file is covered.
 */
export async function skipCoveredFiles(worktree: Worktree, directory: string, isCovered: PathTest): Promise<boolean> {
  const view = worktree.git.with({ GIT_INDEX_FILE: path.join(directory, 'index') });
  const covered = (await view.fields(['ls-files', '-z'])).filter(isCovered);
  if (covered.length > 0)
    await view.text(['update-index', '--skip-worktree', '-z', '--stdin'], { input: nulSeparated(covered) });
  return covered.length > 0;
}

export function objectFoldersOf({ checkout, store }: Worktree): string[] {
  return [path.join(checkout.commonDir, 'objects'), path.join(store.directory, 'objects')];
}

/**
 * Where no mount can replace `.git`, a `git` at the front of PATH uses the view. GIT_DIR would not do: it would also
 * capture the repositories that tests make for themselves. Returns the new PATH.
 */
export function writeGitShim({ root, checkout }: Worktree, view: string, searchPath: string): string {
  const folder = path.join(view, 'bin');
  const script = `#!/bin/sh
real() { PATH=${quote(searchPath)} command -v git; }
git=$(real)
isInWorkspace() {
  place=.
  while :; do
    case $1 in
      -C) case $2 in /*) place=$2 ;; *) place=$place/$2 ;; esac; shift 2 || return ;;
      -c) shift 2 || return ;;
      init | clone | --git-dir* | --work-tree* | --bare) return 1 ;;
      -*) shift ;;
      *) break ;;
    esac
  done
  [ "$("$git" -C "$place" rev-parse --absolute-git-dir 2>/dev/null)" -ef ${quote(checkout.gitDir)} ]
}
[ -z "$GIT_DIR" ] && isInWorkspace "$@" && exec "$git" --git-dir=${quote(view)} --work-tree=${quote(root)} "$@"
exec "$git" "$@"
`;
  fs.mkdirSync(folder);
  fs.writeFileSync(path.join(folder, 'git'), script, { mode: 0o755 });
  return `${folder}${path.delimiter}${searchPath}`;
}
