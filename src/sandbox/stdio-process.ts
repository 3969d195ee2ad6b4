import type { ChildProcess } from 'node:child_process';
import { cutOutput } from '../text/cut-output.js';
import { duration } from '../text/format.js';
import { UserError } from '../text/errors.js';
import { Capture } from './capture.js';
import type { Launch, Launcher, Limits } from './launcher.js';

const MAX_ANSWER_MB = 10;
/** How long its output may be held open, once it has ended, by a process that it left behind. */
const DRAIN_MS = 2000;

/** A process that the harness talks to over its input and output. */
export class StdioProcess {
  readonly process: ChildProcess;
  readonly ended: Promise<void>;
  readonly #stderr = new Capture();
  #failure: string | undefined;

  constructor(
    private readonly launcher: Launcher,
    launch: Launch,
    private readonly redact: (text: string) => string,
  ) {
    this.process = launcher.start(launch);
    this.process.stderr?.on('data', (chunk: Buffer) => this.#stderr.add(chunk));
    this.process.on('error', (error) => this.#stderr.add(Buffer.from(error.message)));
    this.process.on('exit', () => setTimeout(() => this.#closeOutput(), DRAIN_MS).unref());
    this.ended = new Promise((resolve) => this.process.on('close', () => resolve()));
  }

  /** Why it was abandoned, if it was, and the end of what it has written to its error stream. */
  get stderrTail(): string {
    return `${this.#failure ?? ''}\n${cutOutput(this.redact(this.#stderr.text()).trim(), 1500)}`.trim();
  }

  async stop(): Promise<void> {
    await this.launcher.stop(this.process);
    this.#closeOutput();
  }

  /** Stops listening to it at once, and ends it. From then on `stderrTail` begins with `why`. */
  abandon(why: string): void {
    if (this.#failure) return;
    this.#failure = why;
    this.process.stdout?.destroy();
    void this.stop();
  }

  /** Sends all its input, waits for it to end, and returns its last line. */
  async exchange(input: string, { timeoutMs, signal }: Limits): Promise<string> {
    const chunks: Buffer[] = [];
    let size = 0;
    this.process.stdout?.on('data', (chunk: Buffer) => {
      if ((size += chunk.length) > MAX_ANSWER_MB * 2 ** 20)
        this.abandon(`Its answer is longer than ${MAX_ANSWER_MB} MB.`);
      else chunks.push(chunk);
    });
    const timer = setTimeout(() => this.abandon(`It timed out after ${duration(timeoutMs)}.`), timeoutMs);
    const cancel = (): void => this.abandon('It was stopped.');
    signal?.addEventListener('abort', cancel);
    if (signal?.aborted) cancel();
    this.process.stdin?.end(input);
    await this.ended;
    clearTimeout(timer);
    signal?.removeEventListener('abort', cancel);
    const answer = Buffer.concat(chunks).toString().split('\n').at(-1);
    if (!this.#failure && this.process.exitCode === 0 && answer) return answer;
    this.#failure ??= `It ended without an answer (exit code ${this.process.exitCode}).`;
    throw new UserError(this.stderrTail);
  }

  #closeOutput(): void {
    for (const stream of [this.process.stdout, this.process.stderr]) stream?.destroy();
  }
}
