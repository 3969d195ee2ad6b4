// From an accepted request to a task and its destination, saved for the post step.
import fs from 'node:fs';
import path from 'node:path';
import { listComments, type Comment } from '../github/comments.js';
import { reportsAmong } from '../github/markers.js';
import type { PublishTarget } from '../publish/publish.js';
import { ALREADY_HANDLED } from '../report/requests.js';
import { loadRunInputs, loadSettings } from '../settings/load.js';
import type { RunInputs } from '../settings/schema.js';
import { assign, isHandled } from '../task/assign.js';
import type { RequestContext, Work } from '../task/assignment.js';
import { findCommand } from '../task/command.js';
import { commandAsMeant, configuredTaskName } from '../task/named-task.js';
import { optionsOf, settingsWith } from '../task/options.js';
import { ownJobFrom } from '../task/own-jobs.js';
import { keepStart } from '../text/clip.js';
import type { Accepted } from './accept.js';
import type { Connections } from './connections.js';
import { hearCi } from './hear-ci.js';
import { done, type Done } from './outcome.js';
import type { SavedState } from './saved-state.js';

const MAX_SAVED_INSTRUCTION = 2000;

export interface Prepared {
  kind: 'prepared';
  inputs: RunInputs;
  context: RequestContext;
  comments: Comment[];
  work: Work;
  target: PublishTarget;
}

export async function prepareTask(
  connections: Connections,
  state: SavedState,
  { request: typed, pinned, settingsFile }: Accepted,
): Promise<Prepared | Done> {
  const { action, github } = connections;
  const inputs = loadRunInputs(action.inputs);
  const settings = loadSettings(settingsFile, action.inputs, configuredTaskName(typed));
  const request = { ...typed, command: commandAsMeant(typed.command, settings) };
  const comments = request.issue ? await listComments(github, request.issue.number) : [];
  const reports = await reportsAmong(github, comments);
  const { mode, proposal_path: file } = inputs;
  const hasProposal = mode === 'publish' && file !== '' && fs.existsSync(path.resolve(action.workspace, file));
  const asked = {
    github,
    settings,
    pinned,
    request,
    reports,
    inputs: action.inputs,
    ownJob: ownJobFrom(action.env),
    hasProposal,
  };
  const heard = { ...asked, ci: await hearCi(connections, asked) };
  // Publishing again is harmless, and may deliver a file that was withheld the first time.
  if (inputs.mode !== 'publish' && isHandled(heard)) return done('skipped', ALREADY_HANDLED);

  const work = await assign(heard);
  if (work.kind === 'decline') {
    state.updateRecord(work.record ?? {});
    return done(work.result, work.message, work.comment);
  }
  const options = optionsOf(heard, work.command ?? request.command);
  // On a pull request, `continue` may take up a request that was made on its issue.
  const chosen = await settingsWith(settings, {
    model: findCommand(work.record?.instruction, settings.trigger_phrase)?.options?.model,
    ...options,
  });
  if ('kind' in chosen) return done(chosen.result, chosen.message, chosen.comment);
  const context = { ...heard, settings: chosen };

  const { task, destination } = work;
  const instruction = keepStart(work.record?.instruction ?? task.instruction, MAX_SAVED_INSTRUCTION);
  const { kind, start, threads = [], review } = task;
  const job = kind === 'review' || kind === 'reproduce' || kind === 'setup' || kind === 'hunt' ? kind : undefined;
  state.updateRecord({ start, isPlan: kind === 'plan' || undefined, job, ...work.record, instruction });
  const target = {
    kind,
    isFocused: review?.isFocused,
    isRepair: task.isRepair,
    unless: task.unless,
    isDraft: options.draft,
    isInThreads: work.threadComment !== undefined,
    isOnPush: request.source.kind === 'pull',
    settings: chosen,
    destination,
    defaultBranch: pinned.branch,
    threads,
  };
  state.update({ target });
  return { kind: 'prepared', inputs, context, comments, work, target };
}
