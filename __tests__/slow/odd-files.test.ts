// One bad file never costs the rest of the work.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from '@jest/globals';
import { RunFolder } from '../../src/engine/run/run-folder.js';
import {
  bash,
  deleteFile,
  FINISH,
  FIX,
  FIXED_SOURCE,
  meanwhile,
  scenario,
  type Scenario,
  SOURCE_PATH,
  writeFile,
} from '../support/index.js';
import { ownPull } from '../support/pulls.js';

const UTF16 = { '.gitattributes': '*.ps1 text working-tree-encoding=UTF-16\n' };
const WITH_NODE = { allowed_commands: 'node *' };

function runFolder({ job }: Scenario): RunFolder {
  const temp = job?.temp ?? '';
  const name = fs.readdirSync(temp).find((entry) => /^patchbay-\w+$/.test(entry));
  if (!name) throw new Error('The run has no folder.');
  return new RunFolder(path.join(temp, name));
}

async function fixIsSaved(s: Scenario): Promise<void> {
  while (!fs.readFileSync(runFolder(s).checkpoint, 'utf8').includes(JSON.stringify(FIXED_SOURCE))) await sleep(20);
}

describe('what git cannot store', () => {
  test('a file in the wrong encoding is withheld and named, and the pull request is a draft', async () => {
    const s = await scenario({ files: UTF16 });

    const run = await s.run([FIX, writeFile('build.ps1', 'Write-Host hi\n'), FINISH, FINISH]);

    expect(s.repository.changedPaths(s.pull.head)).toEqual([SOURCE_PATH]);
    expect(run.comment).toMatch(/build\.ps1.*working-tree-encoding/);
    expect(s.pull.draft).toBe(true);
    expect(run.job.git('status', '--porcelain')).toBe('');
  });

  test.each(['auto', 'none'])('pipes are named, and delete nothing, with sandbox: %s', async (sandbox) => {
    const script = "require('child_process').execSync('rm notes.txt && mkfifo notes.txt new.pipe');\n";
    const s = await scenario({ files: { 'pipes.js': script, 'notes.txt': 'notes\n' } });

    const run = await s.run([FIX, bash('node pipes.js'), FINISH, FINISH], {
      inputs: { ...WITH_NODE, ...(sandbox === 'none' && { sandbox }) },
    });

    expect(s.repository.changedPaths(s.pull.head)).toEqual([SOURCE_PATH]);
    expect(run.comment).toMatch(/notes\.txt.*pipe/);
    expect(run.comment + s.pull.body).toContain('new.pipe');
  });
});

describe('after a kill while git is saving', () => {
  const killAfter = (s: Scenario, damage: () => void): ReturnType<Scenario['run']> => {
    const strike = async (): Promise<void> => {
      await fixIsSaved(s);
      s.job?.signal('SIGSTOP');
      fs.writeFileSync(path.join(s.job?.workspace ?? '', 'later.txt'), 'later\n');
      fs.writeFileSync(runFolder(s).unsaved, '');
      damage();
      s.job?.signal('SIGKILL');
    };
    return s.run([FIX, meanwhile(strike, FINISH)]);
  };

  test('a lock and half an index lose nothing', async () => {
    const s = await scenario();

    await killAfter(s, () => {
      const index = path.join(runFolder(s).store, 'index');
      fs.writeFileSync(`${index}.lock`, '');
      fs.truncateSync(index, 20);
    });

    expect(s.repository.changedPaths(s.pull.head)).toEqual(['later.txt', SOURCE_PATH]);
  });

  test('if the files cannot be saved, the last checkpoint is published, and says so', async () => {
    const s = await scenario();

    const run = await killAfter(s, () => fs.mkdirSync(path.join(runFolder(s).store, 'index-taken-over')));

    expect(s.repository.changedPaths(s.pull.head)).toEqual([SOURCE_PATH]);
    expect(run.comment).toContain('last checkpoint');
    expect(s.pull.draft).toBe(true);
  });
});

test('a merge names each conflict that has no markers, and the side that was dropped', async () => {
  const logo = (text: string): Buffer => Buffer.from(`\0${text}`);
  const files = { [SOURCE_PATH]: FIXED_SOURCE, 'logo.png': logo('old'), 'kept.txt': '1\n', 'gone.txt': 'a\n' };
  const s = await scenario({ files });
  const pull = ownPull(s, { 'logo.png': logo('ours'), 'kept.txt': '1\n2\n', 'gone.txt': 'a\nb\n' });
  s.repository.commit('main', { 'logo.png': logo('theirs'), 'kept.txt': null, 'gone.txt': null });

  const run = await s.run([deleteFile('gone.txt'), FINISH], { event: s.events.comment('/agent merge', { on: pull }) });

  expect(JSON.stringify(run.model.requests[0])).toContain('logo.png (as on this branch)');
  expect(run.comment).toContain('`logo.png` is as on this branch, and what the base did to it is dropped.');
  expect(run.comment).toContain('`kept.txt` is as on this branch, and what the base did to it is dropped.');
  expect(run.comment).toContain('`gone.txt` is absent, as on the base, and what this branch did to it is dropped.');
});
