import { statusOf, type GitHub } from '../github/client.js';
import { createComment, deleteComment, listComments, updateComment } from '../github/comments.js';
import { readMarker, reportsAmong, writeMarker, type RunRecord } from '../github/markers.js';
import { MAX_BODY } from '../report/run-status.js';
import { keepStart } from '../text/clip.js';
import { Queue } from '../text/promises.js';

/** Edits slow down as a run goes on: GitHub allows 500 writes an hour, shared with every other job. */
const FIRST_PAUSE_MS = 1000;
const MAX_PAUSE_MS = 45_000;

/** The one comment of a run. Its writes happen in order, off the path of the work itself. */
export class LiveComment {
  #id: number | undefined;
  readonly #writes = new Queue();
  #timer: NodeJS.Timeout | undefined;
  #pauseMs = FIRST_PAUSE_MS;
  #isFinal = false;

  /** `mayExist` is for a process that takes over from another. */
  constructor(
    private readonly github: GitHub,
    readonly issue: number,
    private mayExist = false,
  ) {}

  static roomBeside(record: RunRecord): number {
    return MAX_BODY - writeMarker(record).length;
  }

  /** Writes over an earlier comment in place of a new one. */
  takeOver(id: number): void {
    this.#id = id;
  }

  /** Failures are left for the final write to report. */
  begin(record: RunRecord, text: string): void {
    this.#write(record, text).catch(() => undefined);
  }

  /** Waits until the comment exists, and throws if it cannot be made. */
  async ensure(record: RunRecord, text: string): Promise<void> {
    if (!(await this.#writes.run(() => Promise.resolve(this.#id)))) await this.#write(record, text);
  }

  update(record: RunRecord, render: () => string): void {
    if (this.#timer || this.#isFinal) return;
    this.#timer = setTimeout(() => {
      const write = this.#write(record, render()).catch(() => undefined);
      void write.then(() => (this.#timer = undefined));
    }, this.#pauseMs).unref();
    this.#pauseMs = Math.min(MAX_PAUSE_MS, this.#pauseMs * 2);
  }

  finish(record: RunRecord, text: string): Promise<void> {
    this.#isFinal = true;
    clearTimeout(this.#timer);
    return this.#write(record, text);
  }

  withdraw(): Promise<void> {
    this.#isFinal = true;
    clearTimeout(this.#timer);
    return this.#writes.run(async () => {
      if (this.#id) await deleteComment(this.github, this.#id);
      this.#id = undefined;
    });
  }

  #write(record: RunRecord, text: string): Promise<void> {
    const body = `${writeMarker(record)}\n\n${keepStart(text, LiveComment.roomBeside(record))}`;
    return this.#writes.run(() => this.#send(record.run, body));
  }

  async #send(run: string, body: string): Promise<void> {
    const { github } = this;
    if (!this.#id && this.mayExist) this.#id = await this.#find(run);
    if (this.#id) {
      try {
        await updateComment(github, this.#id, body);
        return;
      } catch (error) {
        // Someone has deleted the comment, and the run still owes its report.
        if (statusOf(error) !== 404) throw error;
      }
    }
    this.mayExist = true;
    this.#id = await github.createOnce(
      () => createComment(github, this.issue, body),
      () => this.#find(run),
    );
  }

  async #find(run: string): Promise<number | undefined> {
    const comments = await listComments(this.github, this.issue);
    const candidates = comments.filter(({ body }) => {
      const marker = readMarker(body);
      return marker?.kind === 'run' && marker.run === run;
    });
    return (await reportsAmong(this.github, candidates))[0]?.comment.id;
  }
}
