// Set-up runs before the change. Nothing that it copies or builds may be tested in place of the change.
import { expect, test } from '@jest/globals';
import { detectProject } from '../../src/project/detect.js';
import { filesOf, OPTIONS } from '../support/repository-files.js';

test.each([
  ['pip install .', '', true],
  ['pip install pytest ".[test]"', '', true],
  ['pip install -r dev.txt', '', false],
  ['npm ci', 'tsc', true],
  ['npm ci', 'husky', false],
])('whether `%s`, with `%s` as the prepare script, is known to read the source', async (run, prepare, readsSource) => {
  const workflow = { on: 'pull_request', jobs: { a: { steps: [{ run }, { run: 'make test' }] } } };
  const files = filesOf({
    '.github/workflows/ci.yml': JSON.stringify(workflow),
    'package.json': JSON.stringify({ scripts: { prepare } }),
  });
  const { plan } = await detectProject(files, OPTIONS);
  expect(plan.jobs[0]?.steps[0]).toMatchObject({ command: run, about: { onlyInstalls: true, readsSource } });
});
