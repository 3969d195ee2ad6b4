import type { ChildProcess } from 'node:child_process';
import { keepEnds } from '../text/clip.js';
import { duration } from '../text/format.js';
import { Problem } from '../text/problem.js';
import { Capture } from './capture.js';
import type { Launch, Launcher, Limits } from './launcher.js';

const LONGEST_ANSWER_MB = 10;

/** A process that the harness talks to over its input and output. */
export class Peer {
  readonly process: ChildProcess;
  readonly ended: Promise<void>;
  readonly #errors = new Capture();

  constructor(
    private readonly launcher: Launcher,
    launch: Launch,
    private readonly redact: (text: string) => string,
  ) {
    this.process = launcher.start(launch);
    this.process.stderr?.on('data', (chunk: Buffer) => this.#errors.add(chunk));
    this.process.on('error', (error) => this.#errors.add(Buffer.from(error.message)));
    this.ended = new Promise((resolve) => this.process.on('close', () => resolve()));
  }

  /** The end of what it has written to its error stream. */
  get complaints(): string {
    return keepEnds(this.redact(this.#errors.text()).trim(), 1500);
  }

  async stop(): Promise<void> {
    await this.launcher.stop(this.process);
    for (const stream of [this.process.stdout, this.process.stderr]) stream?.destroy();
  }

  /** Sends all its input, waits for it to end, and returns its last line. */
  async exchange(input: string, { timeoutMs, signal }: Limits): Promise<string> {
    const chunks: Buffer[] = [];
    let size = 0;
    let failure: string | undefined;
    const abandon = (why: string): void => {
      failure ??= why;
      void this.stop();
    };
    this.process.stdout?.on('data', (chunk: Buffer) => {
      if ((size += chunk.length) > LONGEST_ANSWER_MB * 2 ** 20)
        abandon(`Its answer is longer than ${LONGEST_ANSWER_MB} MB.`);
      else chunks.push(chunk);
    });
    const timer = setTimeout(() => abandon(`It timed out after ${duration(timeoutMs)}.`), timeoutMs);
    const cancel = (): void => abandon('It was stopped.');
    signal?.addEventListener('abort', cancel);
    this.process.stdin?.end(input);
    await this.ended;
    clearTimeout(timer);
    signal?.removeEventListener('abort', cancel);
    const answer = Buffer.concat(chunks).toString().split('\n').at(-1);
    if (failure || this.process.exitCode !== 0 || !answer) {
      throw new Problem(
        `${failure ?? `It ended without an answer (exit code ${this.process.exitCode}).`}\n${this.complaints}`.trim(),
      );
    }
    return answer;
  }
}
