// What the harness needs to remember lives in a hidden first line of its own comments and pull requests.
import * as z from 'zod';
import { approvalSchema, todoSchema } from '../journal/events.js';
import { raisedSchema, storedTestSchema } from '../proposal/review.js';
import type { GitHub } from './client.js';
import type { Comment } from './comments.js';
import type { User } from './pulls.js';

export const ACTIONS_BOT = 'github-actions[bot]';
const MARKER = /^<!-- patchbay:1 ([\w-]+) -->/;

const runRecordSchema = z.object({
  kind: z.literal('run'),
  /** The workflow run, attempt and step that wrote the comment. */
  run: z.string(),
  /** What was asked, such as `comment:12`. Every event of one review has the same. */
  request: z.string(),
  /** The event that delivered the request. */
  delivery: z.string(),
  state: z.enum(['running', 'delivered', 'stopped']),
  instruction: z.string().default(''),
  repair: z.enum(['attempt', 'given_up']).optional(),
  /** Of a repair: the failures of CI that it was given. */
  failures: z.array(z.string()).optional(),
  /** A person stopped it. */
  isCancelled: z.boolean().optional(),
  start: z.string().optional(),
  commit: z.string().optional(),
  pull: z.number().optional(),
  isPlan: z.boolean().optional(),
  /** The last commit that was reviewed whole. A push in which nothing was found has no review to say so. */
  reviewed: z
    .string()
    .regex(/^[\da-f]{40}$/)
    .optional(),
  job: z.enum(['review', 'reproduce', 'setup', 'hunt']).optional(),
  /** The test that reproduced the issue. */
  test: storedTestSchema.optional(),
  todos: z.array(todoSchema).default([]),
  approvals: z.array(approvalSchema).default([]),
  approved: z.string().optional(),
});
export type RunRecord = z.infer<typeof runRecordSchema>;

const pullRunSchema = z.object({ proposal: z.string().optional(), commit: z.string().optional(), costUsd: z.number() });
export type PullRun = z.infer<typeof pullRunSchema>;

/** What the harness's own checks made of a commit, for CI's result to be set beside. */
const standingSchema = z.object({
  commit: z.string(),
  hasPassed: z.boolean(),
  hasFailed: z.boolean(),
  isReady: z.boolean(),
  isCancelled: z.boolean(),
  /** For a reason that neither CI nor a repair can end. */
  staysDraft: z.boolean(),
  /** Set if it is a draft only because the checks could not judge it: the jobs that CI must be seen to pass. */
  awaits: z.array(z.string()).optional(),
});
export type Standing = z.infer<typeof standingSchema>;

const ciRecordSchema = z.object({
  commit: z.string(),
  /** `red on the base` has only failures that the base has too. */
  result: z.enum(['passed', 'red', 'red on the base', 'held', 'unfinished']),
  links: z.array(z.object({ name: z.string(), url: z.string().optional() })),
  base: z.string(),
  /** The workflows' files, and the names of other services' checks, that are red. */
  failed: z.array(z.string()).optional(),
  /** Of those that the draft awaits, the jobs that were not seen to pass. */
  missing: z.array(z.string()).optional(),
  /** It is a draft by the harness's doing, not by a person's. */
  isOurDraft: z.boolean().optional(),
});
export type CiRecord = z.infer<typeof ciRecordSchema>;

/** The first release wrote none of the optional fields. */
const pullRecordSchema = z.object({
  kind: z.literal('pull'),
  /** The proposal that opened it. */
  proposal: z.string(),
  changes: z.array(z.string()),
  /** Each run that wrote the body, oldest first. */
  runs: z.array(pullRunSchema).optional(),
  /** What those runs warned of that the diff cannot show. */
  warnings: z.array(z.string()).optional(),
  /** Digests of the lines that the next run replaces. */
  written: z.string().optional(),
  standing: standingSchema.optional(),
  ci: ciRecordSchema.optional(),
  /** Digests of the lines of the agent's summaries. */
  summaries: z.string().optional(),
  /** The proposals that have changed the title or the summaries, which is not done twice. */
  updatedBy: z.array(z.string()).optional(),
  /** While no run has finished: the title that the first one gave it. */
  provisionalTitle: z.string().optional(),
  /** A request had `--draft`, and nobody has marked it ready since. */
  isDraftAsked: z.boolean().optional(),
  /** The harness closed it, which is no rejection. */
  isNeedless: z.boolean().optional(),
  /** Each later run repeats these, as the first did. */
  flakyCommands: z.array(z.string()).optional(),
});
export type PullRecord = z.infer<typeof pullRecordSchema>;

const reviewRecordSchema = z.object({
  kind: z.literal('review'),
  proposal: z.string(),
  commit: z.string().regex(/^[\da-f]{40}$/),
  /** It was finished, and not confined to a part of the change. */
  isWhole: z.boolean(),
  /** The test of an inline finding is in the marker of its own comment. */
  findings: z.array(raisedSchema.extend({ isInline: z.boolean() })),
  /** The ids of earlier findings whose proofs passed. */
  fixed: z.array(z.string()),
});
export type ReviewRecord = z.infer<typeof reviewRecordSchema>;

const markerSchema = z.discriminatedUnion('kind', [
  runRecordSchema,
  pullRecordSchema,
  reviewRecordSchema,
  // In an issue, it also names the proposal of the hunt that filed it.
  raisedSchema.extend({ kind: z.literal('finding'), proposal: z.string().optional() }),
  z.object({ kind: z.literal('reply'), proposal: z.string(), request: z.string().optional() }),
  z.object({ kind: z.literal('diagnosis'), branch: z.string(), request: z.string(), workflow: z.string().optional() }),
]);
export type Marker = z.infer<typeof markerSchema>;

export function writeMarker(marker: Marker): string {
  return `<!-- patchbay:1 ${Buffer.from(JSON.stringify(marker)).toString('base64url')} -->`;
}

/** Anyone can paste a marker: check the author with `isHarness` before believing it. */
export function readMarker(body: string | null | undefined): Marker | undefined {
  const encoded = MARKER.exec(body ?? '')?.[1];
  if (!encoded) return undefined;
  try {
    return markerSchema.parse(JSON.parse(Buffer.from(encoded, 'base64url').toString()));
  } catch {
    return undefined;
  }
}

export async function isHarness(github: GitHub, author: User | null | undefined): Promise<boolean> {
  return Boolean(author) && (author?.login === ACTIONS_BOT || author?.login === (await github.login()));
}

export interface Report {
  comment: Comment;
  record: RunRecord;
}

/** The comments that the harness itself wrote about its runs, oldest first. */
export async function reportsAmong(github: GitHub, comments: Comment[]): Promise<Report[]> {
  const reports: Report[] = [];
  for (const comment of comments) {
    const record = readMarker(comment.body);
    if (record?.kind === 'run' && (await isHarness(github, comment.user))) reports.push({ comment, record });
  }
  return reports;
}
