// Issues and pull requests other than the event's own, with what is needed to tell how they stood at an earlier time.
import type { GitHub } from './client.js';

export interface Titled {
  number: number;
  title: string;
  createdAt: string;
  /** Oldest first, since the time that was asked for. An unknown former title is empty. */
  renames: { createdAt: string; previousTitle: string }[];
}

export interface IssueRecord extends Titled {
  body: string;
  author?: string;
  isPull: boolean;
  editedAt?: string;
}

type TitledNode = Omit<Titled, 'renames'> & {
  repository: { nameWithOwner: string };
  timelineItems: { nodes: Titled['renames'] };
};

const TITLED = `number title createdAt repository { nameWithOwner }
  timelineItems(first: 20, since: $since, itemTypes: [RENAMED_TITLE_EVENT]) {
    nodes { ... on RenamedTitleEvent { createdAt previousTitle } } }`;
const FIELDS = `${TITLED} body lastEditedAt author { login }`;
const HEAD = 'query ($owner: String!, $repo: String!, $number: Int!, $since: DateTime)';
const ISSUE = `${HEAD} { repository(owner: $owner, name: $repo) { issueOrPullRequest(number: $number) {
  __typename ... on Issue { ${FIELDS} } ... on PullRequest { ${FIELDS} } } } }`;
const CLOSING_PULLS = `${HEAD} { repository(owner: $owner, name: $repo) { issue(number: $number) {
  closedByPullRequestsReferences(first: 10) { nodes { state ${TITLED} } } } } }`;

function titledOf({ number, title, createdAt, timelineItems }: TitledNode): Titled {
  return { number, title, createdAt, renames: timelineItems.nodes };
}

const isHere = (github: GitHub, { repository }: TitledNode): boolean =>
  repository.nameWithOwner.toLowerCase() === github.fullName.toLowerCase();

/** REST does not say what changed, so any update counts as an edit of both title and text. */
async function issueByRest(github: GitHub, number: number): Promise<IssueRecord | undefined> {
  const { data } = await github.api.issues.get({ ...github.repo, issue_number: number });
  // An issue that was transferred redirects to its new repository.
  if (!data.html_url.toLowerCase().includes(`/${github.fullName.toLowerCase()}/`)) return undefined;
  return {
    number,
    title: data.title,
    body: data.body ?? '',
    author: data.user?.login,
    isPull: Boolean(data.pull_request),
    createdAt: data.created_at,
    editedAt: data.updated_at,
    renames: [{ createdAt: data.updated_at, previousTitle: '' }],
  };
}

export async function getIssue(github: GitHub, number: number, since: string): Promise<IssueRecord | undefined> {
  type Node = TitledNode & {
    __typename: string;
    body: string;
    lastEditedAt: string | null;
    author: { login: string } | null;
  };
  type Data = { repository: { issueOrPullRequest: Node | null } };
  const data = await github.graphql<Data>(ISSUE, { ...github.repo, number, since }).catch(() => undefined);
  if (!data) return issueByRest(github, number);
  const node = data.repository.issueOrPullRequest;
  if (!node || !isHere(github, node)) return undefined;
  return {
    ...titledOf(node),
    body: node.body,
    author: node.author?.login,
    isPull: node.__typename === 'PullRequest',
    editedAt: node.lastEditedAt ?? undefined,
  };
}

/** This repository's open pull requests that will close the issue. Only GraphQL knows. */
export async function pullsClosing(github: GitHub, number: number, since: string): Promise<Titled[]> {
  type Node = TitledNode & { state: string };
  type Data = { repository: { issue: { closedByPullRequestsReferences: { nodes: (Node | null)[] } } } };
  const { repository } = await github.graphql<Data>(CLOSING_PULLS, { ...github.repo, number, since });
  return repository.issue.closedByPullRequestsReferences.nodes.flatMap((node) =>
    node?.state === 'OPEN' && isHere(github, node) ? [titledOf(node)] : [],
  );
}
