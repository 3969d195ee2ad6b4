// For a cut that has to be made before redaction, which would miss half a secret. What the cut may have split goes too:
// its line (of a very long line, its word, up to 4,096 characters), the rest of a private key, and lines of wrapped Base64 or hex.

const MAX_CUT_LINE = 4096;
const WORD_BREAK = /[\s"<>]/;
const KEY_EDGE = /-----(BEGIN|END) [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----/g;
const isEncoded = (line: string): boolean => /^[\w+/=-]{16,200}$/.test(line.trim());

export function withoutCutStart(text: string): string {
  const [cutLine = '', ...lines] = text.split('\n');
  if (cutLine.length > MAX_CUT_LINE) {
    const wordEnd = text.slice(0, MAX_CUT_LINE).search(WORD_BREAK);
    return withoutHalfKeyAtStart(text.slice(wordEnd < 0 ? MAX_CUT_LINE : wordEnd)).toWellFormed();
  }
  const first = lines.findIndex((line) => !isEncoded(line));
  // The last line of an encoded value is shorter than the others.
  return first < 0
    ? ''
    : withoutHalfKeyAtStart(
        lines
          .slice(first)
          .join('\n')
          .replace(/^[\w+/=-]+\n/, ''),
      );
}

function withoutHalfKeyAtStart(text: string): string {
  const [edge] = text.matchAll(KEY_EDGE);
  return edge?.[1] === 'END' ? text.slice(edge.index + edge[0].length) : text;
}

export function withoutCutEnd(text: string): string {
  let end = text.lastIndexOf('\n');
  const furthest = text.length - MAX_CUT_LINE;
  if (end < furthest) for (end = text.length; end > furthest && !WORD_BREAK.test(text.charAt(end));) end--;
  const rest = text.slice(0, Math.max(0, end)).toWellFormed();
  const edge = [...rest.matchAll(KEY_EDGE)].at(-1);
  const lines = (edge?.[1] === 'BEGIN' ? rest.slice(0, edge.index) : rest).split('\n');
  return lines.slice(0, lines.findLastIndex((line) => !isEncoded(line)) + 1).join('\n');
}
