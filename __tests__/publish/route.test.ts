import { expect, test } from '@jest/globals';
import type { Pull } from '../../src/github/pulls.js';
import { chooseRoute, pullToRead, type RouteFacts } from '../../src/publish/route.js';
import type { Destination } from '../../src/task/assignment.js';

const RULES = { prefix: 'agent/', baseBranches: ['main', 'develop'] };
const READY: RouteFacts = {
  base: 'start',
  hasFiles: true,
  isMerge: false,
  conflicted: [],
  isFinished: true,
  wasChecked: true,
  isReady: true,
};
const OPEN: Pull = {
  number: 7,
  html_url: '',
  state: 'open',
  title: '',
  head: { ref: 'topic', sha: 'start' },
  base: { ref: 'main', sha: 'base' },
};
const CLOSED = { ...OPEN, state: 'closed' };
const MOVED = { ...OPEN, head: { ref: 'topic', sha: 'later' } };

const ISSUE: Destination = { kind: 'agent', branch: 'agent/issue-1', base: 'main', issue: 1 };
const TASK: Destination = { kind: 'agent', branch: 'agent/task-lint', base: 'main', task: 'lint' };
const OWN: Destination = { ...ISSUE, pull: 7 };
const PERSON: Destination = { kind: 'person', branch: 'topic', base: 'main', pull: 7 };
const FORK: Destination = { kind: 'fork', pull: 7 };

const FAILING = { isReady: false };
const EMPTY = { hasFiles: false };
const saying = (kind: string, words: string) => ({ kind, explanation: expect.stringContaining(words) });
const sideBranch = (base: string, words: string) => ({
  ...saying('agent-branch', words),
  name: 'agent/pr-7',
  base,
  isDraft: true,
});

test.each<[string, Destination, Partial<RouteFacts>, Pull | undefined, Record<string, unknown>]>([
  [
    'a fix for an issue',
    ISSUE,
    {},
    undefined,
    {
      kind: 'agent-branch',
      name: 'agent/issue-1',
      base: 'main',
      purpose: 'Closes #1',
      isDraft: false,
      skipIfRejected: false,
    },
  ],
  ['a failing fix for an issue', ISSUE, FAILING, undefined, { kind: 'agent-branch', isDraft: true }],
  ['a task', TASK, {}, undefined, { kind: 'agent-branch', name: 'agent/task-lint', skipIfRejected: true }],
  ["failing work on the agent's pull request", OWN, FAILING, OPEN, { kind: 'pull-branch', isOwn: true, isDraft: true }],
  [
    "ready work on a person's pull request",
    PERSON,
    {},
    MOVED,
    { kind: 'pull-branch', branch: 'topic', isOwn: false, onConflict: sideBranch('topic', 'conflicts') },
  ],
  [
    "failing work on a person's pull request",
    PERSON,
    FAILING,
    OPEN,
    sideBranch('topic', 'do not show that it is ready'),
  ],
  [
    'a pull request from a base branch',
    { ...PERSON, branch: 'develop' },
    {},
    OPEN,
    sideBranch('develop', 'base branch'),
  ],
  ['a pull request that was closed', OWN, {}, CLOSED, saying('patch', '#7 was closed')],
  ['a fork', FORK, {}, undefined, saying('patch', 'forks')],
  ['no change for a fork', FORK, EMPTY, undefined, { kind: 'nothing' }],
  ['no change for an issue', ISSUE, EMPTY, undefined, { kind: 'nothing' }],
  ["no change on a person's pull request", PERSON, EMPTY, OPEN, { kind: 'nothing' }],
  ['checks of the head alone', OWN, EMPTY, OPEN, { kind: 'pull-status', isDraft: false }],
  ['checks of an older head', OWN, EMPTY, MOVED, { kind: 'nothing' }],
  ['no change and no checks', OWN, { ...EMPTY, wasChecked: false }, OPEN, { kind: 'nothing' }],
  ['a clean merge', PERSON, { ...EMPTY, isMerge: true }, OPEN, { kind: 'pull-branch' }],
  ['a merge with markers left', PERSON, { isMerge: true, conflicted: ['a.js'] }, OPEN, saying('patch', 'a.js')],
  [
    'a merge that stopped before any edit',
    OWN,
    { ...EMPTY, isMerge: true, isFinished: false },
    OPEN,
    saying('nothing', 'stopped early'),
  ],
])('routes %s', (_name, destination, facts, pull, expected) => {
  const change = { ...READY, ...facts };
  const route = chooseRoute(destination, change, pull, RULES);
  expect(route).toMatchObject(expected);
  // The pull request is left unread only where that changes nothing.
  expect(chooseRoute(destination, change, pullToRead(destination, change) ? pull : undefined, RULES)).toEqual(route);
});
