// Tells code from strings and comments, which is all the parsing that finding tests takes.

const QUOTED = String.raw`"[^"\\\n]*(?:\\[^][^"\\\n]*)*"|'[^'\\\n]*(?:\\[^][^'\\\n]*)*'`;
const SLASHES = String.raw`//.*|/\*[^]*?(?:\*/|$)`;
const TRIPLE = String.raw`"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)`;
const REGEX = String.raw`/(?<=[(,=:!&|?[>]\s?/)(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\n[])+/`;
const SYNTAXES: [file: RegExp, literals: string][] = [
  // A quote that is not closed after one character starts a lifetime.
  [
    /\.rs$/,
    String.raw`//.*|/\*|\b[bc]?r(#*)"[^]*?(?:"\1|$)|"(?:\\[^]|[^"\\])*"|'(?:\\.[^'\n]{0,8}|[^'\\]|[^\0-\x7f]{2,4})'`,
  ],
  [/\.(py|rb|exs?|sh|bats)$/, `#.*|${TRIPLE}|${QUOTED}`],
  [/\.[cm]?[jt]sx?$/, `${SLASHES}|${QUOTED}|\`(?:\\\\[^]|[^\`\\\\])*\`|${REGEX}`],
  [/\.go$/, `${SLASHES}|${QUOTED}|\`[^\`]*\``],
];

function endOfNestedComment(text: string, start: number): number {
  const marks = /\/\*|\*\//g;
  marks.lastIndex = start;
  let depth = 0;
  for (let mark = marks.exec(text); mark; mark = marks.exec(text)) {
    depth += mark[0] === '/*' ? 1 : -1;
    if (depth === 0) return marks.lastIndex;
  }
  return text.length;
}

export class SourceText {
  /** The text with each comment turned into spaces and each string into quotes, so that positions agree. */
  readonly code: string;

  constructor(
    readonly path: string,
    readonly text: string,
  ) {
    const literals = new RegExp(
      SYNTAXES.find(([file]) => file.test(path))?.[1] ?? `${SLASHES}|${TRIPLE}|${QUOTED}`,
      'g',
    );
    let [code, position] = ['', 0];
    for (let match = literals.exec(text); match; match = literals.exec(text)) {
      if (match[0] === '/*') literals.lastIndex = endOfNestedComment(text, match.index);
      const filler = /^(#|\/[/*])/.test(match[0]) ? ' ' : '"';
      code += text.slice(position, match.index) + filler.repeat(literals.lastIndex - match.index);
      position = literals.lastIndex;
    }
    this.code = code + text.slice(position);
  }

  /** The position of the first of `stops` outside brackets, or of the bracket that closes what `start` is in. */
  find(start: number, stops = '', limit = this.code.length): number {
    let depth = 0;
    for (let index = start; index < limit; index++) {
      const character = this.code.charAt(index);
      if (depth === 0 && stops.includes(character)) return index;
      if ('([{'.includes(character)) depth++;
      else if (')]}'.includes(character) && --depth < 0) return index;
    }
    return limit;
  }

  /** The position after the bracket that closes the one at `open`. */
  after(open: number): number {
    return this.find(open + 1) + 1;
  }

  /** A part of the text without what a formatter changes: spaces, comments, kinds of quotes, trailing commas. */
  normalised(start = 0, end = this.text.length): string {
    return this.code
      .slice(start, end)
      .replace(/"+|[\s;]+|,(?=\s*([)\]}]|$))/g, (part: string, _: unknown, at: number) =>
        part.startsWith('"') ? this.text.slice(start + at, start + at + part.length).replace(/\\?['"`]/g, '"') : '',
      );
  }
}
