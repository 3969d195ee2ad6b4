// Reviews and their threads: the records, their REST form and their routes.
import * as z from 'zod';
import type { Forge, Post, Pull } from '../../src/demo/github/forge.js';
import { commentInput, react } from '../../src/demo/github/issue-routes.js';
import { pullOf } from '../../src/demo/github/pull-routes.js';
import { issueUrl, postResource, type Resource } from '../../src/demo/github/resources.js';
import { type Call, found, invalid, paginate, type Routes } from '../../src/demo/github/routing.js';
import { json } from '../../src/demo/http.js';
import { SOURCE_PATH } from './project.js';

export interface Review extends Post {
  pull: Pull;
  state: 'APPROVED' | 'CHANGES_REQUESTED' | 'COMMENTED';
  commit: string | undefined;
}

export interface Thread {
  id: number;
  pull: Pull;
  path: string;
  line: number;
  start_line?: number;
  diffHunk: string;
  resolved: boolean;
  outdated: boolean;
  comments: ThreadComment[];
}

export interface ThreadComment extends Post {
  thread: Thread;
  review: Review;
  minimized?: boolean;
  reactions: string[];
}

export type NewThread = { body: string } & Partial<Omit<Thread, 'id' | 'pull' | 'comments'>>;

export interface NewReview {
  author?: string | null;
  body?: string | null;
  state?: Review['state'];
  /** Inline comments, each the start of a thread. */
  threads?: (string | NewThread)[];
}

const reviewInput = z.object({
  commit_id: z.string(),
  event: z.literal('COMMENT'),
  body: z.string().max(65_536),
  comments: z.array(
    z.object({ path: z.string(), body: z.string().max(65_536), line: z.number(), start_line: z.number().optional() }),
  ),
});

export class Reviews {
  readonly all: Review[] = [];
  readonly threads: Thread[] = [];

  constructor(private readonly forge: Forge) {}

  get comments(): ThreadComment[] {
    return this.threads.flatMap((thread) => thread.comments).sort((a, b) => a.id - b.id);
  }

  submit(pull: Pull, fields: NewReview = {}): Review {
    const { author = 'maintainer', body = null, state = 'CHANGES_REQUESTED', threads = [] } = fields;
    const review = { ...this.forge.post(author, body), pull, state, commit: this.forge.headSha(pull) };
    this.all.push(review);
    for (const given of threads) {
      const { body, ...place }: NewThread = typeof given === 'string' ? { body: given } : given;
      const defaults = { path: SOURCE_PATH, line: 1, diffHunk: '@@ -1 +1 @@', resolved: false, outdated: false };
      const thread = { ...defaults, ...place, id: this.forge.nextId(), pull, comments: [] };
      this.threads.push(thread);
      this.#addComment(thread, review, body);
    }
    return review;
  }

  /** As on GitHub, a lone reply comes with a review of its own. */
  reply(thread: Thread, author: string | null, body: string): ThreadComment {
    return this.#addComment(thread, this.submit(thread.pull, { author, state: 'COMMENTED' }), body);
  }

  /** GitHub takes a comment only on lines that lie within one hunk of the diff. */
  #isInDiff(pull: Pull, commit: string, path: string, first: number, last: number): boolean {
    const diff = this.forge.repository.git('diff', `refs/heads/${pull.base}...${commit}`, '--', path);
    return [...diff.matchAll(/^@@ \S+ \+(\d+)(?:,(\d+))?/gm)].some(
      ([, start, length = 1]) => first >= Number(start) && last < Number(start) + Number(length),
    );
  }

  #addComment(thread: Thread, review: Review, body: string): ThreadComment {
    const { author, createdAt } = review;
    const comment = { id: this.forge.nextId(), author, body, createdAt, thread, review, reactions: [] };
    thread.comments.push(comment);
    return comment;
  }

  reviewResource(review: Review): Resource {
    const { created_at, updated_at, ...post } = postResource(review);
    const html_url = `${issueUrl(this.forge, review.pull)}#pullrequestreview-${review.id}`;
    return { ...post, html_url, state: review.state, commit_id: review.commit, submitted_at: created_at };
  }

  commentResource(comment: ThreadComment): Resource {
    const { thread, review } = comment;
    const [first] = thread.comments;
    return {
      ...postResource(comment),
      html_url: `${issueUrl(this.forge, thread.pull)}#discussion_r${comment.id}`,
      pull_request_review_id: review.id,
      in_reply_to_id: comment === first ? undefined : first?.id,
      commit_id: review.commit,
      path: thread.path,
      line: thread.outdated ? null : thread.line,
      original_line: thread.line,
      side: 'RIGHT',
      diff_hunk: thread.diffHunk,
    };
  }

  routes(): Routes {
    const { forge } = this;
    const byId = <T extends Post>(call: Call, posts: T[]): T =>
      found(posts.find(({ id }) => `${id}` === call.param('id')));
    const listComments = (call: Call, wanted: (comment: ThreadComment) => boolean) =>
      paginate(call, this.comments.filter(wanted), (page) => page.map((comment) => this.commentResource(comment)));

    return {
      'GET ~/pulls/comments/{id}': (call) => json(200, this.commentResource(byId(call, this.comments))),
      'POST ~/pulls/comments/{id}/reactions': (call) => react(forge, call, byId(call, this.comments)),
      'GET ~/pulls/{number}/comments': (call) =>
        listComments(call, ({ thread }) => thread.pull === pullOf(forge, call)),
      'POST ~/pulls/{number}/comments/{id}/replies': (call) => {
        const parent = byId(call, this.comments);
        if (parent !== parent.thread.comments[0]) throw invalid('Replies to replies are not supported.');
        const reply = this.reply(parent.thread, call.grant.login, call.input(commentInput).body);
        return json(201, this.commentResource(reply));
      },
      'POST ~/pulls/{number}/reviews': (call) => {
        const pull = pullOf(forge, call);
        const { commit_id: commit, body, comments } = call.input(reviewInput);
        for (const { path, line, start_line = line } of comments)
          if (!this.#isInDiff(pull, commit, path, start_line, line)) throw invalid('Line could not be resolved');
        const review = this.submit(pull, { author: call.grant.login, body, state: 'COMMENTED', threads: comments });
        return json(200, this.reviewResource(Object.assign(review, { commit })));
      },
      'GET ~/pulls/{number}/reviews': (call) => {
        const reviews = this.all.filter(({ pull }) => pull === pullOf(forge, call));
        return paginate(call, reviews, (page) => page.map((review) => this.reviewResource(review)));
      },
      'GET ~/pulls/{number}/reviews/{id}': (call) => json(200, this.reviewResource(byId(call, this.all))),
      'GET ~/pulls/{number}/reviews/{id}/comments': (call) =>
        listComments(call, ({ review }) => review === byId(call, this.all)),
    };
  }
}
