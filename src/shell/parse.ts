// Reads a maintainer's shell script, in all of bash's language. It permits nothing: the model's lines go through grammar.ts.
import { forEachChild, parse, type Command, type SyntaxNode, type Word as WordNode, type WordPart } from 'unbash';
import { quote, type Word } from './grammar.js';

/** Plain text, or something that only the shell can fill in, as it was written. */
export interface Piece {
  text: string;
  expansion?: { variable?: string; fallback?: string; isQuoted: boolean };
}

/** Its `source` is as it was written. */
export interface ScriptWord extends Word {
  pieces: Piece[];
}

/** What a command changes in a subshell, such as its folder, is gone when that ends. */
export interface Subshell {
  parent?: Subshell;
}

interface Surroundings {
  shell: Subshell;
  isConditional: boolean;
  isBackground: boolean;
  /** In a loop or a function, so that it may run many times. */
  isRepeated: boolean;
  /** Inside `$(…)`, so that what it prints is a value. */
  isSubstituted: boolean;
  /** It is in the branch of an `if` that is taken only if this variable is empty. */
  unlessSet?: string;
  /** How it follows the command before it. */
  after: ';' | '&&' | '||' | '|';
}

export interface ScriptCommand extends Surroundings {
  /** With the variables before the program. */
  words: ScriptWord[];
  redirections: string[];
  /** Its position in the script. */
  start: number;
  end: number;
}

export interface ParsedScript {
  /** Empty for a command that was words already. */
  source: string;
  /** The simple commands, in the order in which they would start. */
  commands: ScriptCommand[];
  /** No quote, block or here-document is left open. */
  isComplete: boolean;
  /** Nothing but simple commands in the foreground, joined by `;`, `&&` and `|`. */
  isPlain: boolean;
  definesFunction: boolean;
}

