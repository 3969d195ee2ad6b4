// What the post step needs in order to finish for a main step that was killed.
import fs from 'node:fs';
import path from 'node:path';
import type { RunRecord } from '../github/markers.js';
import type { PublishTarget } from '../publish/publish.js';
import type { Request } from '../task/request.js';
import { writeJson } from '../text/json-file.js';
import type { Connections } from './connections.js';
import { mayWrite } from './context.js';
import type { Outcome } from './outcome.js';

export interface RunState {
  /** The issue or pull request that gets the run's comment. */
  issue?: number;
  /** Goes into the comment's hidden marker, for later runs to read. */
  record: RunRecord;
  triggerPhrase: string;
  target?: PublishTarget;
  outcome?: Outcome;
  isReported?: boolean;
}

/** Every change is written to disk at once. */
export class SavedState {
  private constructor(
    private readonly connections: Pick<Connections, 'folder' | 'journal'>,
    private state: RunState,
  ) {}

  /** From here on the request gets a comment, whatever happens. */
  static create(connections: Connections, request: Request, triggerPhrase: string): SavedState {
    const { action, folder } = connections;
    const record: RunRecord = {
      kind: 'run',
      run: `${action.env.GITHUB_RUN_ID}:${action.env.GITHUB_RUN_ATTEMPT}:${path.basename(folder.root)}`,
      request: request.key,
      delivery: request.delivery,
      state: 'running',
      instruction: '',
      todos: [],
      approvals: [],
    };
    // That CI has passed asks for nothing, so not even an error is worth a comment.
    const isSilent = !mayWrite(action) || (request.source.kind === 'ci' && !request.source.hasFailed);
    const state = { issue: isSilent ? undefined : request.issue?.number, record, triggerPhrase };
    writeJson(folder.state, state);
    return new SavedState(connections, state);
  }

  /** Nothing if the main step accepted no request. */
  static load(connections: Connections): SavedState | undefined {
    const file = connections.folder.state;
    if (!fs.existsSync(file)) return undefined;
    return new SavedState(connections, JSON.parse(fs.readFileSync(file, 'utf8')) as RunState);
  }

  get current(): Readonly<RunState> {
    return this.state;
  }

  update(changes: Partial<RunState>): void {
    this.state = { ...this.state, ...changes };
    writeJson(this.connections.folder.state, this.state);
  }

  updateRecord(changes: Partial<RunRecord>): void {
    this.update({ record: this.connections.journal.redactor.redactData({ ...this.state.record, ...changes }) });
  }
}
