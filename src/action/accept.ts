// Does the event hold a request, and may its author ask for a run?
import { branchTip, defaultBranchOf, readTextFile } from '../github/repository.js';
import { NO_REQUEST_IN_EVENT, notPermitted, taskList } from '../report/requests.js';
import { loadSettings, loadTriggerSettings, type RawInputs } from '../settings/load.js';
import { SETTINGS_FILE } from '../settings/schema.js';
import { mayAsk } from '../task/access.js';
import type { Pinned } from '../task/assignment.js';
import { withIssue } from '../task/pull-assignment.js';
import { requestFrom, type Request } from '../task/request.js';
import { UserError } from '../text/errors.js';
import type { Connections } from './connections.js';
import { githubToken } from './context.js';
import { done, type Done, type Outcome } from './outcome.js';

export interface Accepted {
  kind: 'accepted';
  request: Request;
  pinned: Pinned;
  /** The text of the settings file at the pinned commit. */
  settingsFile: string | undefined;
  triggerPhrase: string;
}

async function pinDefaultBranch({ github, action }: Connections): Promise<Pinned> {
  const { repository } = action.event.payload as { repository?: { default_branch?: string } };
  const branch = repository?.default_branch ?? (await defaultBranchOf(github));
  const commit = await branchTip(github, branch);
  if (!commit)
    throw new UserError(
      `The default branch, ${branch}, was not found. Check that it has a commit, and that the token has \`contents: read\`.`,
    );
  return { branch, commit };
}

function listTasks(file: string | undefined, inputs: RawInputs): Outcome {
  const names = Object.keys(loadSettings(file, inputs).tasks);
  return {
    outputs: { result: 'answered', tasks: JSON.stringify(names) },
    message: taskList(names),
  };
}

export async function acceptRequest(connections: Connections): Promise<Accepted | Done> {
  const { action, github } = connections;
  if (!githubToken(action)) throw new UserError('github_token is empty. Leave it out, or pass a token.');
  const pinned = await pinDefaultBranch(connections);
  const settingsFile = await readTextFile(github, pinned.commit, SETTINGS_FILE);
  if (action.inputs.mode === 'list') return { kind: 'done', outcome: listTasks(settingsFile, action.inputs) };

  const triggers = loadTriggerSettings(settingsFile, action.inputs);
  const fromEvent = requestFrom(action.event, triggers);
  const request = fromEvent && (await withIssue(github, fromEvent, triggers));
  if (!request) return done('skipped', NO_REQUEST_IN_EVENT);
  if (request.actor && !(await mayAsk(github, request.actor, triggers.allowed_bots))) {
    return done('refused', notPermitted(request.actor.login));
  }
  return { kind: 'accepted', request, pinned, settingsFile, triggerPhrase: triggers.trigger_phrase };
}
