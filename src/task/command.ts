import type { ParseAllowance } from '../text/markdown-cost.js';
import { rewrite, spansOf } from '../text/markdown-tree.js';

type Verb =
  'fix' | 'plan' | 'continue' | 'approve' | 'merge' | 'run' | 'help' | 'review' | 'reproduce' | 'setup' | 'stop';

export interface AgentCommand {
  verb: Verb;
  /** What follows the verb on its line. */
  argument: string;
  options?: RequestOptions;
}

/** A value is empty if it was left out. */
export interface RequestOptions {
  base?: string;
  model?: string;
  draft?: boolean;
}

const QUOTING_HTML = /<!--[^]*?(?:-->|$)|<(pre|code|blockquote)\b[^]*?(?:<\/\1>|$)/gi;

/** Blanks code and comments. A quoted line needs no such care, because it begins with `>`. */
function linesWithoutCode(text: string, allowance?: ParseAllowance): string[] {
  const blank = (source: string): string => source.replace(/[^\n]/g, '_');
  const withoutCode = !/`|~~~|\t| {4}/.test(text)
    ? text
    : rewrite(text, spansOf(text, ['code', 'inlineCode'], { allowance }), blank);
  return withoutCode.replace(QUOTING_HTML, blank).split('\n');
}

/** A verb counts only with the words that it takes: "merge these two functions" is an ordinary request. */
const VERBS: [Verb, RegExp][] = [
  ['plan', /^plan(?![\w-])[:,]?\s*(.*)$/is],
  ['continue', /^continue(?![\w-])[:,]?\s*(.*)$/is],
  ['approve', /^approve(?:\s+`?([\w-]*)|$)/i],
  [
    'merge',
    /^merge(?:[\s,]+(?:please|and\b.*|(?:in |with |from )?(?:the )?(?:base|main|master|trunk|develop)(?: branch)?(?:[\s,]+(?:in|into|and|please)\b.*)?))?[.!]*$/i,
  ],
  ['run', /^run\s+`?([\w.-]*\w)`?(?:[\s,]+please)?[.!]*$/i],
  ['review', /^review[.!]?$/i],
  ['reproduce', /^reproduce[.!]?$/i],
  ['setup', /^setup[.!]?$/i],
  ['stop', /^stop[.!]?$/i],
  ['help', /^help(?:[\s,]+please)?[.!?]*$/i],
];

const BEFORE_OPTIONS =
  /^(?:(?:fix|plan|continue|merge|review|reproduce|setup|run(?:\s+[^\s-]\S*)?|approve\s+\S+)[:,]?\s+)?(?=--)/i;
const OPTION = /^--(?:draft|(base|model)(?:(?:=|\s+)(?!--)`?([^\s`]*[^\s`,])`?)?),?(?:\s+|$)/;

/** Options follow the verb. From the first word that is none, all is the request, with `--` or without. */
function splitOptions(line: string): { words: string; options?: RequestOptions } {
  const verb = BEFORE_OPTIONS.exec(line)?.[0];
  if (verb === undefined) return { words: line };
  const options: RequestOptions = {};
  let rest = line.slice(verb.length);
  for (let match = OPTION.exec(rest); match; match = OPTION.exec(rest)) {
    const [whole, name, value = ''] = match;
    Object.assign(options, name ? { [name]: value } : { draft: true });
    rest = rest.slice(whole.length);
  }
  return { words: (verb + rest).trim(), ...(Object.keys(options).length > 0 && { options }) };
}

function commandOf(line: string): AgentCommand {
  const { words, ...options } = splitOptions(line);
  for (const [verb, pattern] of VERBS) {
    const match = pattern.exec(words);
    if (match) return { verb, argument: match[1] ?? '', ...options };
  }
  return { verb: 'fix', argument: words, ...options };
}

/** The first line that begins with the phrase, outside quotes and code. */
export function findCommand(
  body: string | null | undefined,
  phrase: string,
  allowance?: ParseAllowance,
): AgentCommand | undefined {
  const wanted = phrase.toLowerCase();
  if (!body?.toLowerCase().includes(wanted)) return undefined;
  const text = body.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  const written = text.split('\n');
  // Nothing can quote the very start, so the usual request counts however tangled the log that follows it.
  const opensWithPhrase = text.toLowerCase().startsWith(wanted) && /^[:,]?(\s|$)/.test(text.slice(phrase.length));
  const lines = opensWithPhrase ? written : linesWithoutCode(text, allowance);
  for (const [index, line] of lines.entries()) {
    // The rest is read as it was written, because a task's name or an ID is often given as code.
    const rest = (written[index] ?? '').trim().slice(phrase.length);
    if (line.trim().toLowerCase().startsWith(wanted) && /^[:,]?(\s|$)/.test(rest)) {
      return commandOf(body.trim().length === phrase.length ? 'help' : rest.replace(/^[:,]/, '').trim());
    }
  }
  return undefined;
}

const ORDER =
  /^(?:(?:can|could|would|will) you )?(?:please )?(?:fix|resolve|add|change|update|remove|rename|implement|make)\b/i;
const QUESTION = /[?？؟](?:\s|$)|\b(?:explain|describe|tell me|summari[sz]e)\b|^(?:what|why|how|where|which|who)\b/i;

/** Only a guess. It decides no more than whether a run that could push nothing is worth starting. */
export function isQuestion(command: AgentCommand | undefined, comment: string): boolean {
  const words = command?.argument || comment;
  return command?.verb === 'fix' && QUESTION.test(words) && !ORDER.test(words);
}

/** The accounts and teams that a comment speaks to, outside quotes and code. */
export function mentionsIn(body: string): string[] {
  const lines = linesWithoutCode(body.replace(/\r\n?/g, '\n')).filter((line) => !/^\s*>/.test(line));
  return lines.join('\n').match(/(?<=(?<![\w/`])@)[a-z\d][\w/-]*/gi) ?? [];
}
