import * as z from 'zod';
import { approvalSchema, threadReplySchema, todoSchema, tokensSchema, type RunEvent } from './events.js';

/** What a run's events add up to: the part of its story that the report tells. */
export const runSummarySchema = z.object({
  model: z.string(),
  sandboxed: z.boolean(),
  costUsd: z.number().nonnegative(),
  /** What replies of unknown cost may have cost beyond that. */
  heldUsd: z.number().nonnegative().optional(),
  turns: z.number().nonnegative(),
  tokens: tokensSchema,
  todos: z.array(todoSchema),
  refused: z.array(z.string()),
  approvals: z.array(approvalSchema),
  replies: z.array(threadReplySchema),
  notices: z.array(z.string()),
});
export type RunSummary = z.infer<typeof runSummarySchema>;

export const EMPTY_SUMMARY: RunSummary = {
  model: '',
  sandboxed: true,
  costUsd: 0,
  turns: 0,
  tokens: { input: 0, cacheWrite: 0, cacheRead: 0, output: 0 },
  todos: [],
  refused: [],
  approvals: [],
  replies: [],
  notices: [],
};

const including = (list: string[], item: string): string[] => (list.includes(item) ? list : [...list, item]);

/** Returns the same object when the event adds nothing. */
export function withEvent(summary: RunSummary, event: RunEvent): RunSummary {
  switch (event.type) {
    case 'started':
      return { ...summary, model: event.model, sandboxed: event.sandboxed };
    case 'handed_over':
      return { ...summary, model: `${summary.model}, then ${event.model}`, notices: [event.text, ...summary.notices] };
    case 'spent': {
      const tokens = { ...summary.tokens };
      for (const kind of tokensSchema.keyof().options) tokens[kind] += event.tokens[kind];
      const held = event.heldUsd ? { heldUsd: event.heldUsd } : {};
      return { ...summary, tokens, costUsd: event.totalUsd, ...held, turns: event.turns };
    }
    case 'todos':
      return { ...summary, todos: event.todos };
    case 'refused':
      return { ...summary, refused: including(summary.refused, event.call) };
    case 'notice':
      return { ...summary, notices: including(summary.notices, event.text) };
    case 'approval_needed':
      return {
        ...summary,
        approvals: [...summary.approvals.filter(({ id }) => id !== event.approval.id), event.approval],
      };
    case 'thread_reply': {
      const others = summary.replies.filter(({ commentId }) => commentId !== event.reply.commentId);
      return { ...summary, replies: [...others, event.reply] };
    }
    default:
      return summary;
  }
}
