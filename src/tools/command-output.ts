import * as z from 'zod';
import { describeExit } from '../workspace/command-runner.js';

export const commandOutput = z.object({ exitCode: z.int().nullable(), output: z.string(), timedOut: z.boolean() });

export function renderCommandOutput(result: z.infer<typeof commandOutput>): string {
  return `${result.output.trimEnd()}\n[${describeExit(result)}]`.replace(/^\n/, '');
}
