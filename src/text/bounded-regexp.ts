// Runs a regular expression without backtracking. V8's own linear engine has no lookahead, which globs compile to.
import { RegExpParser, type AST } from '@eslint-community/regexpp';

interface State {
  /** The position after this state, or -1 if the text does not fit it here. Without it, the state only forks. */
  step?: (text: string, at: number) => number;
  next: State[];
}

const END: State = { next: [] };

/** Visits each state at most once at each position, which is what bounds the time. */
function reachesEnd(start: State, text: string, from: number): boolean {
  const ahead = new Map([[from, new Set([start])]]);
  for (let at = from; ahead.size > 0; ahead.delete(at++)) {
    // A set's iterator also yields what is added meanwhile.
    for (const state of ahead.get(at) ?? []) {
      if (state === END) return true;
      const after = state.step?.(text, at) ?? at;
      if (after < 0) continue;
      const states = ahead.get(after) ?? new Set();
      for (const next of state.next) states.add(next);
      ahead.set(after, states);
    }
  }
  return false;
}

function lookahead(start: State, negate: boolean): State['step'] {
  let known = { text: '', fits: new Map<number, boolean>() };
  return (text, at) => {
    if (known.text !== text) known = { text, fits: new Map() };
    const fits = known.fits.get(at) ?? reachesEnd(start, text, at);
    known.fits.set(at, fits);
    return fits === negate ? -1 : at;
  };
}

function repeated({ element, min, max }: AST.Quantifier, next: State, flags: string): State {
  if (max === Infinity && min <= 1) {
    // One copy serves `+` too, or nested ones would double at each level.
    const loop: State = { next: [next] };
    const body = compile(element, loop, flags);
    loop.next.push(body);
    return min === 0 ? loop : body;
  }
  if (max > 2) throw new SyntaxError('it counts repetitions');
  let start = next;
  for (let copy = max; copy > 0; copy--) {
    const body = compile(element, start, flags);
    start = copy > min ? { next: [body, next] } : body;
  }
  return start;
}

function anyOf(alternatives: AST.Alternative[], next: State, flags: string): State {
  const chain = ({ elements }: AST.Alternative): State =>
    elements.reduceRight((rest: State, element) => compile(element, rest, flags), next);
  return { next: alternatives.map(chain) };
}

function compile(node: AST.Element, next: State, flags: string): State {
  if (node.type === 'Quantifier') return repeated(node, next, flags);
  if (node.type === 'Group' || node.type === 'CapturingGroup') return anyOf(node.alternatives, next, flags);
  if (node.type === 'Assertion' && node.kind === 'lookahead')
    return { step: lookahead(anyOf(node.alternatives, END, flags), node.negate), next: [next] };
  if (node.type === 'Backreference' || 'alternatives' in node) throw new SyntaxError('it refers backwards');
  const single = new RegExp(node.raw === '\\' ? '\\\\' : node.raw, `${flags}y`);
  const step: State['step'] = (text, at) => {
    single.lastIndex = at;
    return single.test(text) ? single.lastIndex : -1;
  };
  return { step, next: [next] };
}

/** Whether `pattern` matches at the start of a text. Throws a `SyntaxError` for one that cannot be run this way. */
export function boundedTest({ source, flags }: RegExp): (text: string) => boolean {
  const start = anyOf(new RegExpParser().parsePattern(source).alternatives, END, flags);
  return (text) => reachesEnd(start, text, 0);
}
