import { gitIn, hasCheckout } from '../git/checkout.js';
import { loadTriggerSettings } from '../settings/load.js';
import { SETTINGS_FILE } from '../settings/schema.js';
import { isKnownEvent, requestFrom } from '../task/request.js';
import type { ActionContext } from './context.js';

/** Events whose `GITHUB_SHA` is the head of the default branch. */
const ON_DEFAULT_BRANCH = ['issue_comment', 'issues', 'workflow_run'];

/** The settings file in that commit: text, nothing if there is none, or `null` if the checkout cannot tell. */
async function localSettings({ event, workspace, env }: ActionContext): Promise<string | undefined | null> {
  const commit = env.GITHUB_SHA ?? '';
  if (!ON_DEFAULT_BRANCH.includes(event.name) || !hasCheckout(workspace) || !/^\w{40}$/.test(commit)) return null;
  const git = gitIn(workspace, env).with({ GIT_NO_LAZY_FETCH: '1' });
  try {
    const [mode, , blob] = (await git.text(['ls-tree', commit, '--', SETTINGS_FILE])).split(/\s/);
    if (!blob) return undefined;
    return mode === '120000' ? null : await git.text(['cat-file', 'blob', blob]);
  } catch {
    return null;
  }
}

/**
 * Whether the event is certainly not for us, decided without a request. It can only turn an event away:
 * one that passes is judged again, by settings fetched from GitHub.
 */
export async function canSkipEvent(action: ActionContext): Promise<boolean> {
  if (action.inputs.mode === 'list') return false;
  if (!isKnownEvent(action.event)) return true;
  if (requestFrom(action.event, loadTriggerSettings(undefined, action.inputs))) return false;
  // Whether this one counts depends on an input alone.
  if (action.event.name === 'pull_request') return true;
  const file = await localSettings(action);
  return file !== null && !requestFrom(action.event, loadTriggerSettings(file, action.inputs));
}
