import fs from 'node:fs';
import path from 'node:path';
import { statIfPresent } from '../sandbox/paths.js';
import { UserError } from '../text/errors.js';

const MAX_LINKS = 40;
const MAX_NAME = 255;

/** As the kernel would resolve it, but the target need not exist: a write through a dangling link would create it. */
function realPath(start: string, requested: string, followLast: boolean): string {
  const split = (text: string): string[] => text.split(path.sep === '/' ? '/' : /[\\/]/).filter(Boolean);
  const pending: string[] = [];
  let current = start;
  const enter = (target: string): void => {
    const { root } = path.parse(target);
    if (root) current = root;
    pending.unshift(...split(target.slice(root.length)));
  };
  enter(requested);
  for (let links = 0, part = pending.shift(); part !== undefined; part = pending.shift()) {
    const next = path.join(current, part);
    if (!statIfPresent(next)?.isSymbolicLink() || (pending.length === 0 && !followLast)) current = next;
    else if (++links > MAX_LINKS) throw new UserError(`${requested} is a loop of symbolic links.`);
    else enter(fs.readlinkSync(next));
  }
  return current;
}

/** Every spelling that some file system takes for `.git`. */
export function isGitFolder(component: string): boolean {
  return /(^|\\)(\.git|git~1)[. ]*($|[:\\])/i.test(component.replace(/\p{Cf}/gu, ''));
}

/**
 * The path from the root, with `/`, of what `requested` really names, and `.` for the root itself.
 * With `followLast` off, a link stands for itself, as it does when it is moved or deleted.
 */
export function confine(root: string, requested: string, followLast = true): string {
  if (requested.includes('\0') || requested.length > 4096) throw new UserError('That is not a usable path.');
  if (requested.split(/[\\/]/).some((name) => Buffer.byteLength(name) > MAX_NAME)) {
    throw new UserError(`A name in that path is longer than ${MAX_NAME} bytes. Choose a shorter one.`);
  }
  const relative = path.relative(root, realPath(root, requested, followLast));
  const parts = relative.split(path.sep);
  if (parts[0] === '..' || path.isAbsolute(relative)) {
    throw new UserError(`${requested} is outside the repository. Use a path from the repository's root.`);
  }
  if (parts.some(isGitFolder)) {
    throw new UserError(`${requested} is inside .git, which is off limits. Use git log or git show to see history.`);
  }
  return parts.join('/') || '.';
}

/** Whether a command has put a link in place of one of the folders of `file`, a path from the root. */
export function isBehindLink(root: string, file: string): boolean {
  const parent = path.dirname(path.join(root, file));
  return fs.existsSync(parent) && fs.realpathSync.native(parent) !== parent;
}
