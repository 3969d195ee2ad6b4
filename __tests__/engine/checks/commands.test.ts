import { expect, test } from '@jest/globals';
import { checkCommands, configured, whyNoInstall } from '../../../src/engine/checks/commands.js';
import { detectProject } from '../../../src/project/detect.js';
import { installsWithoutScripts } from '../../../src/project/installers.js';
import { loadSettings } from '../../../src/settings/load.js';
import { filesOf, OPTIONS } from '../../support/repository-files.js';

const NPM = {
  command: 'npm ci',
  withoutScripts: 'npm ci --ignore-scripts',
  source: 'ci.yml',
  leaves: ['node_modules'],
};

function projectWith(...scripts: string[]): ReturnType<typeof filesOf> {
  const workflow = { on: 'pull_request', jobs: { a: { steps: scripts.map((run) => ({ run })) } } };
  return filesOf({
    '.github/workflows/ci.yml': JSON.stringify(workflow),
    'package.json': '{"scripts":{"test":"jest"}}',
  });
}

test.each([
  [{}, ['npm ci'], ['npm test'], ['docker run e2e']],
  [{ verify: 'make', setup: 'make deps' }, [], ['make'], []],
  [{ verify: 'None', setup: 'none' }, [], [], []],
  [{ sandbox: 'none' }, [], ['npm test'], ['docker run e2e', 'npm ci']],
])('with the inputs %j', async (inputs, ...expected) => {
  const settings = loadSettings(undefined, inputs);
  const options = { ...OPTIONS, verify: configured(settings.verify), whyNoInstall: whyNoInstall(settings) };
  const { plan } = await detectProject(projectWith('npm ci', 'npm test', 'docker run e2e'), options);
  const [setUp, leftOut] = [plan.setUp, plan.leftOut].map((steps) => steps.map(({ command }) => command));
  expect([setUp, checkCommands(plan), leftOut]).toEqual(expected);
});

test.each([
  ["the manifests' tests, where CI has none", ['eslint .'], ['eslint .', 'npm test']],
  ['each command once', ['jest', 'echo done', 'jest'], ['jest']],
  [
    'nothing that is filled in later',
    ['jest', 'jest --changedSince ${{ github.event.pull_request.base.sha }}'],
    ['jest'],
  ],
])('the model is told of %s', async (_, scripts, expected) => {
  expect(checkCommands((await detectProject(projectWith(...scripts), OPTIONS)).plan)).toEqual(expected);
});

test('uv installs again only from a lock file that changed too', () => {
  const uv = [{ ...NPM, withoutScripts: 'uv sync --frozen' }];
  expect(installsWithoutScripts(uv, ['pyproject.toml'])).toBeUndefined();
  expect(installsWithoutScripts(uv, ['pyproject.toml', 'uv.lock'])).toEqual(['uv sync --frozen']);
});

test.each([
  [['package.json', 'web/package-lock.json'], ['npm ci --ignore-scripts']],
  [['package.json', 'requirements.txt'], undefined],
  [['Gemfile'], undefined],
])('installing again after %j changed', (manifests, expected) => {
  const pip = { command: 'pip install -e .', source: 'ci.yml', leaves: [] };
  expect(installsWithoutScripts([NPM, pip], manifests)).toEqual(expected);
});
