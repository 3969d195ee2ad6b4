import { NOT_REPEATED, statusOf, type GitHub } from '../github/client.js';
import { openPullFrom, pullSchema, setDraft, type Pull } from '../github/pulls.js';
import type { Settings } from '../settings/schema.js';
import { oneLine } from '../text/clip.js';
import { code } from '../text/markdown.js';
import { messageOf } from '../text/errors.js';
import { newPullBody, updatedPullBody, type BodyFacts } from '../report/pull-body.js';
import { titleOf } from '../report/wording.js';

export interface NewPull {
  branch: string;
  base: string;
  draft: boolean;
}

/** Collects what went wrong with the trimmings. None of it undoes the delivery. */
export async function attempting(what: string, remarks: string[], action: () => Promise<unknown>): Promise<boolean> {
  try {
    await action();
    return true;
  } catch (error) {
    remarks.push(`Could not ${what}: ${code(oneLine(messageOf(error), 300))}`);
    return false;
  }
}

async function create(github: GitHub, { branch, base, draft }: NewPull, facts: BodyFacts): Promise<Pull> {
  const fields = { head: branch, base, draft, title: titleOf(facts.proposal), body: newPullBody(facts) };
  const find = (): Promise<Pull | undefined> => openPullFrom(github, branch);
  try {
    const send = async (): Promise<Pull> =>
      pullSchema.parse((await github.api.pulls.create({ ...github.repo, ...fields, ...NOT_REPEATED })).data);
    return await github.createOnce(send, find);
  } catch (error) {
    if (draft && statusOf(error) === 422 && /draft/i.test(messageOf(error)))
      return create(github, { branch, base, draft: false }, facts);
    const existing = await find().catch(() => undefined);
    if (existing) return existing;
    throw error;
  }
}

export async function openPull(
  github: GitHub,
  aim: NewPull,
  facts: BodyFacts,
  { labels, reviewers }: Pick<Settings, 'labels' | 'reviewers'>,
  remarks: string[],
): Promise<Pull> {
  const pull = await create(github, aim, facts);
  if (labels.length > 0) {
    await attempting('add the labels', remarks, () =>
      github.api.issues.addLabels({ ...github.repo, issue_number: pull.number, labels }),
    );
  }
  if (reviewers.length > 0) {
    const names = reviewers.map((name) => name.replace(/^@/, ''));
    const teams = names.filter((name) => name.includes('/')).map((name) => name.replace(/^.*\//, ''));
    const people = names.filter((name) => !name.includes('/'));
    const request = { ...github.repo, pull_number: pull.number, reviewers: people, team_reviewers: teams };
    await attempting('request the reviewers', remarks, () => github.api.pulls.requestReviewers(request));
  }
  return pull;
}

/** Brings the agent's own pull request up to date with a run. */
export async function refreshPull(
  github: GitHub,
  pull: Pull,
  draft: boolean,
  facts: BodyFacts,
  remarks: string[],
): Promise<Pull> {
  const body = updatedPullBody(pull.body ?? '', facts);
  if (body && body !== pull.body) {
    await attempting('update the description', remarks, () =>
      github.api.pulls.update({ ...github.repo, pull_number: pull.number, body }),
    );
  }
  const what = draft ? 'turn it into a draft' : 'mark it ready for review';
  const isSet = Boolean(pull.draft) === draft || (await attempting(what, remarks, () => setDraft(github, pull, draft)));
  return isSet ? { ...pull, draft } : pull;
}

export function pullRemedy(error: unknown): string {
  if (/not permitted to create/i.test(messageOf(error))) {
    return 'Turn on the setting "Allow GitHub Actions to create and approve pull requests", under Settings → Actions → General.';
  }
  if (statusOf(error) === 403) return 'Give the job `permissions: pull-requests: write`.';
  return `GitHub said: ${code(messageOf(error))}`;
}
