// Workflows and node:test suites for the project in `project.ts`.
import { stringify } from 'yaml';
import type { Files } from '../../src/demo/github/repository.js';

type Step = string | Record<string, unknown>;

/** A workflow for pull requests. A step that is a string is its `run`. */
export function ci(jobs: Record<string, Step[]>): Files {
  const jobOf = (steps: Step[]): unknown => ({
    'runs-on': 'ubuntu-latest',
    steps: steps.map((step) => (typeof step === 'string' ? { run: step } : step)),
  });
  const all = Object.fromEntries(Object.entries(jobs).map(([name, steps]) => [name, jobOf(steps)]));
  return { '.github/workflows/ci.yml': stringify({ on: 'pull_request', jobs: all }) };
}

/** A file in `test/`, with a test for each condition. */
export function suite(tests: Record<string, string>): string {
  const head =
    "const test = require('node:test'), { ok } = require('node:assert'), { pageCount } = require('../src/pages.js');\n";
  const lines = Object.entries(tests).map(([name, condition]) => `test('${name}', () => ok(${condition}));\n`);
  return head + lines.join('');
}
