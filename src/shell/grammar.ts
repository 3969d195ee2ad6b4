// The part of the shell's language that the model may use. A command line is parsed here and then written out
// again fully quoted, so the shell never sees the model's own text and runs exactly what was checked.
import { UserError } from '../text/errors.js';

export interface Word {
  /** With quotes and escapes removed. */
  text: string;
  /** For the shell: quoted, but for the characters of a glob. */
  source: string;
  isGlob: boolean;
}

export interface SimpleCommand {
  words: Word[];
  redirections: string[];
}

export interface Pipeline {
  /** How it follows the pipeline before it. */
  after: ';' | '&&' | '||';
  commands: SimpleCommand[];
}

const MAX_LINE = 20_000;
const REDIRECTION = /(?:2>&1|1?>&2|(?:[12&]?>>?|<)[ \t]*\/dev\/null)(?=$|[\s;&|])/y;
const OPERATOR = /&&|\|\||[;|\n]/y;
const BLANK = /(?:[ \t\r]|\\\r?\n)+|#[^\n]*/y;
const WORD_END = /[ \t\r\n;&|<>()]/;
const EXPANSION = /^\$[\w{(['"?$!#@*-]/;
const BRACES = /\{[\w./*-]*(?:,[\w./*-]*)+\}/y;

const NO_EXPANSION =
  'Substitution and variables ($…, `…`) are not supported. Write the value out, or use single quotes for a literal $ or `.';
const REFUSALS: Record<string, string> = {
  '&': 'Background jobs (&) are not supported. Run the command in the foreground.',
  '>': 'Only 2>&1 and >/dev/null may redirect. Use write_file to make a file.',
  '<': 'Input redirection and here-documents are not supported. Pass code with -c or -e, and a file as an argument.',
  '(': 'Subshells are not supported. Chain commands with && or ;, and quote literal parentheses.',
};

export function quote(text: string): string {
  return /^[\w./:@+-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

class Scanner {
  position = 0;

  constructor(readonly line: string) {}

  get next(): string | undefined {
    return this.line[this.position];
  }

  take(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.position;
    const match = pattern.exec(this.line)?.[0];
    this.position += match?.length ?? 0;
    return match;
  }

  word(): Word {
    const word = { text: '', source: '', isGlob: false };
    let literal: string | undefined;
    const flush = (): string => (literal === undefined ? '' : quote(literal));
    while (this.next !== undefined && !WORD_END.test(this.next)) {
      const glob = this.take(/[*?]|\[[!^]?[\w.-]+\]/y) ?? this.take(BRACES);
      const piece = glob ?? this.#literal();
      word.text += piece;
      if (glob) Object.assign(word, { source: word.source + flush() + glob, isGlob: true });
      literal = glob ? undefined : (literal ?? '') + piece;
    }
    return { ...word, source: word.source + flush() };
  }

  #literal(): string {
    if (this.next === "'") return this.#quoted(/'[^']*'/y);
    if (this.next === '"') {
      return this.#quoted(/"(?:[^"\\]|\\[^])*"/y).replace(/\\[$`"\\\n]|`|\$[\w{([?$!#@*-]/g, (match) => {
        if (!match.startsWith('\\')) throw new UserError(NO_EXPANSION);
        return match === '\\\n' ? '' : match.slice(1);
      });
    }
    if (this.next === '`' || EXPANSION.test(this.line.slice(this.position, this.position + 2))) {
      throw new UserError(NO_EXPANSION);
    }
    return this.take(/\\\r?\n/y) ? '' : (this.take(/\\[^]/uy)?.slice(1) ?? this.take(/[^]/uy) ?? '');
  }

  #quoted(pattern: RegExp): string {
    const match = this.take(pattern);
    if (match === undefined) throw new UserError('A quote is never closed. Close it and try again.');
    return match.slice(1, -1);
  }
}

export function parseCommandLine(line: string): Pipeline[] {
  if (line.length > MAX_LINE) throw new UserError(`The command is longer than ${MAX_LINE} characters.`);
  if (line.includes('\0')) throw new UserError('A command cannot hold a NUL character.');
  const scanner = new Scanner(line);
  const pipelines: Pipeline[] = [];
  let command: SimpleCommand | undefined;
  let joiner: string = ';';

  while (scanner.next !== undefined) {
    if (scanner.take(BLANK)) continue;
    const redirection = scanner.take(REDIRECTION);
    const operator = redirection ? undefined : scanner.take(OPERATOR);
    if (redirection) {
      if (!command) throw new UserError('Put a redirection after the command that it belongs to.');
      command.redirections.push(redirection.startsWith('&') ? '>/dev/null 2>&1' : redirection);
    } else if (operator) {
      if (!command && operator !== '\n') throw new UserError(`There is no command before "${operator}".`);
      if (command) joiner = operator === '\n' ? ';' : operator;
      command = undefined;
    } else if (WORD_END.test(scanner.next)) {
      throw new UserError(REFUSALS[scanner.next] ?? REFUSALS['(']);
    } else {
      if (!command) {
        command = { words: [], redirections: [] };
        if (joiner === '|') pipelines.at(-1)?.commands.push(command);
        else pipelines.push({ after: joiner as Pipeline['after'], commands: [command] });
      }
      command.words.push(scanner.word());
    }
  }
  if (!command && joiner !== ';') throw new UserError(`There is no command after "${joiner}".`);
  if (pipelines.length === 0) throw new UserError('The command is empty.');
  return pipelines;
}

/** What patterns are matched against. A word that holds a space stays quoted, so that it cannot pass for two. */
export function commandText({ words }: SimpleCommand): string {
  return words.map(({ text }) => (/^\S+$/.test(text) ? text : quote(text))).join(' ');
}

/** The simple commands of a line, or nothing if it is beyond this grammar. */
export function simpleCommandsOf(line: string): string[] | undefined {
  try {
    return parseCommandLine(line).flatMap(({ commands }) => commands.map(commandText));
  } catch {
    return undefined;
  }
}

export function commandSource({ words, redirections }: SimpleCommand): string {
  // `env` reads leading NAME=value words, which quoting has made into plain arguments.
  const prefix = /^\w+=/.test(words[0]?.text ?? '') ? ['env'] : [];
  return [...prefix, ...words.map(({ source }) => source), ...redirections].join(' ');
}
