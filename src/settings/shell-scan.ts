// Reads just enough of a shell script to tell whether it is complete, and which commands it has. It permits nothing.

export interface Scan {
  isComplete: boolean;
  /** The words of each simple command, as written. A subshell is one word. */
  commands: string[][];
}

const TOKEN =
  /(?<blank>[ \t\r]+|\\\n|#.*)|<<(?!<)-?[ \t]*\\?(?<mark>["']?)(?<label>[A-Za-z_][\w-]*)\k<mark>|(?<operator>&&|\|\||[;|\n)]|&(?!>))/y;
const CLOSERS: Record<string, string> = { '"': '"', '`': '`', "'": "'", '(': ')', '${': '}' };
const FUNCTION_HEAD = /^(function [\w-]+( ?\(\))?|[\w-]+ ?\(\)) ?\{$/;
const BLOCKS = new Map(Object.entries({ if: 'fi', case: 'esac', for: 'done', while: 'done', until: 'done', '{': '}' }));

/** Where the word that begins at `start` ends, or nothing if a quote or a bracket in it stays open. */
function endOfWord(text: string, start: number): number | undefined {
  const open: string[] = [];
  for (let at = start; at < text.length; at++) {
    const [char = '', inside] = [text[at], open.at(-1)];
    const isRedirection = /[<>]&|&>/.test(text.slice(Math.max(start, at - 1), at + 2)) && char === '&';
    const isHereDocument = at > start && /^[^<]<<[^<]/.test(text.slice(at - 1, at + 3));
    if (!inside && (isHereDocument || (/[ \t\r\n;&|)]/.test(char) && !isRedirection))) return at;
    const opener = text.startsWith('${', at) ? '${' : char;
    if (char === inside) open.pop();
    else if (inside === "'") continue;
    else if (char === '\\' && ++at === text.length) return undefined;
    else if (inside !== '"' || /^(`|\$\{)$/.test(opener) || text.startsWith('$(', at - 1))
      open.push(...(CLOSERS[opener] ?? ''));
  }
  return open.length === 0 ? text.length : undefined;
}

/** Where the here-documents that begin at `start` end. */
function endOfDocuments(text: string, start: number, labels: string[]): number {
  let at = start;
  for (const line of text.slice(start).split('\n')) {
    if (labels.length === 0) break;
    if (line.trim() === labels[0]) labels.shift();
    at += line.length + 1;
  }
  return at;
}

export const definesFunction = ([first = []]: string[][]): boolean => FUNCTION_HEAD.test(first.join(' '));

export function scanScript(text: string): Scan {
  const commands: string[][] = [];
  const blocks: string[] = [];
  const labels: string[] = [];
  let words: string[] | undefined;
  let isContinued = false;
  for (let at = 0; at < text.length;) {
    TOKEN.lastIndex = at;
    const token = TOKEN.exec(text)?.groups;
    if (token) {
      at = TOKEN.lastIndex;
      if (token.label) labels.push(token.label);
      if (token.operator) words = undefined;
      if (token.operator === '\n') at = endOfDocuments(text, at, labels);
      else if (token.operator) isContinued = /^(&&|\|\|?)$/.test(token.operator);
      continue;
    }
    const end = endOfWord(text, at);
    if (end === undefined) return { isComplete: false, commands };
    const word = text.slice(at, end);
    [at, isContinued] = [end, false];
    const closer = BLOCKS.get(word);
    if (words) words.push(word);
    else if (closer) blocks.push(closer);
    else if (word === blocks.at(-1)) blocks.pop();
    else if (!/^(then|else|elif|do|!)$/.test(word)) commands.push((words = [word]));
    if (words && FUNCTION_HEAD.test(words.slice(0, 4).join(' '))) {
      blocks.push('}');
      words = undefined;
    }
  }
  return { isComplete: !isContinued && blocks.length === 0 && labels.length === 0, commands };
}
