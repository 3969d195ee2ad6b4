// From an event to a request. This asks nothing of GitHub, so an event that is not for us costs nothing.
import * as z from 'zod';
import { commentSchema } from '../github/comments.js';
import { readMarker } from '../github/markers.js';
import { userSchema, type User } from '../github/pulls.js';
import type { TriggerSettings } from '../settings/load.js';
import { findCommand, type Command } from './command.js';

export interface Event {
  name: string;
  payload: unknown;
}

/** An issue or pull request as it stood in the event, which no later edit can change. */
export interface Thread {
  number: number;
  title: string;
  body: string;
  author?: string;
  isPull: boolean;
}

export type Source = { kind: 'comment'; id: number } | { kind: 'label' };

export interface Request {
  /** Names what was asked, so that it is done once. */
  key: string;
  /** Names the event that brought it. */
  delivery: string;
  source: Source;
  /** Whose permission counts. */
  actor?: User;
  /** Nothing written after this is context. */
  at: string;
  thread?: Thread;
  command: Command;
  /** The asker's own words. */
  text: string;
}

const FIX: Command = { verb: 'fix', argument: '' };

const issueSchema = z.object({
  number: z.number(),
  title: z.string(),
  body: z.string().nullish(),
  user: userSchema.nullish(),
  updated_at: z.string(),
  pull_request: z.object({}).nullish(),
});

function threadOf(
  issue: Omit<z.infer<typeof issueSchema>, 'updated_at'>,
  isPull = Boolean(issue.pull_request),
): Thread {
  return { number: issue.number, title: issue.title, body: issue.body ?? '', author: issue.user?.login, isPull };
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
    if (!command || !comment.user || readMarker(comment.body) || issue.pull_request) return undefined;
    const key = `comment:${comment.id}`;
    const source = { kind: 'comment', id: comment.id } as const;
    const text = comment.body ?? '';
    return {
      key,
      delivery: key,
      source,
      actor: comment.user,
      at: comment.created_at,
      thread: threadOf(issue),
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
    if (label.name.toLowerCase() !== settings.trigger_label.toLowerCase()) return undefined;
    const [key, at] = [`label:${issue.number}:${issue.updated_at}`, issue.updated_at];
    return {
      key,
      delivery: key,
      source: { kind: 'label' },
      actor: sender,
      at,
      thread: threadOf(issue),
      command: FIX,
      text: '',
    };
  },
);

const READERS = new Map<string, Reader>([
  ['issue_comment', fromComment],
  ['issues', fromLabel],
]);

export function isKnownEvent(event: Event): boolean {
  return READERS.has(event.name);
}

export function requestFrom(event: Event, settings: TriggerSettings): Request | undefined {
  return READERS.get(event.name)?.(event.payload, settings);
}
