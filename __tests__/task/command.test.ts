import { describe, expect, test } from '@jest/globals';
import { findCommand, isQuestion } from '../../src/task/command.js';

describe('findCommand', () => {
  test.each([
    ['/agent fix', 'fix', 'fix'],
    ['Thanks.\r\n\r\n/AGENT: rename `a`', 'fix', 'rename `a`'],
    ['/agent', 'help', ''],
    ['/agent help me with this', 'fix', 'help me with this'],
    ['/agent plan the cache', 'plan', 'the cache'],
    ['/agent planning is hard', 'fix', 'planning is hard'],
    ['/agent review\nMind the cache.', 'review', ''],
    ['/agent review the loop and fix it', 'fix', 'review the loop and fix it'],
    ['/agent setup\nSee the Dockerfile.', 'setup', ''],
    ['/agent setup the linter', 'fix', 'setup the linter'],
    ['/agent Reproduce', 'reproduce', ''],
    ['/agent reproduce and fix it', 'fix', 'reproduce and fix it'],
    ['/agent Stop!', 'stop', ''],
    ['/agent stop the leak', 'fix', 'stop the leak'],
    ['/agent continue', 'continue', ''],
    ['/agent approve 1a2b', 'approve', '1a2b'],
    ['/agent approve `1a2b`', 'approve', '1a2b'],
    ['/agent merge main, please', 'merge', ''],
    ['/agent merge these two functions', 'fix', 'merge these two functions'],
    ['/agent run lint-debt.', 'run', 'lint-debt'],
    ['```\n😀\n```\n/agent run `lint-debt`', 'run', 'lint-debt'],
    ['/agent run the tests', 'fix', 'run the tests'],
  ])('reads %j as %s', (body, verb, argument) => {
    expect(findCommand(body, '/agent')).toEqual({ verb, argument });
  });

  test.each([
    null,
    'Try /agent fix',
    '/agentic',
    '> /agent fix',
    '`/agent fix`',
    '```\n/agent fix\n```',
    '    /agent fix',
    '<!--\n/agent fix\n-->',
    '<blockquote>\n/agent fix\n</blockquote>',
  ])('finds none in %j', (body) => {
    expect(findCommand(body, '/agent')).toBeUndefined();
  });
});

test.each([
  ['/agent is the last page counted?', true],
  ['/agent explain the pager', true],
  ['/agent\nWhere is the page size set?', true],
  ['/agent fix', false],
  ['/agent could you add a test?', false],
  ['/agent round the count up', false],
  ['/agent merge', false],
])('whether %j is a question', (comment, expected) => {
  expect(isQuestion(findCommand(comment, '/agent'), comment)).toBe(expected);
});

test.each([
  ['fix --base release/2.x --model=m --draft keep it', 'fix', { base: 'release/2.x', model: 'm', draft: true }],
  ['review --model `m`', 'review', { model: 'm' }],
  ['run tidy --draft', 'run', { draft: true }],
  ['--draft make it smaller', 'fix', { draft: true }],
  ['fix --base --draft', 'fix', { base: '', draft: true }],
  ['fix the --draft flag', 'fix', undefined],
  ['fix --verbose --draft', 'fix', undefined],
  ['fix --baseline --drafts', 'fix', undefined],
])('the options of %j', (words, verb, options) => {
  const command = findCommand(`/agent ${words}`, '/agent');

  expect([command?.verb, command?.options]).toEqual([verb, options]);
});
