// Parses each workflow or action once, within limits, and keeps a list of what could not be read.
import { parse as parseYaml } from 'yaml';
import { messageOf } from '../../text/errors.js';
import type { LeftOut, RepositoryFiles } from '../project.js';

const MAX_FILE_LENGTH = 512 * 1024;
const MAX_CALL_DEPTH = 10;
const MAX_STEPS = 5000;

export const workflowFiles = ({ paths }: RepositoryFiles): string[] =>
  paths.filter((file) => /^\.github\/workflows\/[^/]+\.ya?ml$/.test(file));

export class Documents {
  readonly leftOut: LeftOut[] = [];
  readonly #parsed = new Map<string, Promise<unknown>>();
  #steps = 0;

  constructor(readonly files: RepositoryFiles) {}

  load(file: string): Promise<unknown> {
    if (!this.#parsed.has(file)) this.#parsed.set(file, this.#parse(file));
    return this.#parsed.get(file) as Promise<unknown>;
  }

  /** `callers` are the local files that led here. */
  mayCall(file: string, callers: readonly string[]): boolean {
    if (!callers.includes(file) && callers.length < MAX_CALL_DEPTH) return true;
    this.#leaveOut(file, callers[0] ?? file, 'it calls itself or is nested too deeply');
    return false;
  }

  /** Counts a step or a job, and says whether there is room for it. */
  hasRoom(): boolean {
    if (this.#steps++ === MAX_STEPS)
      this.#leaveOut('the remaining jobs', '.github/workflows', `only the first ${MAX_STEPS} steps are read`);
    return this.#steps <= MAX_STEPS;
  }

  #leaveOut(command: string, source: string, reason: string): void {
    this.leftOut.push({ command, source, reason, mayCheck: true });
  }

  async #parse(file: string): Promise<unknown> {
    const text = await this.files.read(file);
    try {
      if (text === undefined || text.length > MAX_FILE_LENGTH) throw new Error('it is missing or too large');
      // An alias may refer to the node that holds it. JSON refuses that.
      return JSON.parse(JSON.stringify(parseYaml(text, { merge: true, logLevel: 'error' }) ?? null)) as unknown;
    } catch (error) {
      this.#leaveOut(file, file, `it could not be read: ${messageOf(error).split('\n')[0]?.replace(/:$/, '')}`);
      return undefined;
    }
  }
}
