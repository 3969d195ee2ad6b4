import * as z from 'zod';
import { UserError } from '../../text/errors.js';
import { defineTool, type Tool } from '../tool.js';

export const UPDATE_PULL_REQUEST = 'update_pull_request';

export const pullUpdateSchema = z.strictObject({
  title: z.string().trim().min(1).max(200).optional(),
  description: z.string().trim().min(1).max(20_000).optional().describe('Replaces all of your summaries'),
  closes_issue: z.boolean().optional().describe('False if the issue must stay open, as after a part of it'),
});
export type PullUpdate = z.infer<typeof pullUpdateSchema>;

/** Like `reply_to_thread`, it only leaves a note for the publisher. */
export function updatePullRequest(record: (update: PullUpdate) => void): Tool {
  return defineTool({
    name: UPDATE_PULL_REQUEST,
    description:
      "Change your pull request itself, with or without a change of files, when the work is published. The verdict, the evidence and people's words stay.",
    effect: 'notes',
    givesWay: true,
    input: pullUpdateSchema,
    output: z.void(),
    run(update) {
      if (Object.keys(update).length === 0) throw new UserError('Give a title, a description or closes_issue.');
      record(update);
    },
    render: () => 'Noted, for when the work is published.',
  });
}
