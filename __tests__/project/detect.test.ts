import { expect, test } from '@jest/globals';
import { checksFor, detectProject } from '../../src/project/detect.js';
import { filesOf, OPTIONS } from '../support/repository-files.js';

test.each([
  [undefined, ['npm test']],
  [['None'], []],
  [['make'], ['make']],
])('verify: %j gives %j', async (verify, checks) => {
  const project = await detectProject(filesOf({ 'package.json': '{ "scripts": { "test": "jest" } }' }), OPTIONS);
  expect(checksFor(verify, project)).toEqual(checks);
});
