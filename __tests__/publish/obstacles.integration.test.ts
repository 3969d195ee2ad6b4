import path from 'node:path';
import { expect, test } from '@jest/globals';
import { json } from '../../src/demo/http.js';
import { Remote } from '../../src/git/remote.js';
import { Store } from '../../src/git/store.js';
import type { BranchRule } from '../../src/github/rules.js';
import { forbidsPush } from '../../src/publish/forbidding-rules.js';
import { findObstacle, type Delivery } from '../../src/publish/obstacles.js';
import type { PublishTarget } from '../../src/publish/publish.js';
import { loadSettings } from '../../src/settings/load.js';
import { ISSUE_BRANCH, READ_TOKEN, scenario, WRITE_TOKEN, type Scenario } from '../support/index.js';
import { clientFor, NOTES } from '../support/pulls.js';

type Options = Partial<Pick<PublishTarget, 'kind' | 'destination'> & Omit<Delivery, 'target'>> & { token?: string };

function obstacleIn(s: Scenario, options: Options = {}): Promise<string | undefined> {
  const { kind = 'fix', isQuestion = false, isOwnToken = true, token = WRITE_TOKEN } = options;
  const { destination = { kind: 'agent', branch: ISSUE_BRANCH, base: 'main' } } = options;
  const store = new Store(path.join(s.root, 'store'), s.repository.env, undefined, { url: s.forge.webUrl, token });
  const target = { kind, destination, settings: loadSettings(undefined), defaultBranch: 'main', threads: [] };
  return findObstacle(clientFor(s), new Remote(store), { target, isQuestion, isOwnToken });
}

test('branches with similar names are no obstacle, and asking changes nothing', async () => {
  const s = await scenario();
  for (const name of ['agents', 'agent/issue-10', 'x/agent']) s.repository.commit(name, NOTES, { from: 'main' });
  const refs = s.repository.git('for-each-ref');

  expect([await obstacleIn(s), s.repository.git('for-each-ref')]).toEqual([undefined, refs]);
});

test.each(['agent', `${ISSUE_BRANCH}/old`])('a branch named %s is in the way', async (name) => {
  const s = await scenario();
  s.repository.commit(name, NOTES, { from: 'main' });

  expect(await obstacleIn(s)).toMatch(new RegExp(`\`${name}\`.*branch_prefix`));
});

test('only work that needs a new branch minds one that is in the way', async () => {
  const s = await scenario();
  s.repository.commit('agent', NOTES, { from: 'main' });
  const onPull = (branch: string): Options => ({ destination: { kind: 'person', branch, base: 'next', pull: 2 } });
  const free: Options[] = [{ kind: 'review' }, { kind: 'plan' }, { isQuestion: true }, onPull('rework')];

  for (const options of free) expect(await obstacleIn(s, options)).toBeUndefined();
  expect(await obstacleIn(s, onPull('main'))).toContain('agent/pr-2');
});

test.each(['refs/heads/x', 'x'.repeat(250)])('a name that GitHub refuses is found (%#)', async (branch) => {
  const destination = { kind: 'agent', branch, base: 'main' } as const;

  expect(await obstacleIn(await scenario(), { destination })).toContain('branch_prefix');
});

test('an archived repository is found', async () => {
  const s = await scenario();
  s.forge.policy.isArchived = true;

  expect(await obstacleIn(s)).toContain('archived');
});

test('a token that may only read is found, unless another job will push', async () => {
  const s = await scenario();

  expect(await obstacleIn(s, { token: READ_TOKEN })).toContain('contents: write');
  expect(await obstacleIn(s, { token: READ_TOKEN, isOwnToken: false })).toBeUndefined();
});

test.each([
  ['never', true],
  ['always', false],
  [undefined, true],
])("a rule against new branches that the job's token may bypass %s", async (bypass, isObstacle) => {
  const s = await scenario();
  s.forge.policy.rules = [{ type: 'required_signatures' }, { type: 'creation', ruleset_id: 7 }];
  s.github.routes['GET ~/rulesets/7'] = () => json(200, { current_user_can_bypass: bypass });

  expect(/`creation`.*branch_prefix/.test((await obstacleIn(s)) ?? '')).toBe(isObstacle);
});

test('a lookup that fails stops nothing', async () => {
  const s = await scenario();
  const fault = s.traffic.fail({ on: /^GET ~/, reply: json(403, { message: 'Upgrade your plan' }), times: Infinity });

  expect([await obstacleIn(s), fault.hits]).toEqual([undefined, 2]);
});

const named = (parameters: BranchRule['parameters']): BranchRule => ({ type: 'branch_name_pattern', parameters });

test.each<[BranchRule, boolean, boolean]>([
  [{ type: 'creation' }, false, false],
  [{ type: 'update' }, false, true],
  [{ type: 'pull_request' }, false, true],
  [{ type: 'pull_request' }, true, false],
  [named({ operator: 'starts_with', pattern: 'agent/' }), true, false],
  [named({ operator: 'contains', pattern: 'issue', negate: true }), true, true],
  [named({ operator: 'regex', pattern: '^(feat|fix)/' }), true, true],
  [named({ operator: 'regex', pattern: '\\Aagent' }), true, false],
  [named({ operator: 'regex', pattern: '(?i)AGENT' }), true, false],
])('%j, where the branch is new: %s, forbids the push: %s', (rule, isNew, expected) => {
  expect(forbidsPush(rule, ISSUE_BRANCH, isNew)).toBe(expected);
});
