import { describe, expect, test } from '@jest/globals';
import {
  ACTIONS_BOT,
  answer,
  FINISH,
  FIX,
  ISSUE_BRANCH,
  scenario,
  type Scenario,
  settingsFile,
  withAction,
} from '../support/index.js';

describe('what starts a run', () => {
  test.each([
    [
      'a command that is only quoted',
      (s: Scenario) => s.events.comment('> /agent fix\n\nSay `/agent fix`, or:\n```\n/agent fix\n```\n/agentic'),
    ],
    ['a comment with no body', (s: Scenario) => s.events.comment(null)],
    ['an edited comment', (s: Scenario) => withAction(s.events.comment('/agent fix'), 'edited')],
    ['another label', (s: Scenario) => s.events.label('bug')],
  ])('%s is skipped without a trace', async (_, eventIn) => {
    const s = await scenario();

    const run = await s.run([FIX, FINISH], { event: eventIn(s) });

    expect(run.outputs.result).toBe('skipped');
    expect(run.model.requests).toEqual([]);
    expect(run.writes).toEqual([]);
  });

  test('the trigger label leads to a pull request, whoever filed the issue', async () => {
    const s = await scenario();

    const run = await s.run([FIX, FINISH], { event: s.events.label('agent') });

    expect(run.outputs.result).toBe('opened');
    expect(s.pull.head).toBe(ISSUE_BRANCH);
    expect(s.issue.reactions).toContain('eyes');
  });

  test('a phrase from the settings file works on any line and in any case, and a question needs no branch', async () => {
    const s = await scenario({ files: settingsFile({ trigger_phrase: '/robot' }) });
    const event = s.events.comment('Thank you.\r\n\r\n/Robot where is the rounding?\r\n');

    const run = await s.run([answer('In pageCount, which rounds down.')], { event });

    expect(run.model.prompt).toContain('where is the rounding?');
    expect(run.outputs.result).toBe('answered');
    expect(run.comment).toContain('which rounds down');
    expect(s.repository.branches()).toEqual(['main']);
  });
});

describe('who may ask', () => {
  const inputs = { allowed_bots: 'triage[bot]' };

  test.each([
    ['someone who may only triage', 'triager', /refused/],
    ['a person whose login is an allowed bot’s without the suffix', 'triage', /refused/],
    ['a bot that is not named, such as the action itself', ACTIONS_BOT, /refused|skipped/],
  ])('not %s', async (_, by, result) => {
    const s = await scenario();
    s.forge.roles.triager = 'triage';

    const run = await s.run([FIX, FINISH], { event: s.events.comment('/agent fix', { by }), inputs });

    expect(run.outputs.result).toMatch(result);
    expect(run.model.requests).toEqual([]);
    expect(s.repository.branches()).toEqual(['main']);
  });

  test.each([
    ['a private member with the maintain role', 'member'],
    ['a bot that is named', 'triage[bot]'],
  ])('%s', async (_, by) => {
    const s = await scenario();
    s.forge.roles.member = 'maintain';

    const run = await s.run([answer('Seen.')], { event: s.events.comment('/agent look', { by }), inputs });

    expect(run.outputs.result).toBe('answered');
  });
});

describe('settings that cannot work', () => {
  test.each([
    ['max_turn', settingsFile({ max_turn: 5 }), {}],
    ['max_cost_usd', {}, { max_cost_usd: 'plenty' }],
    ['anthropic_api_key', {}, { anthropic_api_key: '' }],
  ])('fail before any model call, and name %s', async (key, files, inputs) => {
    const s = await scenario({ files });

    const run = await s.run([FIX, FINISH], { inputs });

    expect(run.outputs.result).toBe('failed');
    expect(run.model.requests).toEqual([]);
    expect(run.log).toContain(key);
    expect(run.comment).toContain(key);
  });
});
