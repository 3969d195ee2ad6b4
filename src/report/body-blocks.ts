// The parts of a pull request's body that each run replaces, and how a person's words survive that.
import { sha256 } from '../text/digest.js';
import { paragraphs } from '../text/format.js';

type BlockName = 'status' | 'checks';

/** A fenced block, or else a line. */
const PIECE = /^(`{3,})\w*\n[^]*?^\1$|^.+/gm;
const DIGEST_LENGTH = 6;

/** A log or a summary must not be able to end a block, or begin one. */
export const withoutDelimiters = (text: string): string => text.replace(/^<(?=!-- \/?patchbay)/gm, '<\u200B');

export const block = (name: BlockName, content: string): string =>
  `<!-- patchbay-${name} -->\n\n${withoutDelimiters(content)}\n\n<!-- /patchbay-${name} -->`;

export const blockPattern = (name: BlockName): RegExp =>
  new RegExp(`^<!-- patchbay-${name} -->([^]*?)^<!-- /patchbay-${name} -->`, 'm');

/** Ticking a box is not writing. */
const digestOf = (piece: string): string =>
  sha256(piece.replace(/^- \[x]/i, '- [ ]').replace(/\s/g, '')).slice(0, DIGEST_LENGTH);

/** Stored in the marker, so that the next run can tell what the harness wrote in a block from what was added to it. */
export function digestsOf(...contents: string[]): string {
  return [...new Set(contents.flatMap((content) => withoutDelimiters(content).match(PIECE) ?? []).map(digestOf))].join(
    '',
  );
}

export function isAmong(digests: string): (piece: string) => boolean {
  const known = new Set(digests.match(new RegExp(`.{${DIGEST_LENGTH}}`, 'g')));
  return (piece) => known.has(digestOf(piece));
}

export function withoutPieces(text: string, isOurs: (piece: string) => boolean): string {
  return text
    .replace(PIECE, (piece) => (isOurs(piece) ? '' : piece))
    .replace(/\n{3,}/g, '\n\n')
    .trim();
}

/** Leaves both blocks in the body, empty. What a person wrote inside one now follows it. */
export function withEmptyBlocks(body: string, isOurs: (piece: string) => boolean): string {
  let text = body;
  for (const name of ['status', 'checks'] as const) {
    if (blockPattern(name).test(text)) {
      text = text.replace(blockPattern(name), (_, content: string) =>
        paragraphs(block(name, ''), withoutPieces(content, isOurs)),
      );
      continue;
    }
    const stray = new RegExp(`^<!-- /?patchbay-${name} -->\\n*`, 'gm');
    // Someone deleted a delimiter. The verdict that it enclosed must go all the same.
    const rest = text
      .replace(stray, '')
      .replace(PIECE, (piece) => (/^(✅|❌|⚠️)/u.test(piece) && isOurs(piece) ? '' : piece));
    text = name === 'status' ? paragraphs(block(name, ''), rest) : paragraphs(rest.trimEnd(), block(name, ''));
  }
  return text;
}
