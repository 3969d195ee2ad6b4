// The forge's records as the REST API and event payloads spell them.
import { type Comment, type Forge, isPull, type Issue, type Post, type Pull } from './forge.js';

export type Resource = Record<string, unknown>;

export function userResource(login: string): Resource {
  const id = Buffer.from(login).reduce((sum, byte) => (sum * 31 + byte) % 1_000_003, 0);
  return { login, id, type: login.endsWith('[bot]') ? 'Bot' : 'User' };
}

export function repositoryResource(forge: Forge, owner: string = forge.owner): Resource {
  const fork = owner !== forge.owner;
  const fullName = `${owner}/${forge.name}`;
  return {
    id: fork ? 2 : 1,
    name: forge.name,
    full_name: fullName,
    owner: userResource(owner),
    private: true,
    archived: forge.policy.isArchived ?? false,
    fork,
    default_branch: forge.repository.defaultBranch,
    html_url: `${forge.serverUrl}/${fullName}`,
    clone_url: `${forge.serverUrl}/${fullName}.git`,
  };
}

export function nodeId(record: { id: number }): string {
  return `NODE_${record.id}`;
}

export function postResource(post: Post): Resource {
  return {
    id: post.id,
    node_id: nodeId(post),
    user: post.author === null ? null : userResource(post.author),
    // What a private member of the organization looks like: it says nothing about permission.
    author_association: 'CONTRIBUTOR',
    body: post.body,
    created_at: post.createdAt,
    updated_at: post.editedAt ?? post.createdAt,
  };
}

export function issueUrl(forge: Forge, issue: Issue): string {
  return `${forge.webUrl}/${isPull(issue) ? 'pull' : 'issues'}/${issue.number}`;
}

function threadResource(forge: Forge, issue: Issue): Resource {
  return {
    ...postResource(issue),
    number: issue.number,
    title: issue.title,
    state: issue.state,
    labels: issue.labels.map((name) => ({ name })),
    comments: issue.comments.length,
    html_url: issueUrl(forge, issue),
  };
}

export function issueResource(forge: Forge, issue: Issue): Resource {
  const marker = isPull(issue) ? { pull_request: { html_url: issueUrl(forge, issue) } } : {};
  return { ...threadResource(forge, issue), ...marker };
}

export function commentResource(forge: Forge, issue: Issue, comment: Comment): Resource {
  return { ...postResource(comment), html_url: `${issueUrl(forge, issue)}#issuecomment-${comment.id}` };
}

export function pullResource(forge: Forge, pull: Pull): Resource {
  const side = (owner: string, ref: string, sha: string | undefined): Resource => ({
    ref,
    sha,
    label: `${owner}:${ref}`,
    user: userResource(owner),
    repo: repositoryResource(forge, owner),
  });
  return {
    ...threadResource(forge, pull),
    draft: pull.draft,
    merged: pull.merged,
    merged_at: pull.merged ? (pull.editedAt ?? pull.createdAt) : null,
    requested_reviewers: pull.reviewers.map(userResource),
    head: side(pull.fork ?? forge.owner, pull.head, forge.headSha(pull)),
    base: side(forge.owner, pull.base, forge.repository.sha(`refs/heads/${pull.base}`)),
  };
}

/** What a workflow is started with. */
export interface WorkflowEvent {
  name: string;
  actor: string;
  payload: Resource;
  /** What is checked out unless the workflow says otherwise. The default branch, unless given. */
  ref?: string;
}

export function workflowEvent(forge: Forge, name: string, actor: string, payload: Resource): WorkflowEvent {
  return { name, actor, payload: { ...payload, repository: repositoryResource(forge), sender: userResource(actor) } };
}

/** Writes a comment, and returns the event that GitHub sends for it. */
export function commentEvent(forge: Forge, issue: Issue, author: string, body: string | null): WorkflowEvent {
  const comment = commentResource(forge, issue, forge.addComment(issue, author, body));
  const thread = { ...issueResource(forge, issue), updated_at: comment.created_at };
  return workflowEvent(forge, 'issue_comment', author, { action: 'created', issue: thread, comment });
}
