import * as z from 'zod';
import { json, type Reply } from '../http.js';
import type { Comment, Forge, Issue } from './forge.js';
import { commentResource, issueResource, userResource } from './resources.js';
import { type Call, found, paginate, type Routes } from './routing.js';

export const bodyText = z.string().max(65_536, 'Body is too long (maximum is 65536 characters)');
export const commentInput = z.object({ body: bodyText.regex(/\S/, 'Body cannot be blank') });

export function react(forge: Forge, call: Call, target: { reactions: string[] }): Reply {
  const { content } = call.input(z.object({ content: z.string() }));
  const fresh = !target.reactions.includes(content);
  if (fresh) target.reactions.push(content);
  return json(fresh ? 201 : 200, { id: forge.nextId(), content, user: userResource(call.grant.login) });
}

export function issueRoutes(forge: Forge): Routes {
  const issueOf = (call: Call): Issue => found(forge.issues[Number(call.param('number')) - 1]);
  const commentOf = (call: Call): [Issue, Comment] => {
    const comment = found(forge.comments.find(({ id }) => id === Number(call.param('id'))));
    return [found(forge.issues.find((issue) => issue.comments.includes(comment))), comment];
  };

  return {
    'GET ~/issues/comments/{id}': (call) => json(200, commentResource(forge, ...commentOf(call))),
    'PATCH ~/issues/comments/{id}': (call) => {
      const [issue, comment] = commentOf(call);
      forge.edit(comment, call.input(commentInput).body);
      return json(200, commentResource(forge, issue, comment));
    },
    'DELETE ~/issues/comments/{id}': (call) => {
      const [issue, comment] = commentOf(call);
      issue.comments.splice(issue.comments.indexOf(comment), 1);
      return { status: 204 };
    },
    'GET ~/issues': (call) => {
      const { state = 'open', creator } = Object.fromEntries(call.url.searchParams);
      const issues = forge.issues.filter(
        (issue) => [issue.state, 'all'].includes(state) && (creator ?? issue.author) === issue.author,
      );
      return paginate(call, issues.toReversed(), (page) => page.map((issue) => issueResource(forge, issue)));
    },
    'POST ~/issues': (call) => {
      const fields = call.input(z.object({ title: z.string().min(1).max(256), body: bodyText }));
      return json(201, issueResource(forge, forge.openIssue({ ...fields, author: call.grant.login })));
    },
    'PATCH ~/issues/{number}': (call) => {
      const fields = call.input(z.object({ body: bodyText, state: z.enum(['open', 'closed']) }).partial());
      return json(200, issueResource(forge, Object.assign(issueOf(call), fields)));
    },
    'POST ~/issues/comments/{id}/reactions': (call) => react(forge, call, commentOf(call)[1]),

    'GET ~/issues/{number}': (call) => json(200, issueResource(forge, issueOf(call))),
    'POST ~/issues/{number}/reactions': (call) => react(forge, call, issueOf(call)),
    'GET ~/issues/{number}/comments': (call) => {
      const issue = issueOf(call);
      const since = Date.parse(call.url.searchParams.get('since') ?? '1970-01-01');
      const comments = issue.comments.filter((comment) => Date.parse(comment.editedAt ?? comment.createdAt) >= since);
      return paginate(call, comments, (page) => page.map((comment) => commentResource(forge, issue, comment)));
    },
    'POST ~/issues/{number}/comments': (call) => {
      const issue = issueOf(call);
      const comment = forge.addComment(issue, call.grant.login, call.input(commentInput).body);
      return json(201, commentResource(forge, issue, comment));
    },
    'POST ~/issues/{number}/labels': (call) => {
      const issue = issueOf(call);
      const { labels } = call.input(z.object({ labels: z.array(z.string()).min(1) }));
      issue.labels = [...new Set([...issue.labels, ...labels])];
      return json(200, issueResource(forge, issue).labels);
    },
  };
}
