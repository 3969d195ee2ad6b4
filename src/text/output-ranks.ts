import { isNoise, kindOf, type LineKind } from './output-lines.js';

/** Lower is kept first. A line's place in its message is added, so that every failure gets a line before one gets two. */
export const RANK = { summary: 1, name: 2, gist: 10, error: 20, message: 30, other: 1000, folded: Infinity } as const;

export interface RankedLine {
  text: string;
  kind: LineKind;
  rank: number;
  /** Whether it names or explains a failure. */
  isOfFailure: boolean;
}

const MAX_SUMMARY_LINES = 5;
const LAST_LINES = 5;
const MAX_GIST_LINES = 10;
const MAX_FRAMES = 3;
const MAX_FAILURE = 100;
const MAX_ERROR = 6;
const GIST = /^\s{0,40}(?:E {3}|> |[-+] |(?:expected|received|actual|left|right|got|want|error|location)\b|assert)/i;

function classify(texts: string[]): RankedLine[] {
  let previous: RankedLine | undefined;
  return texts.map((text) => {
    // Python prints a frame's source below it.
    const isLibrarySource = previous?.kind === 'library frames' && /^ {4}(?! *(?:File|at) )/.test(text);
    const kind = isLibrarySource && previous?.text.startsWith('  File') ? 'library frames' : kindOf(text);
    const isRepeat = text === previous?.text && !isNoise(kind);
    return (previous = { text, kind: isRepeat ? 'repeats' : kind, rank: RANK.folded, isOfFailure: false });
  });
}

function raise(line: RankedLine | undefined, rank: number): void {
  if (line) line.rank = Math.min(line.rank, rank);
}

/** The end of the output counts for more than its start, since that is where a command gives its verdict. */
function rankByPlace(lines: RankedLine[]): void {
  const plain = lines.filter(({ kind }) => !isNoise(kind) && kind !== 'filler');
  plain.forEach((line, index) => raise(line, RANK.other + Math.min(index * 4, plain.length - index)));
  const filled = plain.filter(({ text }) => text.trim());
  for (const line of filled.slice(-LAST_LINES)) raise(line, RANK.message);
  for (const line of [filled[0], filled.at(-1)]) raise(line, RANK.gist);
  for (const line of plain.filter(({ kind }) => kind === 'summary').slice(-MAX_SUMMARY_LINES))
    raise(line, RANK.summary);
}

/** `lines` follow a failure's name. `told` holds what an earlier report of the same failure said. */
function rankMessage(lines: RankedLine[], told: Set<string>): void {
  const message = lines.filter(({ kind, text }) => !isNoise(kind) && kind !== 'filler' && text.trim());
  const isRetold = message.every(({ text }) => told.has(text.trim()));
  let [gists, frames] = [0, 0];
  message.forEach((line, depth) => {
    if (isRetold) return void Object.assign(line, { kind: 'repeats', rank: RANK.folded });
    told.add(line.text.trim());
    if (line.kind === 'frame' && ++frames > MAX_FRAMES) return;
    const isGist = depth === 0 || line.kind === 'error' || line.kind === 'frame' || GIST.test(line.text);
    if (isGist && gists < MAX_GIST_LINES) raise(line, RANK.gist + gists++);
    else if (depth < MAX_FAILURE) raise(line, RANK.message + depth);
    else return;
    line.isOfFailure = true;
  });
}

const endsMessage = ({ kind, text }: RankedLine): boolean =>
  ['failure', 'summary', 'passes', 'progress', 'coverage'].includes(kind) || /^\[… .*left out: passes/.test(text);

function rankFailures(lines: RankedLine[]): void {
  // `go test -v` prints a test's messages when it runs, and that it failed only later.
  const failedInGo = new Set(lines.flatMap(({ text }) => /--- FAIL: (\S+)/.exec(text)?.[1] ?? []));
  const toldByName = new Map<string, Set<string>>();
  let heading: RankedLine | undefined;
  lines.forEach((line, index) => {
    // eslint names a file once, above its problems.
    if (/^\S/.test(line.text)) heading = line;
    if (line.kind !== 'failure' && !failedInGo.has(/^=== \w+ +(\S+)/.exec(line.text)?.[1] ?? '')) return;
    const isPlace = /^ +\d+:\d+ /.test(line.text);
    const name = (isPlace ? (heading?.text.slice(-200) ?? '') : '') + line.text.trim();
    const told = toldByName.get(name);
    const rank = toldByName.size === 0 ? 0 : RANK.name;
    for (const kept of isPlace && heading ? [heading, line] : [line]) {
      raise(kept, told || line.kind !== 'failure' ? RANK.message : rank);
      kept.isOfFailure = true;
    }
    let end = index + 1;
    for (let next = lines[end]; next && !endsMessage(next); next = lines[++end]);
    const said = told ?? new Set<string>();
    if (line.kind === 'failure') toldByName.set(name, said);
    rankMessage(lines.slice(index + 1, end), said);
  });
}

function rankErrors(lines: RankedLine[]): void {
  const seen = new Set<string>();
  lines.forEach((line, index) => {
    // A log repeats one error with other times and counts.
    const shape = line.kind === 'error' && !line.isOfFailure && line.text.replace(/\d+/g, '');
    if (!shape || seen.has(shape)) return;
    seen.add(shape);
    raise(line, RANK.error);
    const around = [...lines.slice(index + 1, index + 1 + MAX_ERROR), ...lines.slice(Math.max(0, index - 2), index)];
    around.forEach((near, depth) => near.rank !== RANK.folded && raise(near, RANK.message + depth));
  });
}

/** Every line of a program's output, with how much it matters to someone who wants to know what failed. */
export function rankLines(output: string): RankedLine[] {
  const lines = classify(output.split('\n'));
  rankByPlace(lines);
  rankFailures(lines);
  rankErrors(lines);
  return lines;
}
