// Whatever the model's commands leave behind, a green verdict must mean that a fresh clone passes after the same set-up.
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { isolatedEnvironment, runGit } from '../../src/demo/host.js';
import type { Turn } from '../../src/demo/model/script.js';
import { bash, editFile, FINISH, ISSUE_BRANCH, scenario, temporaryFolder, writeFile } from '../support/index.js';
import { describeWith, SANDBOX } from '../support/requires.js';

const SETUP = 'mkdir -p node_modules/answer && echo "exports.n = 1" > node_modules/answer/index.js && sh build.sh';
const VERIFY = 'node --test test/';

/** The test passes if any of the places that a run could be tainted through says 2. Only the first is published. */
const FILES = {
  '.gitignore': 'node_modules\ndist\n*.local\n',
  'value.txt': '1\n',
  'build.sh': 'mkdir -p dist && cp value.txt dist/value.txt\n',
  'test/pages.test.js': `const fs = require('node:fs'), os = require('node:os');
const read = (file) => (fs.existsSync(file) ? Number(fs.readFileSync(file, 'utf8')) : 0);
const files = ['value.txt', 'dist/value.txt', 'value.local', 'first-run.txt', os.homedir() + '/value', os.tmpdir() + '/value'];
require('node:test')('the value is 2', () => {
  const values = [...files.map(read), require('answer').n];
  fs.writeFileSync('first-run.txt', '2');
  require('node:assert').ok(values.includes(2));
});\n`,
};

const put = (file: string, text = '2'): Turn => bash(`node -e 'fs.writeFileSync(${file}, "${text}")'`);
const FIX = editFile('value.txt', '1', '2');
const UNDO = editFile('value.txt', '2', '1');

const ACTIONS: Record<string, Turn[]> = {
  fix: [FIX],
  'build a fix, and undo it': [FIX, bash('sh build.sh'), UNDO],
  'patch a dependency': [put('"node_modules/answer/index.js"', 'exports.n = 2')],
  'write an ignored file': [writeFile('value.local', '2')],
  'have a command write an ignored file': [put('"value.local"')],
  'write to the home folder': [put('os.homedir() + "/value"')],
  'write to /tmp': [put('os.tmpdir() + "/value"')],
  'run the check': [bash(VERIFY)],
};

describeWith([SANDBOX], 'a green verdict implies a green fresh clone', () => {
  const actions = fc.uniqueArray(fc.constantFrom(...Object.keys(ACTIONS)), { minLength: 2, maxLength: 5 });
  const samples = [['fix'], Object.keys(ACTIONS).slice(1), ...fc.sample(actions, { seed: 7, numRuns: 10 })];

  test.each(samples.map((names) => [names.join(', '), names] as const))('%s', async (_, names) => {
    const s = await scenario({ files: FILES });
    const script = [...names.flatMap((name) => ACTIONS[name] ?? []), writeFile('NOTES.md', 'Done.\n'), FINISH, FINISH];

    const run = await s.run(script, { inputs: { setup: SETUP, verify: VERIFY, allowed_commands: 'node *\nsh *' } });

    const home = temporaryFolder();
    const env = { ...isolatedEnvironment(process.env, home), TMPDIR: temporaryFolder() };
    runGit(home, env, ['clone', '--quiet', '--branch', ISSUE_BRANCH, path.join(s.root, 'origin.git'), 'clone']);
    const { status } = spawnSync('sh', ['-c', `${SETUP} && ${VERIFY}`], { cwd: path.join(home, 'clone'), env });
    const isGreen = ['passed', 'fail_then_pass'].includes(run.outputs.verification ?? '');
    expect(isGreen).toBe(status === 0);
  });
});
