import fs from 'node:fs';
import path from 'node:path';
import { copyIfPresent, copyIndex, writeGitFolder, type Checkout } from '../git/checkout.js';
import { nulSeparated } from '../git/git.js';
import { SHALLOW_FILE, type OlderCommits } from '../git/history.js';
import type { SubmoduleFolder } from '../git/submodule-folders.js';
import { shellScript } from '../sandbox/shell-script.js';
import type { PathTest } from '../settings/protected-paths.js';
import gitShim from './injected/git.sh';
import type { Worktree } from './worktree.js';

interface GitViewOptions {
  commit: string;
  /** The folder with the index, if that is of a copy of the files. */
  indexIn?: string;
  /** Shown as `origin/BRANCH`. */
  target?: { branch: string; commit: string };
  /** Older commits, which may arrive after commands have the view. */
  history?: OlderCommits;
  /** The submodules that get a git folder. */
  submodules: readonly SubmoduleFolder[];
  /** Where commands find one of `objectFoldersOf`. */
  placeOf(objects: string): string;
  isSecret(text: string): boolean;
}

/**
 * Writes the git folder that commands see. It stands at the commit being worked on, whatever the workflow checked
 * out, and it is made from a list of harmless parts, so no stored credential, hook or driver is in it.
 */
export function writeGitView(worktree: Worktree, directory: string, options: GitViewOptions): void {
  const { checkout, store } = worktree;
  const { target, history } = options;
  const write = (folder: string, head: string, objects: string[], from: Checkout, indexIn: string): void => {
    writeGitFolder(
      folder,
      head,
      objects.map((real) => options.placeOf(real)),
      from,
    );
    fs.mkdirSync(path.join(folder, 'hooks'));
    copyIfPresent(from.commonDir, folder, ['packed-refs', 'refs']);
    copyIndex(indexIn, folder);
    copyIfPresent(indexIn, folder, ['shallow']);
    addAddress(folder, 'remote "origin"', from.origin, 'fetch = +refs/heads/*:refs/remotes/origin/*');
  };
  const addAddress = (folder: string, section: string, url: string | undefined, more: string): void => {
    const address = url && !options.isSecret(url) ? `\turl = "${url}"\n` : '';
    if (address) fs.appendFileSync(path.join(folder, 'config'), `[${section}]\n${address}\t${more}\n`);
  };

  write(
    directory,
    options.commit,
    objectFoldersOf(worktree, [], history),
    checkout,
    options.indexIn ?? store.directory,
  );
  if (options.indexIn)
    fs.appendFileSync(path.join(directory, 'config'), '[core]\n\tcheckStat = minimal\n\ttrustctime = false\n');
  if (target) writeRef(directory, `refs/remotes/origin/${target.branch}`, target.commit);
  // Git takes even an empty list to mean a shallow clone.
  if (history && fs.existsSync(path.join(directory, 'shallow')))
    linkShallow(directory, path.join(options.placeOf(history.objects), SHALLOW_FILE));
  const layout = checkout.layout.filter(([key]) => !key.includes('sparse'));
  const inView = (real: string): string => path.join(directory, path.relative(checkout.gitDir, real));
  for (const { gitDir, parent, name, head, origin } of options.submodules) {
    const from = { ...checkout, gitDir, commonDir: gitDir, origin, layout };
    write(inView(gitDir), head, [path.join(gitDir, 'objects')], from, gitDir);
    addAddress(inView(parent), `submodule ${JSON.stringify(name)}`, origin, 'active = true');
  }
}

/** A stale ref of the clone's may be in the way: `release` of `release/2`, or the reverse. */
function writeRef(directory: string, ref: string, commit: string): void {
  let place = directory;
  for (const name of ref.split('/')) {
    place = path.join(place, name);
    if (!fs.lstatSync(place, { throwIfNoEntry: false })?.isDirectory()) fs.rmSync(place, { force: true });
  }
  fs.rmSync(place, { recursive: true, force: true });
  fs.mkdirSync(path.dirname(place), { recursive: true });
  fs.writeFileSync(place, `${commit}\n`);
}

/** Through a link the history can grow without the harness touching a view that commands have had. */
function linkShallow(directory: string, list: string): void {
  const link = path.join(directory, 'shallow-link');
  try {
    fs.symlinkSync(list, link, 'file');
  } catch {
    // Windows lets only some accounts make links. The view keeps the depth that it has.
    return;
  }
  fs.renameSync(link, path.join(directory, 'shallow'));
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

export function objectFoldersOf(
  { checkout, store }: Worktree,
  submodules: readonly SubmoduleFolder[] = [],
  history?: OlderCommits,
): string[] {
  const gitDirs = [checkout.commonDir, store.directory, ...submodules.map(({ gitDir }) => gitDir)];
  return [...gitDirs.map((gitDir) => path.join(gitDir, 'objects')), ...(history ? [history.objects] : [])];
}

/**
 * Where no mount can replace `.git`, a `git` at the front of PATH uses the view. GIT_DIR would not do: it would also
 * capture the repositories that tests make for themselves. What set-up downloads with git has to outlast the view,
 * so it goes to the real folder. Returns the new PATH.
 */
export function writeGitShim({ root, checkout }: Worktree, view: string, searchPath: string, isSetup: boolean): string {
  const folder = path.join(view, 'bin');
  const script = shellScript(gitShim, {
    patchbay_path: searchPath,
    patchbay_git_dir: checkout.gitDir,
    patchbay_view: view,
    patchbay_root: root,
    patchbay_is_setup: String(isSetup),
  });
  fs.mkdirSync(folder);
  fs.writeFileSync(path.join(folder, 'git'), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return `${folder}${path.delimiter}${searchPath}`;
}
