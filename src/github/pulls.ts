import * as z from 'zod';
import { NOT_REPEATED, statusOf, type GitHub } from './client.js';

export const userSchema = z.object({ login: z.string(), type: z.string().nullish() });
export type User = z.infer<typeof userSchema>;

export function isBot(user: User | null | undefined): boolean {
  return user?.type === 'Bot' || (user?.login.endsWith('[bot]') ?? false);
}

const sideSchema = z.object({ ref: z.string(), sha: z.string(), repo: z.object({ full_name: z.string() }).nullish() });

/** A pull request, as both the REST API and event payloads spell it. */
export const pullSchema = z.object({
  number: z.number(),
  node_id: z.string().nullish(),
  html_url: z.string(),
  state: z.string(),
  draft: z.boolean().nullish(),
  merged_at: z.string().nullish(),
  title: z.string(),
  body: z.string().nullish(),
  user: userSchema.nullish(),
  labels: z.array(z.object({ name: z.string() })).nullish(),
  head: sideSchema,
  base: sideSchema,
});
export type Pull = z.infer<typeof pullSchema>;

/** A deleted fork leaves no repository behind, and still counts as a fork. */
export function isFork(pull: Pull): boolean {
  return !pull.head.repo || pull.head.repo.full_name !== pull.base.repo?.full_name;
}

export async function getPull(github: GitHub, number: number): Promise<Pull> {
  return pullSchema.parse((await github.api.pulls.get({ ...github.repo, pull_number: number })).data);
}

/** Newest first. The filter is applied again here because some servers ignore it. */
export async function pullsFrom(github: GitHub, branch: string): Promise<Pull[]> {
  const query = { ...github.repo, head: `${github.repo.owner}:${branch}`, state: 'all', per_page: 100 } as const;
  const pulls = z.array(pullSchema).parse(await github.api.paginate(github.api.pulls.list, query));
  return pulls.filter((pull) => pull.head.ref === branch && !isFork(pull));
}

export async function openPullFrom(github: GitHub, branch: string): Promise<Pull | undefined> {
  return (await pullsFrom(github, branch)).find((pull) => pull.state === 'open');
}

const eventSchema = z.object({
  event: z.string(),
  label: z.object({ name: z.string() }).nullish(),
  actor: userSchema.nullable(),
});

async function eventsOf(github: GitHub, number: number): Promise<z.infer<typeof eventSchema>[]> {
  const query = { ...github.repo, issue_number: number, per_page: 100 };
  const events = await github.api.paginate(github.api.issues.listEvents, query).catch((error: unknown) => {
    if (statusOf(error) === 404) return [];
    throw error;
  });
  return events.flatMap((event) => eventSchema.safeParse(event).data ?? []);
}

/** Who last added the label: `null` for a deleted account, and nothing if the server has no record of it. */
export async function labellerOf(github: GitHub, number: number, name: string): Promise<User | null | undefined> {
  const events = await eventsOf(github, number);
  return events.findLast(({ event, label }) => event === 'labeled' && label?.name.toLowerCase() === name.toLowerCase())
    ?.actor;
}

/** Likewise, who last made it a draft. */
export async function drafterOf(github: GitHub, number: number): Promise<User | null | undefined> {
  return (await eventsOf(github, number)).findLast(({ event }) => event === 'convert_to_draft')?.actor;
}

/** Nothing where GitHub declines to make the diff, as it does for very large ones. */
export async function diffOf(github: GitHub, number: number): Promise<string | undefined> {
  const request = github.api.pulls.get({ ...github.repo, pull_number: number, mediaType: { format: 'diff' } });
  const diff: unknown = await request.then(({ data }) => data).catch(() => undefined);
  return typeof diff === 'string' ? diff : undefined;
}

export async function setDraft(github: GitHub, pull: Pull, draft: boolean): Promise<void> {
  const mutation = draft ? 'convertPullRequestToDraft' : 'markPullRequestReadyForReview';
  const query = `mutation ($id: ID!) { ${mutation}(input: { pullRequestId: $id }) { clientMutationId } }`;
  await github.graphql(query, { id: pull.node_id });
}

export async function changedPaths(github: GitHub, number: number): Promise<string[]> {
  const query = { ...github.repo, pull_number: number, per_page: 100 };
  return (await github.api.paginate(github.api.pulls.listFiles, query)).map(({ filename }) => filename);
}

/** Sent once: wrap it in `GitHub.createOnce`. */
export async function createPull(
  github: GitHub,
  fields: { head: string; base: string; draft: boolean; title: string; body: string },
): Promise<Pull> {
  return pullSchema.parse((await github.api.pulls.create({ ...github.repo, ...fields, ...NOT_REPEATED })).data);
}

export async function editPull(
  github: GitHub,
  number: number,
  fields: { title?: string; body?: string; state?: 'closed' },
): Promise<void> {
  await github.api.pulls.update({ ...github.repo, pull_number: number, ...fields });
}

export async function addLabels(github: GitHub, number: number, labels: string[]): Promise<void> {
  await github.api.issues.addLabels({ ...github.repo, issue_number: number, labels });
}

/** A login or `org/team`, with or without `@`. One at a time, as one name that GitHub refuses fails its whole request. */
export async function requestReviewer(github: GitHub, number: number, reviewer: string): Promise<void> {
  const name = reviewer.replace(/^@/, '');
  const who = name.includes('/') ? { team_reviewers: [name.replace(/^.*\//, '')] } : { reviewers: [name] };
  await github.api.pulls.requestReviewers({ ...github.repo, pull_number: number, ...who });
}
