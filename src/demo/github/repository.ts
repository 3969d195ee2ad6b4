import fs from 'node:fs';
import { type Environment, runGit } from '../host.js';

/** A file's content; `null` deletes it. With a mode, `content` is a symlink's target or a submodule's commit. */
export type FileChange = string | Buffer | { mode: '100755' | '120000' | '160000'; content: string } | null;
export type Files = Record<string, FileChange>;

interface CommitOptions {
  /** Where the branch starts if it does not exist yet. The default branch, unless given. */
  from?: string;
  message?: string;
}

const IDENTITY = { name: 'maintainer', email: 'maintainer@example.invalid' };

/** The bare repository behind the stand-in, read and written with plumbing so that bytes and modes are exact. */
export class Repository {
  #commits = 0;

  constructor(
    readonly directory: string,
    readonly env: Environment,
    readonly defaultBranch: string,
  ) {
    fs.mkdirSync(directory, { recursive: true });
    this.git('init', '--bare', '--template=', `--initial-branch=${defaultBranch}`);
    fs.appendFileSync(
      `${directory}/config`,
      `[user]\nname = ${IDENTITY.name}\nemail = ${IDENTITY.email}\n` +
        '[http]\nreceivepack = true\n[receive]\nautogc = false\n' +
        '[uploadpack]\nallowAnySHA1InWant = true\nallowFilter = true\n',
    );
  }

  raw(args: string[], input?: string | Buffer): Buffer {
    return runGit(this.directory, this.env, ['--literal-pathspecs', ...args], input);
  }

  git(...args: string[]): string {
    return this.raw(args).toString().trimEnd();
  }

  /** The commit that a branch, a full ref or a SHA names. */
  sha(revision: string): string | undefined {
    const answer = this.raw(['cat-file', '--batch-check=%(objectname)'], `${revision}^{commit}\n`).toString().trim();
    return /^[0-9a-f]+$/.test(answer) ? answer : undefined;
  }

  entry(revision: string, file: string): { mode: string; type: string; sha: string } | undefined {
    const [mode, type, sha] = this.git('ls-tree', revision, '--', file).split(/\s/);
    return mode && type && sha ? { mode, type, sha } : undefined;
  }

  bytes(revision: string, file: string): Buffer | undefined {
    const entry = this.entry(revision, file);
    return entry?.type === 'blob' ? this.raw(['cat-file', 'blob', entry.sha]) : undefined;
  }

  text(revision: string, file: string): string | undefined {
    return this.bytes(revision, file)?.toString();
  }

  branches(): string[] {
    return this.git('for-each-ref', '--format=%(refname:strip=2)', 'refs/heads/').split('\n');
  }

  /** The commits that `head` has and `base` lacks, oldest first. */
  commits(head: string, base = this.defaultBranch): string[] {
    return this.git('rev-list', '--reverse', `${base}..${head}`, '--').split('\n').filter(Boolean);
  }

  /** The paths that a pull request from `head` would touch; both sides of a rename. */
  changedPaths(head: string, base = this.defaultBranch): string[] {
    return this.git('diff', '--name-only', '--no-renames', '-z', `${base}...${head}`, '--').split('\0').filter(Boolean);
  }

  diff(head: string, base = this.defaultBranch): string {
    return this.raw(['diff', `${base}...${head}`, '--']).toString();
  }

  /** Adds a person's commit to a branch or full ref, and returns its SHA. */
  commit(branch: string, files: Files, { from = this.defaultBranch, message }: CommitOptions = {}): string {
    const ref = branch.startsWith('refs/') ? branch : `refs/heads/${branch}`;
    const parent = this.sha(ref) ?? this.sha(from);
    const stream = [
      `commit ${ref}\nmark :1\ncommitter ${IDENTITY.name} <${IDENTITY.email}> now\n`,
      // Numbered, or the same change made twice within a second would be one commit.
      data(message ?? `Change ${++this.#commits}`),
      parent ? `from ${parent}\n` : '',
      ...Object.entries(files).flatMap(([file, change]) => fileCommand(file, change)),
      '\nget-mark :1\n',
    ];
    const input = Buffer.concat(stream.map((part) => Buffer.from(part)));
    return this.raw(['fast-import', '--quiet', '--date-format=now'], input).toString().trim();
  }
}

function data(content: string | Buffer): Buffer {
  return Buffer.concat([Buffer.from(`data ${Buffer.byteLength(content)}\n`), Buffer.from(content), Buffer.from('\n')]);
}

function fileCommand(file: string, change: FileChange): (string | Buffer)[] {
  // JSON's escapes for quotes, backslashes, tabs and line ends are also git's.
  const quoted = JSON.stringify(file);
  if (change === null) return [`D ${quoted}\n`];
  if (typeof change === 'string' || Buffer.isBuffer(change)) return [`M 100644 inline ${quoted}\n`, data(change)];
  if (change.mode === '160000') return [`M 160000 ${change.content} ${quoted}\n`];
  return [`M ${change.mode} inline ${quoted}\n`, data(change.content)];
}
