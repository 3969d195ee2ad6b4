import * as z from 'zod';
import { describeExit } from '../workspace/shell.js';

export const commandOutput = z.object({ exitCode: z.int().nullable(), output: z.string(), timedOut: z.boolean() });

export function renderCommandOutput(finished: z.infer<typeof commandOutput>): string {
  return `${finished.output.trimEnd()}\n[${describeExit(finished)}]`.replace(/^\n/, '');
}
