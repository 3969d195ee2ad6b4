// Splits a maintainer's shell script where its parts can run alone. The model's grammar refuses most such scripts.

export type Words = readonly string[];

export interface Statement {
  /** As it was written, on one line unless it is a compound command. */
  text: string;
  /** The simple commands in it, without quotes, redirections or keywords. */
  commands: Words[];
  /** One command, which may take variables before it and options after it. */
  isSimple: boolean;
}

interface Token {
  text: string;
  start: number;
  end: number;
  isOperator: boolean;
}

const OPERATOR = /&&|\|\||;;|\d?[<>]&[\d-]|&>>?|<<<|<<-?|\d?>>?|[<\n;|&()]/y;
const BLANK = /[ \t]+|#.*/y;
const CLOSERS: Record<string, string> = { '"': '"', "'": "'", '`': '`', '$(': ')', '${': '}', '(': ')', '{': '}' };
const OPENS = /^(if|for|while|until|case|\{|\()$/;
const CLOSES = /^(fi|done|esac|\}|\))$/;
const KEYWORD = /^(if|then|elif|else|fi|while|until|do|done|esac|!|\{|\})$/;

function endOfWord(script: string, start: number): number {
  const open: string[] = [];
  let index = start;
  for (; index < script.length; index++) {
    const [char = '', closer] = [script[index], open.at(-1)];
    const pair = script.slice(index, index + 2);
    if (char === closer) open.pop();
    else if (closer === "'") continue;
    else if (char === '\\') index++;
    else if (pair === '$(' || pair === '${') open.push(CLOSERS[script.slice(index++, index + 1)] ?? '');
    else if (!closer && /[\s;|&()<>]/.test(char)) break;
    else if (closer !== '"' && (/["'`]/.test(char) || CLOSERS[char] === (closer ?? ''))) open.push(CLOSERS[char] ?? '');
  }
  return Math.max(index, start + 1);
}

function tokensOf(script: string): Token[] {
  const tokens: Token[] = [];
  let hereDocument: string | undefined;
  for (let start = 0; start < script.length;) {
    BLANK.lastIndex = OPERATOR.lastIndex = start;
    if (BLANK.test(script)) {
      start = BLANK.lastIndex;
      continue;
    }
    const isOperator = OPERATOR.test(script);
    const end = isOperator ? OPERATOR.lastIndex : endOfWord(script, start);
    const token = { text: script.slice(start, end), start, end, isOperator };
    const last = tokens.at(-1);
    if (token.text === '\n' && hereDocument && last) {
      const rest = script.slice(end).split('\n');
      const count = rest.findIndex((line) => line.trim() === hereDocument) + 1 || rest.length;
      start = last.end = end + rest.slice(0, count).join('\n').length;
      hereDocument = undefined;
      continue;
    }
    if (last?.isOperator && /^<<-?$/.test(last.text)) hereDocument = unquoted(token.text);
    if (token.text !== '\n' || !/^(&&|\|\|?)$/.test(last?.text ?? '')) tokens.push(token);
    start = end;
  }
  return tokens;
}

const unquoted = (word: string): string => word.replace(/'([^']*)'|"((?:\\.|[^"\\])*)"|\\(.)/gs, '$1$2$3');

/** Cuts at the separators that are outside any compound command. */
function cutAt(tokens: Token[], separator: RegExp): Token[][] {
  const parts: Token[][] = [[]];
  const open: string[] = [];
  tokens.forEach((token, index) => {
    const before = tokens[index - 1];
    const counts = token.isOperator || !before || before.isOperator || KEYWORD.test(before.text);
    if (counts && OPENS.test(token.text)) open.push(token.text);
    else if (counts && CLOSES.test(token.text) && (token.text !== ')' || open.at(-1) === '(')) open.pop();
    if (open.length === 0 && token.isOperator && separator.test(token.text)) parts.push([]);
    else parts.at(-1)?.push(token);
  });
  return parts.filter((part) => part.length > 0);
}

function commandsOf(tokens: Token[]): Words[] {
  const commands: string[][] = [[]];
  tokens.forEach(({ text, isOperator }, index) => {
    const [words = [], before] = [commands.at(-1), tokens[index - 1]];
    const isTarget = before?.isOperator && /[<>]-?$/.test(before.text);
    if (isOperator && !/[<>]/.test(text)) commands.push([]);
    else if (!isOperator && !isTarget && (words.length > 0 || !KEYWORD.test(text))) words.push(unquoted(text));
  });
  return commands.filter(([first]) => first !== undefined && !/^(for|case)$/.test(first));
}

export function statementsOf(written: string): Statement[] {
  const script = written.replaceAll('\r\n', '\n').replace(/\\\n[ \t]*/g, '');
  const lists = cutAt(tokensOf(script), /^[\n;]$/);
  // In `[ -f a ] && b` and `a && b || c`, the parts mean something else alone.
  const isChain = (list: Token[]): boolean =>
    !/^(\[\[?|test|command|which|grep)$/.test(list[0]?.text ?? '') && cutAt(list, /^\|\|$/).length === 1;
  return lists
    .flatMap((list) => (isChain(list) ? cutAt(list, /^&&$/) : [list]))
    .map((tokens) => ({
      text: script.slice(tokens[0]?.start, tokens.at(-1)?.end),
      commands: commandsOf(tokens),
      isSimple: tokens.every(({ isOperator }) => !isOperator),
    }));
}
