import fs from 'node:fs';
import path from 'node:path';

/** The name under which the main step tells the post step where the folder is. */
export const FOLDER_STATE = 'folder';

/** A run's private files, outside the workspace. Only the transcript and the proposal outlive the job's steps. */
export class RunFolder {
  readonly transcript: string;
  readonly proposal: string;
  readonly patch: string;
  readonly scratch: string;
  readonly store: string;
  readonly checkpoint: string;
  /** Exists while the workspace holds edits that the checkpoint lacks. */
  readonly unsaved: string;
  readonly state: string;
  /** Beside the root rather than in it, because the sandbox hides the root and must show this. */
  readonly pinned: string;

  constructor(readonly root: string) {
    this.transcript = path.join(root, 'transcript.jsonl');
    this.proposal = path.join(root, 'proposal', 'proposal.json');
    this.patch = path.join(root, 'proposal', 'change.patch');
    this.scratch = path.join(root, 'scratch');
    this.store = path.join(this.scratch, 'store');
    this.checkpoint = path.join(this.scratch, 'checkpoint.json');
    this.unsaved = path.join(this.scratch, 'unsaved');
    this.state = path.join(this.scratch, 'state.json');
    this.pinned = `${root}-pinned`;
    for (const folder of [this.scratch, path.dirname(this.proposal)]) fs.mkdirSync(folder, { recursive: true });
  }

  static createIn(parent: string): RunFolder {
    return new RunFolder(fs.realpathSync.native(fs.mkdtempSync(path.join(parent, 'patchbay-'))));
  }

  removeScratch(): void {
    for (const folder of [this.scratch, this.pinned])
      fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
