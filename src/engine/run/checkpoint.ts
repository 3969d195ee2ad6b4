import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { EMPTY_SUMMARY } from '../../journal/summary.js';
import { describeChange } from '../../proposal/change.js';
import { loadProposal, PROPOSAL_VERSION, saveProposal, type Proposal } from '../../proposal/proposal.js';
import type { Redactor } from '../../redact/redactor.js';
import { messageOf } from '../../text/errors.js';
import { Queue } from '../../text/promises.js';
import type { Effect } from '../../tools/tool.js';
import { NO_EVIDENCE } from '../../verify/evidence.js';
import type { Worktree } from '../../workspace/worktree.js';
import type { RunFolder } from './run-folder.js';
import type { Runtime } from './runtime.js';
import type { Task } from '../task.js';

type Draft = Omit<Proposal, 'files' | 'withheld'>;

/** Long enough that saving happens while the model thinks, rather than between the calls of one turn. */
export const QUIET_MS = 200;

/** What a checkpoint says until the run has ended by itself. */
const INTERRUPTED = { reason: 'cancelled', detail: 'It was cancelled or killed before it could finish.' } as const;

export function emptyDraft({ request, kind, start, merge, title }: Task): Draft {
  const blank = { title, summary: '', stop: INTERRUPTED, evidence: NO_EVIDENCE, notes: EMPTY_SUMMARY };
  const setup = kind === 'setup' && { setup: { refused: [] } };
  return {
    version: PROPOSAL_VERSION,
    id: randomUUID(),
    request,
    base: start,
    ...(merge && { merge }),
    ...blank,
    ...setup,
  };
}

async function withChange(draft: Draft, worktree: Worktree, tree: string): Promise<Proposal> {
  // What the model edits in its search for the commands is never part of a proposal.
  if (draft.setup) return { ...draft, files: [], withheld: [] };
  const { store, baseline, unstorable } = worktree;
  // With their bytes in the tree, the other half of a move is found and withheld too.
  const entries = unstorable.flatMap(({ path, entry }) => (entry ? { path, after: entry } : []));
  const whole = entries.length > 0 ? await store.treeWith(tree, entries) : tree;
  const refused = unstorable.map(({ path, reason }) => ({ path, reason }));
  return { ...draft, ...(await describeChange(store, baseline, whole, refused)) };
}

/** The checkpoint, saying that it is not all of the work. No check has seen it as the final change. */
function fallingBackOn(saved: Proposal, { reason, detail }: Proposal['stop'], cause: string): Proposal {
  const loss =
    'The latest state of the files could not be saved, so this is the last checkpoint, and later edits are missing.';
  const stop = {
    reason: reason === 'finished' ? 'error' : reason,
    detail: `${`${detail} ${loss}`.trim()}\n${cause}`,
  } as const;
  return { ...saved, stop, evidence: NO_EVIDENCE };
}

/** Keeps a proposal on disk that follows the work, for the post step to publish if this process is killed. */
export class Checkpoint {
  #timer: NodeJS.Timeout | undefined;
  readonly #saves = new Queue();
  #edits = 0;
  #draft: Draft;
  #template = '';

  constructor(
    private readonly runtime: Pick<Runtime, 'folder' | 'worktree' | 'journal'>,
    draft: Draft,
  ) {
    this.#draft = draft;
    saveProposal(runtime.folder.checkpoint, { ...this.draft, files: [], withheld: [] });
  }

  /** The proposal so far, redacted and without its files. */
  get draft(): Draft {
    const { redactor, summary } = this.runtime.journal;
    return redactor.redactData({ ...this.#draft, notes: summary });
  }

  update(changes: Partial<Draft>): void {
    this.#draft = { ...this.#draft, ...changes };
  }

  /** The pull request template that the model was asked to fill in, if any. */
  get template(): string {
    return this.#template;
  }

  followTemplate(template: string): void {
    this.#template = template;
    this.update({ followsTemplate: true });
  }

  /** The last save. A run that failed before it had the checkout has changed no file. */
  async finish(): Promise<Proposal> {
    const { worktree, journal, folder } = this.runtime;
    if (!worktree.isBorrowed) return { ...this.draft, files: [], withheld: [] };
    try {
      const { proposal } = await this.save();
      const pipes = proposal.setup ? [] : await worktree.newPipes().catch(() => []);
      if (pipes.length === 0) return proposal;
      journal.emit({
        type: 'notice',
        text: `Withheld, because git cannot store a pipe or socket: ${pipes.join(', ')}.`,
      });
      return { ...proposal, notes: this.draft.notes };
    } catch (error) {
      const { files, withheld } = loadProposal(folder.checkpoint);
      const { draft } = this;
      return fallingBackOn({ ...draft, files, withheld }, draft.stop, journal.redactor.redact(messageOf(error)));
    }
  }

  async around<Result>(effect: Effect, run: () => Promise<Result>): Promise<Result> {
    if (effect === 'reads' || effect === 'notes') return run();
    clearTimeout(this.#timer);
    this.#edits++;
    // A snapshot taken while a check runs would take in the files that it leaves behind.
    if (effect === 'runs') await this.#saves.settled();
    fs.writeFileSync(this.runtime.folder.unsaved, '');
    try {
      return await run();
    } finally {
      this.#timer = setTimeout(() => void this.save().catch(() => undefined), QUIET_MS);
    }
  }

  /** Saves the workspace as it is now, and returns its tree and the proposal. */
  save(): Promise<{ tree: string; proposal: Proposal }> {
    clearTimeout(this.#timer);
    const edits = this.#edits;
    return this.#saves.run(async () => {
      const tree = await this.runtime.worktree.snapshot();
      const proposal = await withChange(this.draft, this.runtime.worktree, tree);
      saveProposal(this.runtime.folder.checkpoint, proposal);
      if (edits === this.#edits) fs.rmSync(this.runtime.folder.unsaved, { force: true });
      return { tree, proposal };
    });
  }
}

/** What a killed run had done. The workspace is consulted only for edits made since the last save. */
export async function recoverProposal(
  folder: RunFolder,
  worktree: Worktree | undefined,
  redactor: Redactor,
): Promise<Proposal | undefined> {
  if (!fs.existsSync(folder.checkpoint)) return undefined;
  const saved = loadProposal(folder.checkpoint);
  if (!worktree?.isBorrowed || !fs.existsSync(folder.unsaved)) return saved;
  try {
    const proposal = await withChange({ ...saved, evidence: NO_EVIDENCE }, worktree, await worktree.snapshot());
    saveProposal(folder.checkpoint, proposal);
    fs.rmSync(folder.unsaved);
    return proposal;
  } catch (error) {
    return fallingBackOn(saved, saved.stop, redactor.redact(messageOf(error)));
  }
}
