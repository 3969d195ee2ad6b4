import { expect, test } from '@jest/globals';
import { asksForTitle, titledAnswer, withAnswer } from '../../../src/engine/conversation/answer.js';

const TEMPLATE = '# Description\r\n\r\n## Risk\r\n';

test.each([
  ['# Round up\n\nWhy.', { title: 'Round up', summary: 'Why.' }],
  ['Tests pass.\r\n\r\n# Round up #\r\nWhy.', { title: 'Round up', summary: 'Tests pass.\n\nWhy.' }],
  ['# Round up\n# Description\nWhy.', { title: 'Round up', summary: '# Description\nWhy.' }],
  ['# Description\nWhy.', undefined],
  ['Run:\n```sh\n# install\n```', undefined],
  ['Run:\n\n    # install', undefined],
  ['## Cause\n\n# Other', undefined],
  [`${'Words. '.repeat(100)}\n\n# Far down`, undefined],
])('the title of answer %#', (text, expected) => {
  expect(titledAnswer(text, TEMPLATE)).toEqual(expected);
});

test('a template that is filled again replaces the first', () => {
  const earlier = { title: 'Round up', summary: '## Risk\nNone.' };
  expect(withAnswer(earlier, '## Risk\nSome.', TEMPLATE)).toEqual({ ...earlier, summary: '## Risk\nSome.' });
});

test.each([
  ['retitle this', true],
  ['change the title to "fix: round up"', true],
  ['The PR title needs a prefix', true],
  ['give it a better title.', true],
  ['rename this pull request', true],
  ['fix the title bar', false],
  ['the title of the chart is cut off', false],
  ['the page title is wrong', false],
  ['add a test', false],
])('"%s" asks for a title: %s', (words, expected) => {
  expect(asksForTitle(words)).toBe(expected);
});
