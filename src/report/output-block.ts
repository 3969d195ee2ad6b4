import { cutOutput } from '../text/cut-output.js';
import { withoutClosingKeywords } from '../text/defuse.js';
import { fenced } from '../text/markdown.js';

/** Text from a program or a server, as a block that cannot act or break out. */
export function outputBlock(output: string, limit: number): string {
  return fenced(withoutClosingKeywords(cutOutput(output.trim(), limit)) || '(no output)');
}
