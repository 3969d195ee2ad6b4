import { expect, test } from '@jest/globals';
import { parseAssignments } from '../../../src/verify/run/assignments.js';

test.each([
  ['A=1\nB=x=y\n', { A: '1', B: 'x=y' }],
  ['A=1\r\nA=2\r\n', { A: '2' }],
  ['A<<END\none\nB=two\nEND\nC=3', { A: 'one\nB=two', C: '3' }],
  ['A=1<<2\n', { A: '1<<2' }],
  ['A=1\nB<<END\nnever closed\nC=3', { A: '1' }],
  ['no assignment\n=1\n', {}],
])('%j', (text, variables) => {
  expect(parseAssignments(text)).toEqual(variables);
});
