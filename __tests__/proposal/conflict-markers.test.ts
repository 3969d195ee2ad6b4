import { expect, test } from '@jest/globals';
import { keepsSeparator } from '../../src/proposal/conflict-markers.js';

const CONFLICT = '<<<<<<< a\nours\n=======\ntheirs\n>>>>>>> b\n';
const HEADING = 'Changes\n=======\n';

test.each([
  ['a clean resolution', CONFLICT, 'ours\ntheirs\n', false],
  ['a separator left behind', CONFLICT, 'ours\r\n=======\r\ntheirs\r\n', true],
  ['a heading that was there', HEADING + CONFLICT, `${HEADING}ours\n`, false],
  ['a separator beside a heading', HEADING + CONFLICT, `${HEADING}ours\n=======\n`, true],
  ['a new heading in a file with no conflict', 'text\n', HEADING, false],
])('keepsSeparator judges %s', (_, conflicted, resolved, expected) => {
  expect(keepsSeparator(conflicted, resolved)).toBe(expected);
});
