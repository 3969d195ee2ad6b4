import * as z from 'zod';
import { header, json, type Reply } from '../http.js';
import { ACTIONS_BOT, type Forge, type Pull } from './forge.js';
import { bodyText } from './issue-routes.js';
import { pullResource } from './resources.js';
import { ApiError, type Call, found, invalid, paginate, type Routes } from './routing.js';

const title = z.string().regex(/\S/, 'title cannot be blank').max(256, 'title is too long (maximum is 256 characters)');
const creation = z.object({
  title,
  head: z.string(),
  base: z.string(),
  body: bodyText.nullable().default(null),
  draft: z.boolean().default(false),
});
// There is no `draft` here: only GraphQL changes that.
const update = z.object({ title, body: bodyText, base: z.string(), state: z.enum(['open', 'closed']) }).partial();

export function pullOf(forge: Forge, call: Call): Pull {
  return found(forge.pulls.find(({ number }) => number === Number(call.param('number'))));
}

function create(forge: Forge, call: Call): Reply {
  const fields = call.input(creation);
  const head = fields.head.replace(`${forge.owner}:`, '');
  const [headSha, baseSha] = [head, fields.base].map((branch) => forge.repository.sha(`refs/heads/${branch}`));
  const isTwin = (pull: Pull): boolean =>
    pull.state === 'open' && !pull.fork && pull.head === head && pull.base === fields.base;

  if (call.grant.login === ACTIONS_BOT && !forge.policy.actionsMayOpenPulls) {
    throw new ApiError(403, 'GitHub Actions is not permitted to create or approve pull requests.');
  }
  if (!headSha || !baseSha) throw invalid(`${headSha ? 'base' : 'head'} is invalid`);
  if (forge.pulls.some(isTwin)) throw invalid(`A pull request already exists for ${forge.owner}:${head}.`);
  if (forge.repository.commits(headSha, baseSha).length === 0) {
    throw invalid(`No commits between ${fields.base} and ${head}`);
  }
  if (fields.draft && !forge.policy.drafts) throw invalid('Draft pull requests are not supported in this repository.');
  return json(201, pullResource(forge, forge.openPull({ ...fields, head, author: call.grant.login })));
}

function list(forge: Forge, call: Call): Reply {
  const { state = 'open', head = '', base, direction } = Object.fromEntries(call.url.searchParams);
  const pulls = forge.pulls
    .filter((pull) => state === 'all' || pull.state === state)
    // GitHub ignores a `head` that lacks its owner.
    .filter((pull) => !head.includes(':') || head === `${pull.fork ?? forge.owner}:${pull.head}`)
    .filter((pull) => !base || pull.base === base);
  if (direction !== 'asc') pulls.reverse();
  // A list gives `merged_at`, but not `merged`.
  return paginate(call, pulls, (page) => page.map((pull) => ({ ...pullResource(forge, pull), merged: undefined })));
}

export function pullRoutes(forge: Forge): Routes {
  return {
    'GET ~/pulls': (call) => list(forge, call),
    'POST ~/pulls': (call) => create(forge, call),
    'GET ~/pulls/{number}': (call) => {
      const pull = pullOf(forge, call);
      if (!header(call, 'accept').includes('diff')) return json(200, pullResource(forge, pull));
      const body = forge.repository.diff(found(forge.headSha(pull)), pull.base);
      return { status: 200, headers: { 'content-type': 'application/vnd.github.diff; charset=utf-8' }, body };
    },
    'PATCH ~/pulls/{number}': (call) => {
      const pull = Object.assign(pullOf(forge, call), call.input(update), { editedAt: forge.now() });
      return json(200, pullResource(forge, pull));
    },
    'POST ~/pulls/{number}/requested_reviewers': (call) => {
      const pull = pullOf(forge, call);
      const names = z.array(z.string()).default([]);
      const { reviewers, team_reviewers } = call.input(z.object({ reviewers: names, team_reviewers: names }));
      if (reviewers.some((login) => !forge.roles[login])) {
        throw new ApiError(422, 'Reviews may only be requested from collaborators.');
      }
      pull.reviewers = [...new Set([...pull.reviewers, ...reviewers, ...team_reviewers])];
      return json(201, pullResource(forge, pull));
    },
  };
}
