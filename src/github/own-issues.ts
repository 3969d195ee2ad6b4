// The issues that the harness opens. Each has a marker, and nothing else is stored of them.
import { NOT_REPEATED, type GitHub } from './client.js';
import { isHarness, readMarker, type Marker } from './markers.js';

export interface OwnIssue {
  number: number;
  url: string;
  title: string;
  marker: Marker;
}

/** Newest first. */
export async function ownIssues(github: GitHub, state: 'open' | 'all'): Promise<OwnIssue[]> {
  const query = { ...github.repo, state, creator: await github.login(), per_page: 100 };
  const own: OwnIssue[] = [];
  for (const { number, html_url, title, body, user, pull_request } of await github.api.paginate(
    github.api.issues.listForRepo,
    query,
  )) {
    const marker = pull_request ? undefined : readMarker(body);
    if (marker && (await isHarness(github, user))) own.push({ number, url: html_url, title, marker });
  }
  return own;
}

/** Sent once: wrap it in `GitHub.createOnce`. */
export async function createIssue(github: GitHub, title: string, body: string): Promise<Omit<OwnIssue, 'marker'>> {
  const { data } = await github.api.issues.create({ ...github.repo, title, body, ...NOT_REPEATED });
  return { number: data.number, url: data.html_url, title };
}

export async function updateIssue(
  github: GitHub,
  number: number,
  fields: { body?: string; state?: 'closed' },
): Promise<void> {
  await github.api.issues.update({ ...github.repo, issue_number: number, ...fields });
}

/** The open issue about a red branch, if there is one. */
export async function diagnosisOf(github: GitHub, branch: string): Promise<OwnIssue | undefined> {
  return (await ownIssues(github, 'open')).findLast(
    ({ marker }) => marker.kind === 'diagnosis' && marker.branch === branch,
  );
}

export type FiledFinding = Omit<OwnIssue, 'marker'> & Extract<Marker, { kind: 'finding' }>;

/** What hunts have filed, closed or not. */
export async function filedFindings(github: GitHub): Promise<FiledFinding[]> {
  const issues = await ownIssues(github, 'all');
  return issues.flatMap(({ marker, ...issue }) => (marker.kind === 'finding' ? { ...issue, ...marker } : []));
}