const MAX_LENGTH = 256 * 1024;
/** The library reads the text of a substitution again at each level. */
const MAX_NESTING = 8;
const BRANCHES = /^(If|Case|For|ArithmeticFor|Select|While|Function)$/;
const SUBSTITUTES = /^(CommandExpansion|ProcessSubstitution|ArithmeticCommandExpansion)$/;
const GLOB = /^(Glob|ExtendedGlob|BraceExpansion)$/;
const IS_EMPTY = /^\[\[? +-z +"?\$\{?(\w+)(?::?-)?\}?"? +\]\]?[;\s]*$/;
const ASKS = /^(\[\[?|test|command|which|type|hash|grep)$/;

function piecesOf(part: WordPart, isQuoted = false): Piece[] {
  const { text } = part;
  switch (part.type) {
    case 'DoubleQuoted':
    case 'LocaleString':
      return [{ text: '' }, ...part.parts.flatMap((inner) => piecesOf(inner, true))];
    case 'SimpleExpansion':
      return [{ text, expansion: { variable: text.slice(1), isQuoted } }];
    case 'ParameterExpansion': {
      const { operation, parameter, prefix } = part;
      const hasFallback = operation?.type === 'Default' && /[-=]/.test(operation.operator);
      const variable = !prefix && (!operation || hasFallback) ? parameter : undefined;
      return [{ text, expansion: { variable, fallback: hasFallback ? operation.operand.value : undefined, isQuoted } }];
    }
    case 'CommandExpansion':
    case 'ArithmeticExpansion':
    case 'ProcessSubstitution':
      return [{ text, expansion: { isQuoted } }];
    default:
      return [{ text: 'value' in part ? part.value : text }];
  }
}

function wordOf(node: WordNode | Command['args'][number]): ScriptWord {
  const word = node.type === 'Word' ? node : node.value;
  const name = node.type === 'Word' ? [] : [{ text: `${node.name}${node.append ? '+' : ''}=` }];
  const parts = word.type === 'Word' ? word.parts : [];
  const value =
    word.type === 'Word'
      ? // The shell does not split the value of a variable that is being set.
        (parts?.flatMap((part) => piecesOf(part, node.type !== 'Word')) ?? [{ text: word.value }])
      : [{ text: word.elements.map((element) => element.value).join(' '), expansion: { isQuoted: true } }];
  const pieces: Piece[] = [...name, ...value];
  const isGlob = node.type === 'Word' && (parts ?? []).some(({ type }) => GLOB.test(type));
  return { text: pieces.map(({ text }) => text).join(''), source: node.text, isGlob, pieces };
}

class Reader {
  readonly script: ParsedScript;
  #nesting = 0;

  constructor(source: string) {
    this.script = { source, commands: [], isComplete: true, isPlain: true, definesFunction: false };
  }

  visit(node: SyntaxNode, around: Surroundings): void {
    const { script } = this;
    const subshell = { shell: { parent: around.shell } };
    if (node.type === 'Script' && node.errors?.length) script.isComplete = false;
    if (node.type === 'HereDoc' && !node.closing) script.isComplete = false;
    if (node.type === 'Function') script.definesFunction = true;

    if (node.type === 'AndOr') {
      let { isConditional } = around;
      node.commands.forEach((command, index) => {
        const after = node.operators[index - 1] ?? around.after;
        if (after === '||') [isConditional, script.isPlain] = [true, false];
        const first = script.commands.length;
        this.visit(command, { ...around, after, isConditional });
        const started = script.commands.slice(first).filter(({ isSubstituted }) => !isSubstituted);
        isConditional ||= started.some(({ words }) => ASKS.test(words[0]?.text ?? ''));
      });
    } else if (node.type === 'Pipeline') {
      if (node.prefixes.some(({ type }) => type === 'Negation') || node.operators.includes('|&'))
        script.isPlain = false;
      node.commands.forEach((command, index) =>
        this.visit(command, index === 0 ? around : { ...around, ...subshell, after: '|' }),
      );
    } else if (node.type === 'Statement' && node.background) {
      this.#visitChildren(node, { ...around, ...subshell, isBackground: true });
    } else if (node.type === 'Subshell') {
      this.#visitChildren(node, { ...around, ...subshell });
    } else if (SUBSTITUTES.test(node.type)) {
      if (++this.#nesting > MAX_NESTING) script.isComplete = false;
      else this.#visitChildren(node, { ...around, ...subshell, isSubstituted: true, after: ';' });
      this.#nesting--;
    } else if (BRANCHES.test(node.type)) {
      const isRepeated = around.isRepeated || (node.type !== 'If' && node.type !== 'Case');
      const inside = { ...around, isConditional: true, isRepeated, after: ';' } as const;
      const unlessSet = node.type === 'If' && IS_EMPTY.exec(script.source.slice(node.clause.pos, node.clause.end))?.[1];
      script.isPlain = false;
      forEachChild(node, (child) =>
        this.visit(child, unlessSet && child === node.then ? { ...inside, unlessSet } : inside),
      );
    } else {
      if (/^(BraceGroup|Redirected|Coproc|TestCommand|ArithmeticCommand)$/.test(node.type)) script.isPlain = false;
      forEachChild(node, (child) => this.visit(child, around));
      const position = { ...around, start: node.pos, end: node.end };
      if (node.type === 'Command') script.commands.push({ ...position, ...this.#partsOf(node) });
      // To its readers, `(( … ))` is a test like any other.
      if (node.type === 'TestCommand' || node.type === 'ArithmeticCommand')
        script.commands.push({ ...position, words: [plainWord('[[')], redirections: [] });
    }
  }

  #visitChildren(node: SyntaxNode, around: Surroundings): void {
    this.script.isPlain = false;
    forEachChild(node, (child) => this.visit(child, around));
  }

  #partsOf({ prefix, name, args, redirects }: Command): Pick<ScriptCommand, 'words' | 'redirections'> {
    const variables = prefix.filter((item) => item.type === 'Assignment');
    return {
      words: [...variables, ...(name ? [name] : []), ...args].map(wordOf),
      redirections: redirects.map(({ pos, end }) => this.script.source.slice(pos, end)),
    };
  }
}

/** It has no variable or substitution in it. */
export const isLiteral = ({ pieces }: ScriptWord): boolean => !pieces.some(({ expansion }) => expansion);

export function plainWord(text: string): ScriptWord {
  return { text, source: quote(text), isGlob: false, pieces: [{ text }] };
}

/** Never throws. Of a script with errors, it gives the commands that can be made out. */
export function parseScript(source: string): ParsedScript {
  const reader = new Reader(source);
  const { script } = reader;
  try {
    const top = {
      shell: {},
      isConditional: false,
      isBackground: false,
      isRepeated: false,
      isSubstituted: false,
      after: ';',
    } as const;
    reader.visit(parse(source.slice(0, MAX_LENGTH)), top);
  } catch {
    // Nesting can be deeper than the stack.
    script.isComplete = false;
  }
  // Bash takes a backslash at the very end for a plain character, but its writer means to go on.
  const isContinued =
    script.commands.some(({ end }) => end === source.length) && /(?<!\\)(\\\\)*\\$/.test(source.slice(-99));
  const isComplete = script.isComplete && !isContinued && source.length <= MAX_LENGTH;
  return { ...script, isComplete, isPlain: script.isPlain && isComplete };
}
