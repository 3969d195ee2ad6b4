import type { Repository } from './repository.js';

export const ACTIONS_BOT = 'github-actions[bot]';

/** Anything that somebody wrote. */
export interface Post {
  id: number;
  /** `null` once the account is deleted. */
  author: string | null;
  body: string | null;
  createdAt: string;
  editedAt?: string;
}

export interface Comment extends Post {
  /** Hidden by a maintainer, as spam or off topic. */
  minimized?: boolean;
  reactions: string[];
}

export interface Issue extends Post {
  number: number;
  title: string;
  state: 'open' | 'closed';
  labels: string[];
  comments: Comment[];
  reactions: string[];
}

export interface Pull extends Issue {
  head: string;
  base: string;
  draft: boolean;
  merged: boolean;
  reviewers: string[];
  /** Who owns the fork that it comes from. A fork's commits are here only under `refs/pull/N/head`. */
  fork?: string;
}

export interface Grant {
  login: string;
  write: boolean;
}

export interface Policy {
  actionsMayOpenPulls: boolean;
  drafts: boolean;
  /** What a ruleset says to every push, if it refuses them. */
  pushRefusal?: string;
  /** The rules that are listed for every branch. */
  rules?: object[];
  isArchived?: boolean;
}

export function isPull(issue: Issue): issue is Pull {
  return 'head' in issue;
}

/** What GitHub knows about one repository. Plain records: the routes serve them, and a caller may change them. */
export class Forge {
  readonly owner = 'example';
  readonly name = 'project';
  readonly fullName = `${this.owner}/${this.name}`;
  /** Pull requests too, as they share the numbers. */
  readonly issues: Issue[] = [];
  /** By login. Other people can read, and other bots have no permission. */
  readonly roles: Record<string, 'admin' | 'maintain' | 'write' | 'triage' | 'read'> = { maintainer: 'write' };
  /** By token. */
  readonly grants = new Map<string, Grant>();
  readonly policy: Policy = { actionsMayOpenPulls: true, drafts: true };
  #lastId = 5000;
  #clock = Date.now() - 24 * 60 * 60 * 1000;

  constructor(
    readonly repository: Repository,
    readonly serverUrl: string,
  ) {}

  get webUrl(): string {
    return `${this.serverUrl}/${this.fullName}`;
  }

  get pulls(): Pull[] {
    return this.issues.filter(isPull);
  }

  get comments(): Comment[] {
    return this.issues.flatMap((issue) => issue.comments).sort((a, b) => a.id - b.id);
  }

  nextId(): number {
    return ++this.#lastId;
  }

  /** GitHub's timestamps are whole seconds, so each reading is a second on: order never depends on the machine's speed. */
  now(): string {
    this.#clock += 1000;
    return new Date(this.#clock).toISOString().replace(/\.\d+/, '');
  }

  post(author: string | null, body: string | null): Post {
    return { id: this.nextId(), author, body, createdAt: this.now() };
  }

  edit(post: Post, body: string | null): void {
    Object.assign(post, { body, editedAt: this.now() });
  }

  openIssue(fields: Pick<Issue, 'title'> & Partial<Issue>): Issue {
    const issue: Issue = {
      ...this.post('reporter', null),
      number: this.issues.length + 1,
      state: 'open',
      labels: [],
      comments: [],
      reactions: [],
      ...fields,
    };
    this.issues.push(issue);
    return issue;
  }

  openPull(fields: Pick<Pull, 'title' | 'head'> & Partial<Pull>): Pull {
    const defaults = { base: this.repository.defaultBranch, draft: false, merged: false, reviewers: [] };
    const pull = Object.assign(this.openIssue(fields), defaults, fields);
    this.updatePullRefs();
    return pull;
  }

  addComment(issue: Issue, author: string | null, body: string | null): Comment {
    const comment = { ...this.post(author, body), reactions: [] };
    issue.comments.push(comment);
    return comment;
  }

  headSha(pull: Pull): string | undefined {
    const live = pull.state === 'open' && !pull.fork ? this.repository.sha(`refs/heads/${pull.head}`) : undefined;
    return live ?? this.repository.sha(`refs/pull/${pull.number}/head`);
  }

  /** `refs/pull/N/head` follows an open pull request's branch, and stays put once it is closed. */
  updatePullRefs(): void {
    for (const pull of this.pulls) {
      const sha = this.headSha(pull);
      if (sha) this.repository.git('update-ref', `refs/pull/${pull.number}/head`, sha);
    }
  }
}
