// From an event to a request. This asks nothing of GitHub, so an event that is not for us costs nothing.
import * as z from 'zod';
import { commentSchema } from '../github/comments.js';
import { readMarker } from '../github/markers.js';
import { isFork, pullSchema, userSchema, type Pull, type User } from '../github/pulls.js';
import type { TriggerSettings } from '../settings/load.js';
import { sha256 } from '../text/digest.js';
import {
  checkSuiteSchema,
  mayMatter,
  ofCheckSuite,
  ofStatus,
  ofWorkflowRun,
  statusSchema,
  workflowRunSchema,
  type CiEvent,
  type CiSource,
} from './ci-events.js';
import { findCommand, type AgentCommand } from './command.js';

export interface Event {
  name: string;
  payload: unknown;
}

/** An issue or pull request as it stood in the event, which no later edit can change. */
export interface Issue {
  number: number;
  title: string;
  body: string;
  author?: string;
  isPull: boolean;
}

export type RequestSource =
  | { kind: 'comment'; id: number }
  | { kind: 'label' }
  | { kind: 'review'; id: number; requestsChanges: boolean }
  | { kind: 'review_comment'; id: number; review?: number }
  | { kind: 'pull'; sha: string }
  | CiSource
  | { kind: 'task'; name: string; prompt: string };

export interface Request {
  /** Names what was asked, so that it is done once. */
  key: string;
  /** Names the event that brought it. */
  delivery: string;
  source: RequestSource;
  /** Whose permission counts. */
  actor?: User;
  /** Nothing written after this is context. */
  at: string;
  issue?: Issue;
  command?: AgentCommand;
  /** The asker's own words. */
  text: string;
}

const issueSchema = z.object({
  number: z.number(),
  title: z.string(),
  body: z.string().nullish(),
  user: userSchema.nullish(),
  updated_at: z.string(),
  pull_request: z.object({}).nullish(),
});

export function issueOf(
  issue: Omit<z.infer<typeof issueSchema>, 'updated_at'>,
  isPull = Boolean(issue.pull_request),
): Issue {
  return { number: issue.number, title: issue.title, body: issue.body ?? '', author: issue.user?.login, isPull };
}

export function hasLabel({ labels }: Pick<Pull, 'labels'>, settings: Pick<TriggerSettings, 'trigger_label'>): boolean {
  return labels?.some(({ name }) => name.toLowerCase() === settings.trigger_label.toLowerCase()) ?? false;
}

export function isOnAgentBranch(pull: Pull, settings: Pick<TriggerSettings, 'branch_prefix'>): boolean {
  return !isFork(pull) && pull.head.ref.startsWith(settings.branch_prefix);
}

type Reader = (payload: unknown, settings: TriggerSettings) => Request | undefined;

function reader<Payload>(
  schema: z.ZodType<Payload>,
  read: (payload: Payload, settings: TriggerSettings) => Request | undefined,
): Reader {
  return (payload, settings) => {
    const parsed = schema.safeParse(payload);
    return parsed.success ? read(parsed.data, settings) : undefined;
  };
}

const fromComment = reader(
  z.object({ action: z.literal('created'), issue: issueSchema, comment: commentSchema }),
  ({ issue, comment }, settings) => {
    const command = findCommand(comment.body, settings.trigger_phrase);
    // With a personal token the harness's own comments come from someone who may ask.
    if (!command || !comment.user || readMarker(comment.body)) return undefined;
    const key = `comment:${comment.id}`;
    const source = { kind: 'comment', id: comment.id } as const;
    const text = comment.body ?? '';
    return {
      key,
      delivery: key,
      source,
      actor: comment.user,
      at: comment.created_at,
      issue: issueOf(issue),
      command,
      text,
    };
  },
);

const fromLabel = reader(
  z.object({
    action: z.literal('labeled'),
    issue: issueSchema,
    label: z.object({ name: z.string() }),
    sender: userSchema,
  }),
  ({ issue, label, sender }, settings) => {
    if (issue.pull_request || !hasLabel({ labels: [label] }, settings)) return undefined;
    const [key, at] = [`label:${issue.number}:${issue.updated_at}`, issue.updated_at];
    return {
      key,
      delivery: key,
      source: { kind: 'label' },
      actor: sender,
      at,
      issue: issueOf(issue),
      text: '',
    };
  },
);

// On a fork's pull request the two review events run with no key and a read-only token, so they start nothing.

