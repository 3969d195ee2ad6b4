// Keeps from untrusted code what earlier steps left in the workspace. It is taken out of there, so that commands, file
// tools and the checks' copy all miss it alike. Paths are raw.
import fs from 'node:fs';
import path from 'node:path';
import { SUBMODULE_MODE } from '../git/store.js';
import { pathTokensIn, withoutLogins, withoutPathTokens } from '../sandbox/package-settings.js';
import { below, readable, statBelow } from '../sandbox/raw-paths.js';
import type { Aside } from './aside.js';
import type { Worktree } from './worktree.js';

const PACKAGES =
  /(^|\/)(node_modules|bower_components|site-packages|vendor|\.pnpm-store|\.pnp\.\w+(\.\w+)?|\.yarn\/(cache|unplugged|install-state\.gz))$/;
/** Where build tools keep what they made, with any variables that they filled in. */
const BUILD_CACHES = ['.cache', '.vite', '.tmp'];
/** Too large to walk, and filled from a registry. */
const NOT_WALKED = /(^|\/)(node_modules|site-packages|\.git\/(.*\/)?(objects|refs|logs|lfs))$/;
const GIT_SETTINGS = /(^|\/)\.git\/(modules\/.*\/)?(config(\.worktree)?|credentials)$/;
const PACKAGE_SETTINGS =
  /(^|\/)(\.npmrc|\.yarnrc(\.yml)?|\.?bunfig\.toml|pip\.(conf|ini)|uv\.toml|gradle\.properties|\.bundle\/config|nuget\.config|settings\.xml)$/i;
const LOGINS = /(^|\/)(\.netrc|\.pypirc|\.git-credentials|auth\.json|\.cargo\/credentials(\.toml)?)$/;
const SECRET_LINE =
  /auth(?!or\b)|token|passw|secret|extraheader|helper|askpass|api_?key|^BUNDLE_\w+__\w+: "[^"/]{12,}"/i;
const MAX_BYTES = 1024 * 1024;

function entriesIn(root: string, folder: string): fs.Dirent[] {
  try {
    return fs.readdirSync(below(root, folder), { withFileTypes: true, encoding: 'latin1' });
  } catch {
    // Commands could not list it either.
    return [];
  }
}

/** What the submodules' own repositories do not track, at any depth. Their git folders are not among it. */
async function leftoversOfSubmodules(worktree: Worktree, folder = ''): Promise<string[]> {
  const root = path.join(worktree.root, readable(folder));
  const dotGit = path.join(root, '.git');
  const isFile = statBelow(root, '.git')?.isFile();
  const gitDir = isFile ? path.resolve(root, fs.readFileSync(dotGit, 'utf8').replace(/^gitdir: |\s+$/g, '')) : dotGit;
  const env = { GIT_WORK_TREE: root, GIT_INDEX_FILE: path.join(gitDir, 'index') };
  const git = folder ? worktree.git.with(env, root) : worktree.git;
  const found = folder ? await git.rawFields(['ls-files', '-z', '--others', '--directory']) : [];
  const entries = fs.existsSync(path.join(root, '.gitmodules'))
    ? await git.rawFields(['ls-files', '-z', '--stage'])
    : [];
  const inner = entries
    .filter((entry) => entry.startsWith(SUBMODULE_MODE))
    .map((entry) => folder + entry.replace(/^[^\t]*\t/, ''));
  const all = found.map((file) => folder + file);
  for (const each of inner.filter((one) => statBelow(worktree.root, `${one}/.git`)))
    all.push(
      ...(statBelow(worktree.root, `${each}/.git`)?.isDirectory() ? [`${each}/.git`] : []),
      ...(await leftoversOfSubmodules(worktree, `${each}/`)),
    );
  return all;
}

async function allLeftovers(worktree: Worktree): Promise<string[]> {
  return [...worktree.rawLeftovers, ...(await leftoversOfSubmodules(worktree))].map((file) => file.replace(/\/$/, ''));
}

/** A fork's code may see the repository's files and the installed packages, and could post anything else. */
export async function setAsideAllButPackages(worktree: Worktree): Promise<void> {
  const { root } = worktree;
  const othersAt = (file: string): string[] => {
    if (PACKAGES.test(file) || statBelow(root, `${file}/pyvenv.cfg`))
      return BUILD_CACHES.map((name) => `${file}/${name}`).filter(
        (cache) => statBelow(root, file)?.isDirectory() && statBelow(root, cache),
      );
    const holdsPackages = /(^|\/)\.(yarn|tox|nox)$/.test(file) && statBelow(root, file)?.isDirectory();
    return holdsPackages ? entriesIn(root, file).flatMap(({ name }) => othersAt(`${file}/${name}`)) : [file];
  };
  await worktree.setAside((await allLeftovers(worktree)).flatMap(othersAt));
}

function withoutSecrets(file: string, text: string): string {
  if (LOGINS.test(file) || file.endsWith('/credentials')) return file.endsWith('.json') ? '{}\n' : '';
  const rest = withoutPathTokens(
    withoutLogins(text.replace(/<(servers|proxies|packageSourceCredentials)>[^]*?<\/\1>/g, '')),
  );
  // A line that only names a variable holds no secret, and an address has lost its own by now.
  const isSecret = (line: string): boolean =>
    /[=:]/.test(line) &&
    !/^\s*\[|[=:]\s*["']?\$\{[\w:-]+\}["']?\s*$/.test(line) &&
    SECRET_LINE.test(line.replace(/\w+:\/\/\S*/g, ''));
  return rest
    .split('\n')
    .filter((line) => !isSecret(line))
    .join('\n');
}

/** Puts a copy without its secrets in the place of each such file. Returns the tokens that their addresses held. */
async function replaceSettings(
  worktree: Worktree,
  aside: Aside,
  isWanted: (file: string) => boolean,
): Promise<string[]> {
  const { root } = worktree;
  const filesAt = (file: string, kind: fs.Dirent | fs.Stats | undefined): string[] => {
    if (!kind?.isDirectory()) return kind?.isFile() && isWanted(file) ? [file] : [];
    return NOT_WALKED.test(file)
      ? []
      : entriesIn(root, file).flatMap((entry) => filesAt(`${file}/${entry.name}`, entry));
  };
  const tokens: string[] = [];
  for (const file of (await allLeftovers(worktree)).flatMap((each) => filesAt(each, statBelow(root, each)))) {
    const text = readIfSmall(below(root, file));
    const harmless = text && withoutSecrets(file, text);
    if (text === undefined || harmless === text) continue;
    await aside.take([file]);
    fs.writeFileSync(below(root, file), harmless ?? '', 'latin1');
    tokens.push(...pathTokensIn(text));
  }
  return tokens;
}

function readIfSmall(file: Buffer): string | undefined {
  try {
    return fs.statSync(file).size <= MAX_BYTES ? fs.readFileSync(file, 'latin1') : undefined;
  } catch {
    return undefined;
  }
}

/** A second checkout inside the workspace has a stored credential of its own. */
export const setAsideGitLogins = (worktree: Worktree): Promise<string[]> =>
  replaceSettings(worktree, worktree.aside.others, (file) => GIT_SETTINGS.test(file));

/** `setup` and the trial still get these, which they may need in order to install. */
export const setAsideRegistryLogins = (worktree: Worktree): Promise<string[]> =>
  replaceSettings(worktree, worktree.aside.logins, (file) => PACKAGE_SETTINGS.test(file) || LOGINS.test(file));
