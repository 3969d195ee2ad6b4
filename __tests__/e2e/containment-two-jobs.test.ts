import fs from 'node:fs';
import { describe, expect, test } from '@jest/globals';
import { parse } from 'yaml';
import type { WorkflowEvent } from '../../src/demo/github/resources.js';
import { example } from '../support/act.js';
import {
  FINISH,
  FIX,
  FIXED_SOURCE,
  ISSUE_BRANCH,
  READ_TOKEN,
  type Run,
  type Scenario,
  scenario,
  settingsFile,
  SOURCE_PATH,
  STRAY_TOKEN,
  TITLE,
} from '../support/index.js';
import { savedProposal, textFile } from '../support/proposals.js';
import { describeWith, SANDBOX } from '../support/requires.js';

const TWO_JOBS = example('two-jobs.yml');

/** As in the example: no model key and no checkout. */
function publish(s: Scenario, event: WorkflowEvent, file: string): Promise<Run> {
  return s.run([], {
    event,
    inputs: { mode: 'publish', proposal_path: file, anthropic_api_key: '' },
    before: ({ workspace }) => {
      fs.rmSync(workspace, { recursive: true });
      fs.mkdirSync(workspace);
    },
  });
}

/** A new request, and a proposal that answers it but for `fields`. */
function forged(s: Scenario, fields: Record<string, unknown>): [WorkflowEvent, string] {
  const event = s.events.comment();
  const request = `comment:${s.issue.comments.at(-1)?.id}`;
  const files = [textFile(SOURCE_PATH, FIXED_SOURCE)];
  return [event, savedProposal({ request, base: s.repository.sha('main'), files, ...fields })];
}

describeWith([SANDBOX], 'propose, then publish', () => {
  test('the first job writes nothing, and the second delivers once, though the base has moved', async () => {
    const s = await scenario();
    const event = s.events.comment();
    const proposed = await s.run([FIX, FINISH], { event, token: READ_TOKEN, inputs: { mode: 'propose' } });
    expect(proposed.outputs.result).toBe('proposed');
    expect(proposed.writes).toEqual([]);

    s.repository.commit('main', { 'later.txt': 'later\n' });
    const file = proposed.outputs.proposal_path ?? '';
    const [published, again] = [await publish(s, event, file), await publish(s, event, file)];
    expect(published.outputs).toMatchObject({ result: 'opened', verification: 'fail_then_pass' });
    expect(s.pull).toMatchObject({ title: TITLE, head: ISSUE_BRANCH, draft: false });
    expect(s.repository.changedPaths(ISSUE_BRANCH)).toEqual([SOURCE_PATH]);
    expect(s.repository.commits(ISSUE_BRANCH)).toEqual([again.outputs.commit_sha]);
  });
});

describe('publish does not trust the proposal', () => {
  const spoilt =
    (spoil: (file: string) => void) =>
    (s: Scenario): [WorkflowEvent, string] => {
      const [event, file] = forged(s, {});
      spoil(file);
      return [event, file];
    };
  const elsewhere = (s: Scenario): string => s.repository.commit('refs/pull/9/head', { 'foreign.txt': 'foreign\n' });

  test.each<[string, (s: Scenario) => [WorkflowEvent, string], RegExp]>([
    ['is missing', spoilt((file) => fs.rmSync(file)), /no such file.*propose job failed/],
    ['is cut short', spoilt((file) => fs.truncateSync(file, 100)), /damaged/],
    ['is oversized', spoilt((file) => fs.truncateSync(file, 101 * 2 ** 20)), /larger than 100 MB/],
    [
      'was altered',
      spoilt((file) => fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace('ceil', 'sign'))),
      /checksum/,
    ],
    ['has a path into .git', (s) => forged(s, { files: [textFile('.git/hooks/pre-push')] }), /not valid/],
    ['answers another event', (s) => forged(s, { request: 'comment:1' }), /different event/],
    ['builds on a foreign commit', (s) => forged(s, { base: elsewhere(s) }), /base commit is not on the branch/],
    ['builds on a commit that does not exist', (s) => forged(s, { base: 'b'.repeat(40) }), /base commit is not/],
    ['merges a foreign commit', (s) => forged(s, { merge: elsewhere(s) }), /holds a merge/],
  ])('one that %s is refused, and the thread is told why', async (_, make, why) => {
    const s = await scenario();
    const run = await publish(s, ...make(s));

    expect(run.outputs.result).toBe('failed');
    expect(run.comment).toMatch(why);
    expect(s.repository.branches()).toEqual(['main']);
  });

  test('an old base cannot steer an edit into a file that has since become protected', async () => {
    const script = 'echo one\necho two\n';
    const s = await scenario({ files: { ...settingsFile({ protected_paths: ['deploy'] }), 'release.sh': script } });
    const base = s.repository.sha('main');
    s.repository.commit('main', { 'release.sh': null, 'deploy/release.sh': script });
    expect((await publish(s, ...forged(s, {}))).outputs.result).toBe('opened');
    const run = await publish(s, ...forged(s, { base, files: [textFile('release.sh', `${script}echo three\n`)] }));

    expect(s.repository.text(ISSUE_BRANCH, 'deploy/release.sh')).toBe(script);
    expect(run.comment).toContain('has since been moved');
  });

  test('its files are inspected and its words defused again, and it cannot choose the branch', async () => {
    const s = await scenario();
    const files = [textFile('fine.txt'), textFile('CODEOWNERS'), textFile('login.txt', STRAY_TOKEN)];
    const summary = `Ask @maintainer for ${STRAY_TOKEN}.`;
    const run = await publish(s, ...forged(s, { files, summary, branch: 'main' }));

    expect(s.pull.head).toBe(ISSUE_BRANCH);
    expect(s.repository.changedPaths(ISSUE_BRANCH)).toEqual(['fine.txt']);
    expect(run.comment).toMatch(/Withheld\*\* `CODEOWNERS`[^]*Withheld\*\* `login.txt`/);
    expect(s.pull.body).toContain('REDACTED');
    expect(s.pull.body).not.toMatch(/ @maintainer/);
  });

  test('the actor is checked again', async () => {
    const s = await scenario();
    const [event, file] = forged(s, {});
    s.forge.roles.maintainer = 'read';
    const run = await publish(s, event, file);

    expect(run.outputs.result).toBe('refused');
    expect(run.writes).toEqual([]);
  });
});

test('in examples/two-jobs.yml the model key and the write token never meet', () => {
  type Jobs = Record<'propose' | 'publish', { permissions: Record<string, string> }>;
  const { propose, publish } = (parse(fs.readFileSync(TWO_JOBS, 'utf8')) as { jobs: Jobs }).jobs;

  expect(new Set(Object.values(propose.permissions))).toEqual(new Set(['read']));
  expect(JSON.stringify(publish)).not.toMatch(/secrets\.|actions\/checkout/);
});
