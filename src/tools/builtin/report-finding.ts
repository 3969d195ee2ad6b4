import * as z from 'zod';
import { defineTool, type Tool } from '../tool.js';

const input = z.strictObject({
  path: z.string(),
  quote: z.string().regex(/\S/).describe('The code at fault, exactly as the file has it, and only once there'),
  body: z.string().trim().min(1).describe('What goes wrong, for which input, and why that is not intended'),
  suggestion: z.string().optional().describe('What replaces the quote'),
  proof: z.string().trim().optional().describe('An allowed command that fails because of this defect'),
});
export type FindingInput = z.infer<typeof input>;

export const REPORT_FINDING = 'report_finding';

/** Only a review has it. `record` says what became of the finding, or throws if it is not taken. */
export function reportFinding(record: (finding: FindingInput) => Promise<string>): Tool {
  return defineTool({
    name: REPORT_FINDING,
    description:
      'Report one defect. The harness runs the proof from a clean state with your scratch tests: it must fail, and pass with the suggestion. Reporting the same code again replaces the finding.',
    effect: 'runs',
    input,
    output: z.string(),
    subjects: ({ path }, { files }) => [{ text: files.resolve(path), reveals: true }],
    run: (finding, { files }) => record({ ...finding, path: files.resolve(finding.path) }),
    render: (text) => text,
  });
}
