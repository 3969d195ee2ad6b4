// What went wrong while publishing, and what to do about it.
import { GitError } from '../git/git.js';
import { statusOf } from '../github/client.js';
import { oneLine } from '../text/clip.js';
import { messageOf } from '../text/errors.js';
import { paragraphs } from '../text/format.js';
import { code } from '../text/markdown.js';
import { outputBlock } from './output-block.js';

const REMEDIES: [RegExp, string][] = [
  [/workflows?`? permission/i, 'The token may not change workflow files. Apply the patch yourself.'],
  [
    /GH0(06|13)|rule violation|protected branch/i,
    "A repository rule refused the push. Exempt the agent's branches from it, or change `branch_prefix`.",
  ],
  [
    /\b401\b|Authentication failed|could not read Username|Bad credentials/i,
    'The token was not accepted. An App token expires after an hour: lower `timeout_minutes`, or publish from a second job.',
  ],
  [/\b403\b|denied|not accessible/i, 'The token may not write. Give the job `permissions: contents: write`.'],
  [
    /cannot lock ref|exists; cannot create/i,
    'Another branch is in the way of this name. Delete it, or change `branch_prefix`.',
  ],
];

function pushRemedy(error: Error): string {
  const output = error instanceof GitError ? error.output : error.message;
  return (
    REMEDIES.find(([pattern]) => pattern.test(output))?.[1] ??
    'Run the job again once the cause has passed, or apply the patch yourself.'
  );
}

export function pushFailed(error: Error): string {
  return paragraphs(`The change could not be pushed. ${pushRemedy(error)}`, outputBlock(messageOf(error), 2000));
}

function pullRemedy(error: unknown): string {
  if (/not permitted to create/i.test(messageOf(error))) {
    return 'Turn on the setting "Allow GitHub Actions to create and approve pull requests", under Settings → Actions → General.';
  }
  if (statusOf(error) === 403) return 'Give the job `permissions: pull-requests: write`.';
  return `GitHub said: ${code(messageOf(error))}`;
}

export function pullNotOpened(webUrl: string, base: string, branch: string, error: unknown): string {
  const encode = (ref: string): string => ref.split('/').map(encodeURIComponent).join('/').replace(/[()]/g, '\\$&');
  const link = `${webUrl}/compare/${encode(base)}...${encode(branch)}?expand=1`;
  return `The pull request could not be opened: [open it yourself](${link}). ${pullRemedy(error)}`;
}

const OPTIONAL_STEPS = {
  labels: 'add the labels',
  head: 'check that no other run has pushed since',
  description: 'update the description',
  update: 'change the title or the summary',
  draft: 'turn it into a draft',
  ready: 'mark it ready for review',
  issue: 'keep the diagnosis in an issue, which takes `issues: write`',
  closing: 'say on it why it was closed',
  finding: 'file a finding as an issue, which takes `issues: write`',
  replies: 'answer the review threads',
  reply: 'answer a review thread',
  resolve: 'resolve a review thread, which takes `contents: write`',
};
export type OptionalStep = keyof typeof OPTIONAL_STEPS;

export function reviewerNotRequested(reviewer: string, error: unknown): string {
  const remedy = reviewer.includes('/')
    ? ' For a team, pass a GitHub App token or a personal one as `github_token`.'
    : '';
  return `Could not request the reviewer ${code(reviewer)}: ${code(oneLine(messageOf(error), 300))}${remedy}`;
}

export function stepFailed(step: OptionalStep, error: unknown): string {
  return `Could not ${OPTIONAL_STEPS[step]}: ${code(oneLine(messageOf(error), 300))}`;
}
