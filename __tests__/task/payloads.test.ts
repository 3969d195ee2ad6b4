// GitHub's own example events, for github.com and for Enterprise Server.
import { createRequire } from 'node:module';
import { describe, expect, test } from '@jest/globals';
import { loadTriggerSettings } from '../../src/settings/load.js';
import { requestFrom } from '../../src/task/request.js';

interface Payload {
  action?: string;
  issue?: { pull_request?: unknown };
  comment?: object;
  review?: object;
  workflow_run?: object;
}

const require = createRequire(import.meta.url);
const SERVERS = ['api.github.com', 'ghes-31', 'ghes-32', 'ghes-33', 'ghes-34', 'ghes-35'];
const DEFINITIONS = SERVERS.flatMap((server): { name: string; examples: Payload[] }[] =>
  require(`@octokit/webhooks-examples/${server}/index.json`),
);
const SETTINGS = loadTriggerSettings(undefined, {});
const body = '/agent fix';
const commanding = (payload: Payload): object => ({ ...payload, comment: { ...payload.comment, body } });

test('every example of every event is skipped as it is, since none asks for anything', () => {
  const events = DEFINITIONS.flatMap(({ name, examples }) => examples.map((payload) => ({ name, payload })));

  expect(events.length).toBeGreaterThan(300);
  expect(events.filter((event) => requestFrom(event, SETTINGS))).toEqual([]);
});

describe.each<[string, string, string, (payload: Payload) => object]>([
  ['issue_comment', 'created', 'comment', commanding],
  ['issues', 'labeled', 'label', (payload) => ({ ...payload, label: { name: 'Agent' } })],
  ['pull_request_review', 'submitted', 'review', (payload) => ({ ...payload, review: { ...payload.review, body } })],
  ['pull_request_review_comment', 'created', 'review_comment', commanding],
  [
    'workflow_run',
    'completed',
    'ci',
    (payload) => ({ ...payload, workflow_run: { ...payload.workflow_run, conclusion: 'failure' } }),
  ],
])('%s, made to ask for something', (name, action, kind, asking) => {
  const examples = DEFINITIONS.flatMap((definition) => (definition.name === name ? definition.examples : []));
  const kindsOf = (payloads: Payload[]): Set<string | undefined> =>
    new Set(payloads.map((payload) => requestFrom({ name, payload: asking(payload) }, SETTINGS)?.source.kind));

  test(`is taken when ${action}`, () => {
    expect(kindsOf(examples.filter((payload) => payload.action === action))).toEqual(new Set([kind]));
  });

  test('is skipped otherwise', () => {
    expect(kindsOf(examples.filter((payload) => payload.action !== action))).toEqual(new Set([undefined]));
  });

  test('is skipped when it is not what GitHub sends', () => {
    for (const payload of [null, 'text', {}, { action }])
      expect(requestFrom({ name, payload }, SETTINGS)).toBeUndefined();
  });
});
