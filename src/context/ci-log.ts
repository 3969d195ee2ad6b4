import { plainText } from '../sandbox/capture.js';
import { keepEnds } from '../text/clip.js';

const HEAD_LINES = 5;
const TAIL_LINES = 120;
const MOST_CLUES = 80;
const LINES_AFTER_CLUE = 4;
const LONGEST_LINE = 4000;
const CLUE = /\b(error|fail(ed|ure|ing)?|panic(ked)?|fatal|traceback|not ok)\b|\w(Error|Exception)\b|[✕✗✖●]/i;

/** One step's log in bounded memory: its start, its end, and what looked like trouble in between. */
class Step {
  #count = 0;
  #cluesUntil = -1;
  readonly #kept = new Map<number, string>();
  readonly #tail: string[] = [];

  add(line: string): void {
    if (CLUE.test(line) && !/\b0 (errors?|fail)/i.test(line)) this.#cluesUntil = this.#count + LINES_AFTER_CLUE;
    const isNotable = this.#count < HEAD_LINES || this.#count <= this.#cluesUntil;
    if (isNotable && this.#kept.size < HEAD_LINES + MOST_CLUES) this.#kept.set(this.#count, line);
    if (this.#tail.push(line) > TAIL_LINES) this.#tail.shift();
    this.#count++;
  }

  text(): string {
    const tailStart = this.#count - this.#tail.length;
    const lines = [
      ...[...this.#kept].filter(([number]) => number < tailStart),
      ...this.#tail.map((line, i) => [tailStart + i, line] as const),
    ];
    return lines
      .map(([number, line], i) => (i > 0 && lines[i - 1]?.[0] !== number - 1 ? `[…]\n${line}` : line))
      .join('\n');
  }
}

/** A job's log cut down to the steps that failed, without timestamps or colours. */
export async function extractFailures(
  lines: AsyncIterable<string> | Iterable<string>,
  redact: (text: string) => string,
): Promise<string> {
  const failed: string[] = [];
  let step = new Step();
  let atError: string | undefined;
  const endStep = (): void => {
    if (atError && failed.push(atError) > 2) failed.splice(1, 1);
    [step, atError] = [new Step(), undefined];
  };
  for await (const raw of lines) {
    const whole = plainText(raw.replace(/^\uFEFF?\d{4}-\d\d-\d\dT[\d:.]+Z ?/, ''));
    const line = whole.length > LONGEST_LINE ? keepEnds(redact(whole), LONGEST_LINE) : whole;
    if (line.startsWith('##[group]Run ')) endStep();
    if (line !== '##[endgroup]') step.add(line.replace(/^##\[group\]/, ''));
    if (line.startsWith('##[error]')) atError = step.text();
  }
  const last = step.text();
  endStep();
  return redact(failed.length > 0 ? failed.join('\n[…]\n') : last);
}
