// What the tests of pull requests and tasks share.
import type { Pull } from '../../src/demo/github/forge.js';
import type { Files } from '../../src/demo/github/repository.js';
import type { WorkflowEvent } from '../../src/demo/github/resources.js';
import { type Turn, use } from '../../src/demo/model/script.js';
import { GitHub } from '../../src/github/client.js';
import { listComments } from '../../src/github/comments.js';
import { reportsAmong, type RunRecord, writeMarker } from '../../src/github/markers.js';
import { loadSettings, loadTriggerSettings, type RawInputs } from '../../src/settings/load.js';
import { assign } from '../../src/task/assign.js';
import { configuredTaskName } from '../../src/task/named-task.js';
import { withIssue } from '../../src/task/pull-assignment.js';
import { requestFrom } from '../../src/task/request.js';
import type { Assignment } from '../../src/task/assignment.js';
import { ACTIONS_BOT, ISSUE_BRANCH, type Scenario, WRITE_TOKEN } from './index.js';
import type { Thread } from './reviews.js';

/** Changes a file and leaves the bug in place. */
export const NOTES: Files = { 'notes.txt': 'A note.\n' };

export function ownPull(s: Scenario, files = NOTES, fields: Partial<Pull> = {}): Pull {
  return s.openPull(files, { head: ISSUE_BRANCH, author: ACTIONS_BOT, ...fields });
}

export function reply(thread: Thread | undefined, body: string, resolved: boolean): Turn {
  return use('reply_to_thread', { comment_id: thread?.comments[0]?.id, body, resolved });
}

/** What was said in a thread after its first comment. */
export function repliesIn(thread: Thread | undefined): string[] {
  return thread?.comments.slice(1).map(({ body }) => body ?? '') ?? [];
}

/** The event for the first comment of a thread. */
export function threadEvent(s: Scenario, index = 0): WorkflowEvent {
  const comment = s.reviews.threads[index]?.comments[0];
  if (!comment) throw new Error(`There is no thread ${index}.`);
  return s.events.reviewComment(comment);
}

/** The comment that an earlier run would have left. */
export function reportOf(fields: Partial<RunRecord>): string {
  const blank = { run: '1', request: 'earlier', delivery: 'earlier', instruction: '', todos: [], approvals: [] };
  return `${writeMarker({ kind: 'run', state: 'delivered', ...blank, ...fields })}\n\nA report.`;
}

/** The action's client for the stand-in. It can reach nothing else. */
export function clientFor({ forge }: Scenario): GitHub {
  const { owner, name: repo, serverUrl } = forge;
  const confined: typeof fetch = (url, init) =>
    new URL(String(url)).origin === serverUrl
      ? fetch(url, init)
      : Promise.reject(new Error(`Left the stand-in: ${url}`));
  const urls = { serverUrl, apiUrl: `${serverUrl}/api/v3`, graphqlUrl: `${serverUrl}/api/graphql` };
  return new GitHub({ owner, repo, ...urls }, WRITE_TOKEN, confined);
}

/** From an event to its assignment, in this process. Nothing if the event is no request. */
export async function assignmentFor(
  s: Scenario,
  event: WorkflowEvent,
  inputs: RawInputs = {},
): Promise<Assignment | undefined> {
  const github = clientFor(s);
  const branch = s.repository.defaultBranch;
  const file = s.repository.text(branch, '.github/agent.yml');
  const triggers = loadTriggerSettings(file, inputs);
  const asked = requestFrom(event, triggers);
  const request = asked && (await withIssue(github, asked, triggers));
  if (!request) return undefined;
  const reports = await reportsAmong(github, request.issue ? await listComments(github, request.issue.number) : []);
  const pinned = { branch, commit: s.repository.sha(branch) ?? '' };
  const settings = loadSettings(file, inputs, configuredTaskName(request));
  return assign({ github, settings, pinned, request, reports, inputs });
}
