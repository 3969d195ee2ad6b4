// Quoted text must not pass for the harness's markup. But code is full of the same words in angle brackets,
// and a model that is shown `Promise&lt;Request>` copies it into its edits.

/** The model takes orders or facts from these. */
const TRUSTED = ['request', 'guidance', 'workspace', 'harness', 'report'];
/** These hold data, so one inside another gains nothing unless it claims an author. */
const DATA = ['issue', 'pull_request', 'comment', 'thread', 'review', 'diff', 'log', 'file', 'commit'];
/** The elements that hold other quotations. */
const OUTER = ['thread'];
/** Every line of these begins with a number or a diff's mark. */
const SOURCE = ['file', 'diff'];

const TAG = /<(\s*)(?:(\/)\s*)?([a-z_]+)(?=([\s/][^<>]{0,300}>?|>|$))/gi;

interface Tag {
  /** In lower case. */
  name: string;
  isCapitalised: boolean;
  /** What follows the name, up to and with the `>`. */
  rest: string;
  followsName: boolean;
  /** As the harness writes its own: unindented, and alone on the line. */
  fillsLine: boolean;
}

function isForgedOpening({ name, isCapitalised, rest, followsName, fillsLine }: Tag, within: string): boolean {
  const isInSource = SOURCE.includes(within) && !fillsLine;
  const isTypeOrComponent = isCapitalised && (followsName || isInSource || /=\{|\/>$/.test(rest));
  if (isTypeOrComponent) return false;
  return TRUSTED.includes(name) || fillsLine || /\bauthor\s*=(?!\{)/i.test(rest);
}

function isForgedClosing({ name, fillsLine, isCapitalised }: Tag, within: string, isPaired: boolean): boolean {
  if (name === within) return !SOURCE.includes(within) || fillsLine || !(isPaired || isCapitalised);
  if (isPaired || (isCapitalised && SOURCE.includes(within) && !fillsLine)) return false;
  return TRUSTED.includes(name) || OUTER.includes(name) || fillsLine;
}

/** Escapes each tag that could close the element `within`, or open one that looks like the harness's. */
export function escapeForgedTags(text: string, within: string): string {
  const ours = new Set([...TRUSTED, ...DATA, within]);
  const open = new Map<string, number>();
  return text.replace(TAG, (start, gap: string, slash: string | undefined, word: string, rest: string, at: number) => {
    const name = word.toLowerCase();
    const isComparison = gap && !slash && !/^\s*>|^\s+\w+=/.test(rest);
    if (!ours.has(name) || isComparison) return start;
    const before = text.slice(Math.max(0, at - 2), at);
    const end = at + start.length + rest.length;
    const tag: Tag = {
      name,
      rest,
      isCapitalised: /^[A-Z][a-z]+$/.test(word),
      followsName: /(?:\w|::)$/.test(before),
      fillsLine: /(?:^|[\r\n])$/.test(before) && /^[ \t]*(?:[\r\n]|$)/.test(text.slice(end, end + 80)),
    };
    const depth = open.get(word) ?? 0;
    if (slash ? isForgedClosing(tag, within, depth > 0) : isForgedOpening(tag, within)) return `&lt;${start.slice(1)}`;
    // A type argument opens nothing that a later tag could close.
    if (slash) open.set(word, Math.max(0, depth - 1));
    else if (!rest.endsWith('/>') && !tag.followsName) open.set(word, depth + 1);
    return start;
  });
}