const reviewSchema = z.object({
  id: z.number(),
  body: z.string().nullish(),
  state: z.string(),
  user: userSchema,
  submitted_at: z.string(),
});

const fromReview = reader(
  z.object({ action: z.literal('submitted'), review: reviewSchema, pull_request: pullSchema }),
  ({ review, pull_request: pull }, settings) => {
    const command = findCommand(review.body, settings.trigger_phrase);
    if (readMarker(review.body)) return undefined;
    if (isFork(pull) || !(command || isOnAgentBranch(pull, settings) || hasLabel(pull, settings))) return undefined;
    const key = `review:${review.id}`;
    const source = {
      kind: 'review',
      id: review.id,
      requestsChanges: review.state.toLowerCase() === 'changes_requested',
    } as const;
    const text = review.body ?? '';
    return {
      key,
      delivery: key,
      source,
      actor: review.user,
      at: review.submitted_at,
      issue: issueOf(pull, true),
      command,
      text,
    };
  },
);

const fromReviewComment = reader(
  z.object({
    action: z.literal('created'),
    comment: commentSchema.extend({ pull_request_review_id: z.number().nullish() }),
    pull_request: pullSchema,
  }),
  ({ comment, pull_request: pull }, settings) => {
    const command = findCommand(comment.body, settings.trigger_phrase);
    if (!command || !comment.user || readMarker(comment.body) || isFork(pull)) return undefined;
    const [review, delivery] = [comment.pull_request_review_id ?? undefined, `review_comment:${comment.id}`];
    const source = { kind: 'review_comment', id: comment.id, review } as const;
    const key = review ? `review:${review}` : delivery;
    // A comment drafted as part of a review is updated when the review is submitted.
    return {
      key,
      delivery,
      source,
      actor: comment.user,
      at: comment.updated_at,
      issue: issueOf(pull, true),
      command,
      text: comment.body ?? '',
    };
  },
);

/** It is the author who must be allowed to ask, since it is their text that steers the model. */
const fromPull = reader(
  z.object({
    action: z.enum(['opened', 'reopened', 'synchronize', 'ready_for_review']),
    pull_request: pullSchema.extend({ updated_at: z.string() }),
  }),
  ({ pull_request: pull }, settings) => {
    if (!settings.review || pull.draft || !pull.user || isFork(pull)) return undefined;
    const key = `pull:${pull.head.sha}`;
    return {
      key,
      delivery: key,
      source: { kind: 'pull', sha: pull.head.sha },
      actor: pull.user,
      at: pull.updated_at,
      issue: issueOf(pull, true),
      command: { verb: 'review', argument: '' },
      text: 'Review this pull request.',
    };
  },
);

function fromCi<Payload>(
  schema: z.ZodType<Payload>,
  read: (payload: Payload, settings: TriggerSettings) => CiEvent | undefined,
): Reader {
  return reader(schema, (payload, settings) => {
    const { key, at, source } = read(payload, settings) ?? {};
    return key && at && source && mayMatter(source, settings)
      ? { key, delivery: key, source, at, text: '' }
      : undefined;
  });
}

/** No actor is checked: whoever can edit or dispatch the workflow has write access, and a schedule's actor may have left. */
const fromWorkflow: Reader = (_payload, { prompt, task }) => {
  if (!prompt && !task) return undefined;
  const key = `task:${sha256(`${task}\0${prompt}`).slice(0, 16)}`;
  return { key, delivery: key, source: { kind: 'task', name: task, prompt }, at: new Date().toISOString(), text: '' };
};

const READERS = new Map<string, Reader>([
  ['issue_comment', fromComment],
  ['issues', fromLabel],
  ['pull_request', fromPull],
  ['pull_request_review', fromReview],
  ['pull_request_review_comment', fromReviewComment],
  ['workflow_run', fromCi(workflowRunSchema, ofWorkflowRun)],
  ['check_suite', fromCi(checkSuiteSchema, ofCheckSuite)],
  ['status', fromCi(statusSchema, ofStatus)],
  ['schedule', fromWorkflow],
  ['workflow_dispatch', fromWorkflow],
  ['repository_dispatch', fromWorkflow],
]);

export function isKnownEvent(event: Event): boolean {
  return READERS.has(event.name);
}

export function requestFrom(event: Event, settings: TriggerSettings): Request | undefined {
  return READERS.get(event.name)?.(event.payload, settings);
}
