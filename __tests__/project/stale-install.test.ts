// Set-up runs before the change. Nothing that it copies or builds may be tested in place of the change.
import { expect, test } from '@jest/globals';
import { detectProject } from '../../src/project/detect.js';
import { filesOf, OPTIONS } from '../support/repository-files.js';

const workflow = (...steps: string[]) => ({
  '.github/workflows/ci.yml': `on: pull_request\njobs:\n  test:\n    runs-on: ubuntu-latest\n    steps:\n${steps.map((step) => `      - run: ${step}\n`).join('')}`,
});

test.each([
  ['pip install .', 'pip install -e .'],
  ['pip install pytest ".[test]"', 'pip install pytest -e ".[test]"'],
  ['pip install -r ./dev ./core', 'pip install -r ./dev -e ./core'],
  ['pip install -e .[test]', 'pip install -e .[test]'],
])('`%s` installs the project in place', async (install, expected) => {
  const { setup } = await detectProject(filesOf({ 'setup.py': '', ...workflow(install, 'pytest') }), OPTIONS);
  expect(setup.map(({ command }) => command)).toContainEqual(expect.stringContaining(expected));
});

test.each([
  ['tsc', ['npm run prepare', 'npm test']],
  ['husky', ['npm test']],
])('with `%s` as the prepare script, the checks are %j', async (prepare, expected) => {
  const manifest = JSON.stringify({ scripts: { prepare, test: 'mocha' } });
  const { checks } = await detectProject(
    filesOf({ 'package.json': manifest, ...workflow('npm ci', 'npm test') }),
    OPTIONS,
  );
  expect(checks.map(({ command }) => command)).toEqual(expected);
});
