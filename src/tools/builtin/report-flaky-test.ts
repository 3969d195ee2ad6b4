import * as z from 'zod';
import { defineTool, type Tool } from '../tool.js';

export const REPORT_FLAKY_TEST = 'report_flaky_test';

export function reportFlakyTest(record: (command: string) => void): Tool {
  return defineTool({
    name: REPORT_FLAKY_TEST,
    description:
      'When you fix a flaky test, give the narrowest command that runs it. After your answer the harness repeats it, without your change and with it. A retry, sleep or skip is no fix.',
    effect: 'notes',
    givesWay: true,
    input: z.strictObject({ command: z.string().trim().min(1).max(1000) }),
    output: z.void(),
    run: ({ command }) => record(command),
    render: () => 'It will be repeated once you have answered.',
  });
}
