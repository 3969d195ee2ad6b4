import fs from 'node:fs';
import path from 'node:path';
import { publicAddress } from './public-address.js';
import { Git, type Environment, type GitConfig } from './git.js';

/** The user's clone. The harness reads its git folder and never writes to it. */
export interface Checkout {
  root: string;
  gitDir: string;
  commonDir: string;
  head: string;
  headTree: string;
  /** How files are laid out on disk. None of these settings names a program or holds a credential. */
  layout: GitConfig;
  /** Its address, without any login. */
  origin?: string;
  /** A partial clone, whose missing blobs are fetched on demand. */
  partial: boolean;
}

const LAYOUT =
  /^core\.(autocrlf|eol|filemode|symlinks|ignorecase|precomposeunicode|longpaths|sparsecheckout|sparsecheckoutcone)$/;

export function hasCheckout(directory: string): boolean {
  return fs.existsSync(path.join(directory, '.git'));
}

/** Naming the git folder also spares the ownership check, which fails in container jobs. */
export function gitIn(directory: string, env: Environment): Git {
  return new Git(env, directory, { env: { GIT_DIR: path.join(directory, '.git') } });
}

export async function inspectCheckout(directory: string, env: Environment): Promise<Checkout> {
  const root = fs.realpathSync.native(directory);
  const git = gitIn(root, env);
  const [places, entries] = await Promise.all([
    git.text(['rev-parse', '--path-format=absolute', '--git-dir', '--git-common-dir', 'HEAD', 'HEAD^{tree}']),
    git.fields(['config', '-z', '--list'], { hostConfig: true }),
  ]);
  const [gitDir = '', commonDir = '', head = '', headTree = ''] = places.split('\n');
  const config = entries.map((entry) => {
    const [key = '', value = 'true'] = entry.split('\n');
    return [key, value] as const;
  });
  return {
    root,
    gitDir,
    commonDir,
    head,
    headTree,
    layout: config.filter(([key, value]) => LAYOUT.test(key) && /^\w+$/.test(value)),
    origin: publicAddress(config.find(([key]) => key === 'remote.origin.url')?.[1]),
    partial: config.some(([key]) => /^remote\..+\.promisor$/.test(key)),
  };
}

/** Writes the least that git takes for a git folder: no hooks, remotes, filters or credentials. */
export function writeGitFolder(directory: string, head: string, alternates: string[], checkout?: Checkout): void {
  for (const folder of ['objects/info', 'refs', 'info'])
    fs.mkdirSync(path.join(directory, folder), { recursive: true });
  const layout = (checkout?.layout ?? []).map(([key, value]) => `\t${key.slice('core.'.length)} = ${value}\n`);
  const config = `[core]\n\trepositoryformatversion = 0\n${layout.join('')}[diff]\n\tignoreSubmodules = all\n`;
  fs.writeFileSync(path.join(directory, 'config'), config);
  fs.writeFileSync(path.join(directory, 'HEAD'), `${head}\n`);
  fs.writeFileSync(path.join(directory, 'objects/info/alternates'), alternates.map((line) => `${line}\n`).join(''));
  if (!checkout) return;
  copyIfPresent(checkout.commonDir, directory, ['shallow', 'info/exclude']);
  copyIfPresent(checkout.gitDir, directory, ['info/sparse-checkout']);
}

/** With the shared files of a split index. */
export function copyIndex(from: string, to: string): void {
  const names = fs.readdirSync(from).filter((name) => /^(index|sharedindex\.\w+)$/.test(name));
  copyIfPresent(from, to, names);
}

/** Timestamps are kept because git compares the index's own with those of the files that it lists. */
export function copyIfPresent(from: string, to: string, names: string[]): void {
  for (const name of names.filter((name) => fs.existsSync(path.join(from, name)))) {
    fs.cpSync(path.join(from, name), path.join(to, name), { recursive: true, preserveTimestamps: true });
  }
}
