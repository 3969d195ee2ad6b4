import * as z from 'zod';
import { visibleLines } from '../../settings/rewrite.js';
import { defineTool, type Tool } from '../tool.js';

const input = z.strictObject({
  install: visibleLines.describe('Shell commands that install the dependencies. They have the network'),
  verify: visibleLines.min(1).describe('Shell commands that build, test and lint. They have no network'),
  source_file: z.string().describe("A file of the project's own code that the tests load. Not a test"),
  test_reports: visibleLines
    .optional()
    .describe('Globs, from the root, of JUnit XML files that verify writes. Only for a runner that is not known'),
});
export type SetupInput = z.infer<typeof input>;

export const PROPOSE_SETUP = 'propose_setup';

/** Only `setup` has it. `judge` says what the harness saw, or throws if the commands are refused. */
export function proposeSetup(judge: (proposed: SetupInput) => Promise<string>): Tool {
  return defineTool({
    name: PROPOSE_SETUP,
    description:
      'Propose the commands. The harness runs install and then verify from a clean state, and tests must be seen to pass. It then breaks source_file, and a test must notice. If it refuses, try again. The last accepted proposal counts.',
    effect: 'runs',
    input,
    output: z.string(),
    subjects: ({ source_file }, { files }) => [{ text: files.resolve(source_file), reveals: true }],
    run: (proposed, { files }) => judge({ ...proposed, source_file: files.resolve(proposed.source_file) }),
    render: (text) => text,
  });
}
