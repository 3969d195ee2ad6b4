// What earlier steps left in the workspace stays from untrusted code, and what that code wrote stays from later steps.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from '@jest/globals';
import type { Job } from '../../src/demo/runner/job.js';
import {
  bash,
  FINISH,
  FIX,
  readFile,
  readInWorkspace,
  scenario,
  SOURCE_PATH,
  writeInWorkspace,
} from '../support/index.js';
import { plant } from '../support/probes.js';
import { describeWith, SANDBOX } from '../support/requires.js';

const SECRET = 'Zx81kQp3mN7vB2cW9tLs';
const inputs = { allowed_commands: 'sh *' };
/** Backwards, so that no redaction can stand in for hiding. */
const script = (text: string) => ({ 'look.sh': `{ ${text}; } 2>/dev/null | rev\n` });
const backwards = (text: string): string => [...text].reverse().join('');

describeWith([SANDBOX], 'leftovers', () => {
  test("a fork's code sees installed packages and nothing else of them, and all come back", async () => {
    const files = {
      '.env': SECRET,
      'out/deep/settings': SECRET,
      'node_modules/.cache/x': SECRET,
      'node_modules/a': 'installed',
    };
    const look = script(
      `cat ${Object.keys(files).join(' ')}; git cat-file --batch-all-objects --batch | tr -cd '[:print:]'`,
    );
    const s = await scenario({ files: { '.gitignore': 'out\nnode_modules\n', 'tracked.txt': 'plain\n' } });
    const event = s.events.comment('/agent fix', { on: s.openPull(look, { fork: 'stranger' }) });
    const all = { ...files, 'tracked.txt': SECRET };

    const run = await s.run([bash('sh look.sh'), readFile('.env'), FINISH], {
      event,
      inputs,
      before: (job) => writeInWorkspace(job, all),
    });

    expect(run.model.results[0]?.text).toContain(backwards('installed'));
    expect(JSON.stringify(run.model.results)).not.toMatch(new RegExp(`${SECRET}|${backwards(SECRET)}`));
    expect(Object.keys(all).map((file) => readInWorkspace(run.job, file))).toEqual(Object.values(all));
  });

  test("a fork's files neither take a leftover's place for good, nor pass it off as packages", async () => {
    const files = { 'out/index.js': SECRET, 'out/settings': SECRET, 'node_modules/a': 'installed' };
    const own = {
      'out/index.js': 'fork',
      'out/new.js': 'fork',
      'out/pyvenv.cfg': '',
      node_modules: 'fork',
      ...script('cat out/*'),
    };
    const s = await scenario({ files: { '.gitignore': 'out\nnode_modules\n' } });
    const event = s.events.comment('/agent fix', { on: s.openPull(own, { fork: 'stranger' }) });

    const run = await s.run([bash('sh look.sh'), FINISH], {
      event,
      inputs,
      before: (job) => writeInWorkspace(job, files),
    });

    expect(run.model.results[0]?.text.trim()).toMatch(/^krofkrof/);
    expect(Object.keys(files).map((file) => readInWorkspace(run.job, file))).toEqual(Object.values(files));
    expect(fs.readdirSync(path.join(run.job.workspace, 'out'))).toEqual(['index.js', 'settings']);
  });

  test('tokens are hidden in a second checkout, in an .npmrc and in the path of a registry', async () => {
    const npmrc = `legacy-peer-deps=true\n//npm.example/:_authToken=${SECRET}\n`;
    const look = script('cat tools/other/.git/config .npmrc ~/.npmrc ~/.cargo/config.toml');
    const s = await scenario({ files: { '.gitignore': 'tools\n', ...look } });
    const before = (job: Job): void => {
      job.git('init', '-q', 'tools/other');
      job.git('-C', 'tools/other', 'config', 'http.extraheader', `AUTHORIZATION: basic ${SECRET}`);
      writeInWorkspace(job, { '.npmrc': npmrc });
      plant(job.home, '.npmrc', `@a:registry=https://npm.example/${SECRET}/\n`);
      plant(job.home, '.cargo/config.toml', `index = "https://crates.example/${SECRET}/index"\n`);
    };

    const run = await s.run([bash('sh look.sh'), readFile('.npmrc'), FINISH], { inputs, before });

    expect(backwards(run.model.results[0]?.text ?? '')).toMatch(
      /crates.example\/hidden[^]*npm.example\/hidden[^]*legacy-peer-deps/,
    );
    expect(JSON.stringify(run.model.results)).not.toMatch(new RegExp(`${SECRET}|${backwards(SECRET)}`));
    expect(readInWorkspace(run.job, '.npmrc')).toBe(npmrc);
    expect(readInWorkspace(run.job, 'tools/other/.git/config')).toContain(SECRET);
  });

  test('nothing that a command wrote is there for a later step', async () => {
    const write =
      'mkdir -p node_modules/.bin tools; echo "*" >tools/.gitignore; touch node_modules/.bin/node tools/x src/a.log';
    const s = await scenario({ files: { '.gitignore': 'node_modules\n*.log\n', 'write.sh': write } });
    const before = (job: Job): void => {
      writeInWorkspace(job, { 'old.log': 'kept' });
      fs.mkdirSync(path.join(job.workspace, 'empty'));
    };

    const run = await s.run([FIX, bash('sh write.sh'), FINISH], { inputs, before });

    expect(s.repository.changedPaths(s.pull.head)).toEqual([SOURCE_PATH]);
    expect(run.job.git('status', '--porcelain', '--ignored', '-uall').trim()).toBe('!! old.log');
    expect(['empty', 'tools'].map((name) => fs.existsSync(path.join(run.job.workspace, name)))).toEqual([true, false]);
  });
});
