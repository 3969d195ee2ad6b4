import { keepEnds } from '../text/clip.js';
import { withoutClosingKeywords } from '../text/defuse.js';
import { fenced } from '../text/markdown.js';

/** Text from a program or a server, as a block that cannot act or break out. */
export function outputBlock(output: string, limit: number): string {
  return fenced(withoutClosingKeywords(keepEnds(output.trim(), limit)) || '(no output)');
}
