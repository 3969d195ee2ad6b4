import { expect, test } from '@jest/globals';
import {
  answer,
  bash,
  editFile,
  FINISH,
  FIX,
  readFile,
  readInWorkspace,
  scenario,
  writeFile,
  CHECK,
} from '../support/index.js';
import { describeWith, SANDBOX } from '../support/requires.js';

const manifest = (dependency: string, postinstall = 'echo base > installed-by.log'): string =>
  `${JSON.stringify({ name: 'pages', scripts: { test: CHECK, postinstall }, dependencies: { adder: `file:vendor/${dependency}` } })}\n`;

/** Packages from folders, so that npm needs no registry. */
const FILES = {
  '.npmrc': 'offline=true\naudit=false\nfund=false\npackage-lock=false\n',
  '.gitignore': 'node_modules\n*.log\n',
  'package.json': manifest('one'),
  'vendor/one/package.json': '{ "name": "adder", "version": "1.0.0" }\n',
  'vendor/two/package.json': '{ "name": "adder", "version": "2.0.0" }\n',
};
const BUMP = { 'package.json': manifest('two', 'echo branch > installed-by.log') };
const INSTALLED = 'node_modules/adder/package.json';

describeWith([SANDBOX], 'a detected set-up', () => {
  test("runs the base's scripts, and installs a pull request's other dependencies without its own", async () => {
    const s = await scenario({ files: FILES });
    const event = s.events.comment('/agent fix', { on: s.openPull(BUMP) });

    const run = await s.run([bash(CHECK), readFile('installed-by.log'), FIX, FINISH], { event });

    expect(run.model.results[1]?.text).toContain('base');
    expect(readInWorkspace(run.job, INSTALLED)).toContain('2.0.0');
    expect(run.outputs.verification).toBe('fail_then_pass');
  });

  test('gives a fork no second install', async () => {
    const s = await scenario({ files: FILES });
    const event = s.events.comment('/agent fix', { on: s.openPull(BUMP, { fork: 'stranger' }) });

    const run = await s.run([FIX, FINISH], { event });

    expect(readInWorkspace(run.job, INSTALLED)).toContain('1.0.0');
    expect(run.outputs.verification).toBe('inconclusive');
  });

  test('installs what the model named for the checks and in a later run, and never from an address', async () => {
    const s = await scenario({ files: FILES });

    const first = await s.run([FIX, editFile('package.json', 'vendor/one', 'vendor/two'), FINISH]);
    const second = await s.run([editFile('package.json', 'file:vendor/two', 'https://other.invalid/a.tgz'), FINISH]);
    const third = await s.run([writeFile('NOTES.md', 'More.\n'), FINISH]);

    const versions = [first, second, third].map(
      ({ job }) => /\d\.0\.0/.exec(readInWorkspace(job, INSTALLED) ?? '')?.[0],
    );
    expect(versions).toEqual(['1.0.0', '2.0.0', '1.0.0']);
    expect([first, third].map(({ outputs }) => outputs.verification)).toEqual(['fail_then_pass', 'inconclusive']);
  });

  test('gets no setup_env, and its failure is a remark', async () => {
    const s = await scenario({ files: { ...FILES, 'package.json': manifest('one', 'test -n "$REGISTRY_TOKEN"') } });

    const run = await s.run([bash(CHECK), answer('Looked.')], {
      inputs: { setup_env: 'REGISTRY_TOKEN=fake-registry-token' },
    });

    expect(run.outputs).toMatchObject({ result: 'answered', stop_reason: 'finished' });
    expect(run.comment).toMatch(/detected set-up .* failed/);
  });
});
