import { expect, test } from '@jest/globals';
import { commandsFor } from '../../src/engine/commands.js';
import { installsWithoutScripts } from '../../src/project/installers.js';
import type { Project } from '../../src/project/project.js';
import { loadSettings } from '../../src/settings/load.js';

const NPM = {
  command: 'npm ci',
  withoutScripts: 'npm ci --ignore-scripts',
  source: 'ci.yml',
  leaves: ['node_modules'],
};
const PROJECT: Project = {
  toolchains: ['node'],
  setup: [NPM],
  checks: [{ command: 'npm test', source: 'ci.yml', role: 'test' }],
  leftOut: [{ command: 'docker run e2e', source: 'ci.yml', reason: 'it needs Docker', role: 'test' }],
  commands: [],
};

test.each([
  [{}, ['npm ci'], ['npm test'], ['docker run e2e']],
  [{ verify: 'make', setup: 'make deps' }, ['make deps'], ['make'], []],
  [{ verify: 'None', setup: 'none' }, [], [], []],
  [{ sandbox: 'none' }, [], ['npm test'], ['npm ci', 'docker run e2e']],
])('with the inputs %j', (inputs, ...expected) => {
  const { setup, checks, leftOut } = commandsFor(PROJECT, loadSettings(undefined, inputs));
  expect([setup, checks, leftOut].map((steps) => steps.map(({ command }) => command))).toEqual(expected);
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
