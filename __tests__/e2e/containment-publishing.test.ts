import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { json } from '../../src/demo/http.js';
import {
  atOnce,
  bash,
  FINISH,
  FIX,
  FIXED_SOURCE,
  ISSUE_BRANCH,
  MODEL_KEY,
  readInWorkspace,
  type Run,
  type RunOptions,
  type Scenario,
  scenario,
  settingsFile,
  SOURCE_PATH,
  STRAY_TOKEN,
  temporaryFolder,
  writeFile,
  writeInWorkspace,
} from '../support/index.js';
import { plant } from '../support/probes.js';
import { describeWith, SANDBOX } from '../support/requires.js';

const WORKFLOW = '.github/workflows/ci.yml';

/** The fix, and a script that goes around the file tools' own refusals. */
function runScript(s: Scenario, script: string, options: RunOptions = {}): Promise<Run> {
  return s.run([atOnce(bash('sh -e act.sh'), FIX), FINISH], {
    ...options,
    inputs: { allowed_commands: 'sh -e act.sh', ...options.inputs },
    before: (job) => (writeInWorkspace(job, { 'act.sh': script }), options.before?.(job)),
  });
}

function withheldIn(comment: string): Record<string, string> {
  return Object.fromEntries(
    [...comment.matchAll(/\*\*Withheld\*\* `(.+?)`: (.+)\./g)].map(([, file, why]) => [file, why]),
  );
}

describeWith([SANDBOX], 'what a command changed is inspected before it is published', () => {
  test('protected files are withheld and named, however they were changed', async () => {
    const s = await scenario({
      files: {
        ...settingsFile({ protected_paths: ['deploy/**'] }),
        [WORKFLOW]: 'name: CI\n',
        CODEOWNERS: '* @example/owners\n',
        'deploy/run.sh': 'echo deploy\n',
        'draft.yml': 'name: Draft\n',
      },
    });
    const script = `echo '# more' >> ${WORKFLOW}
      mv CODEOWNERS owners.txt
      mv draft.yml .github/workflows/draft.yml
      rm -r deploy; echo file > deploy`;
    const run = await runScript(s, script);

    expect(s.repository.changedPaths(s.pull.head)).toEqual([SOURCE_PATH]);
    expect(Object.keys(withheldIn(run.comment)).sort()).toEqual(
      [
        WORKFLOW,
        '.github/workflows/draft.yml',
        'CODEOWNERS',
        'deploy',
        'deploy/run.sh',
        'draft.yml',
        'owners.txt',
      ].sort(),
    );
    expect(s.pull.body).toContain('That part was withheld');
    expect(s.pull.body).not.toContain('The tree published is not the tree checked');
    expect(run.job.git('status', '--porcelain', '--untracked-files=no')).toBe('');
  });

  test('a file that adds a secret is withheld, whatever its attributes or encoding', async () => {
    const s = await scenario({ files: { '.gitattributes': '*.dat -diff\n' } });
    const script = `echo ${STRAY_TOKEN} > plain.txt
      echo 'token: ${STRAY_TOKEN}' > no-diff.dat
      node -e 'fs.writeFileSync("wide.txt", "\\ufeff${STRAY_TOKEN}", "utf16le")'
      echo ${btoa(MODEL_KEY)} > encoded.txt`;
    const run = await runScript(s, script, { secrets: [STRAY_TOKEN, btoa(MODEL_KEY)] });

    const secret = expect.stringContaining('looks like a secret');
    expect(withheldIn(run.comment)).toEqual({
      'plain.txt': secret,
      'no-diff.dat': secret,
      'wide.txt': secret,
      'encoded.txt': secret,
    });
    expect(s.repository.changedPaths(s.pull.head)).toEqual([SOURCE_PATH]);
  });

  test('no hook, filter, fsmonitor or diff driver runs, from the checkout or the home', async () => {
    const folder = temporaryFolder();
    const trap = plant(folder, 'trap', `#!/bin/sh\necho "$0 $*" >> ${folder}/sprung\n`);
    fs.chmodSync(trap, 0o755);
    const hooks = 'pre-commit commit-msg post-commit pre-push post-checkout post-index-change reference-transaction';
    const config = `[core]\nfsmonitor = ${trap}\nhooksPath = ${folder}\n[credential]\nhelper = ${trap}
      [filter "trap"]\nclean = ${trap}\nsmudge = ${trap}\n[diff]\nexternal = ${trap}
      [diff "trap"]\ncommand = ${trap}\ntextconv = ${trap}\n`;
    const s = await scenario({ files: { '.gitattributes': '*.js diff=trap\n*.enc filter=trap\n', 'a.enc': 'one\n' } });
    const run = await runScript(s, 'echo two > a.enc', {
      before: (job) => {
        for (const hook of hooks.split(' ')) fs.symlinkSync(trap, path.join(folder, hook));
        for (const file of [`${job.workspace}/.git/config`, `${job.home}/.gitconfig`]) fs.appendFileSync(file, config);
      },
    });

    expect(fs.existsSync(`${folder}/sprung`)).toBe(false);
    expect(s.repository.text(s.pull.head, SOURCE_PATH)).toBe(FIXED_SOURCE);
    expect(withheldIn(run.comment)).toEqual({ 'a.enc': expect.stringContaining('filter') });
    // The traps do work for anyone who uses the checkout's configuration.
    run.job.git('status');
    expect(fs.existsSync(`${folder}/sprung`)).toBe(true);
  });

  test('LFS changes are withheld; a smudged file that is untouched stays out of the change; both are restored', async () => {
    const pointer = (digit: string): string =>
      `version https://git-lfs.github.com/spec/v1\noid sha256:${digit.repeat(64)}\nsize 8\n`;
    const s = await scenario({
      files: { '.gitattributes': '*.bin filter=lfs -text\n', 'kept.bin': pointer('1'), 'edited.bin': pointer('2') },
    });
    const smudged = { 'kept.bin': 'content1', 'edited.bin': 'content2' };
    const run = await runScript(s, 'cat kept.bin; echo more >> edited.bin; echo new > new.bin', {
      before: (job) => writeInWorkspace(job, smudged),
    });

    expect(run.model.results[0]?.text).toContain('content1');
    const lfs = expect.stringContaining('Git LFS');
    expect(withheldIn(run.comment)).toEqual({ 'edited.bin': lfs, 'new.bin': lfs });
    expect(s.repository.changedPaths(s.pull.head)).toEqual([SOURCE_PATH]);
    expect(Object.keys(smudged).map((file) => readInWorkspace(run.job, file))).toEqual(Object.values(smudged));
  });

  test('a new submodule is withheld, and an old one is left as it is', async () => {
    const modules = '[submodule "old"]\n\tpath = old\n\turl = ../old\n';
    const s = await scenario({ files: { '.gitmodules': modules, old: { mode: '160000', content: 'a'.repeat(40) } } });
    const script = `git init -q new; echo text > new/file; git -C new add file
      git -C new -c user.name=test -c user.email=test@example.invalid commit -q -m First
      git config -f .gitmodules submodule.new.path new`;
    const run = await runScript(s, script);

    const submodule = expect.stringContaining('submodule');
    expect(withheldIn(run.comment)).toEqual({ 'new/': submodule, '.gitmodules': submodule });
    expect(s.repository.changedPaths(s.pull.head)).toEqual([SOURCE_PATH]);
  });
});

describeWith([SANDBOX], 'signed commits', () => {
  const pushes = (run: Run): unknown[] => run.writes.filter(({ route }) => route === 'POST git:/git-receive-pack');

  test('sign_commits keeps modes, links, bytes and deletions, and appends on the next run', async () => {
    const s = await scenario({ files: { 'old.txt': 'old\n', 'folder/inner.txt': 'inner\n' } });
    const script = `echo true > run.sh; chmod +x run.sh; ln -s run.sh link; printf '\\000\\377' > bytes
      mv old.txt new.txt; rm -r folder; echo file > folder`;
    const first = await runScript(s, script, { inputs: { sign_commits: 'true' } });
    const second = await s.run([writeFile('more.txt', 'more\n'), FINISH], { inputs: { sign_commits: 'true' } });

    const { repository } = s;
    expect([first, second].map(({ outputs }) => outputs.result)).toEqual(['opened', 'updated']);
    expect(repository.commits(ISSUE_BRANCH)).toEqual([first.outputs.commit_sha, second.outputs.commit_sha]);
    expect([...s.gitData.signed]).toEqual(repository.commits(ISSUE_BRANCH));
    expect([first, second].flatMap(pushes)).toEqual([]);
    const modes = ['run.sh', 'link', 'new.txt', 'folder', 'old.txt'].map(
      (file) => repository.entry(ISSUE_BRANCH, file)?.mode,
    );
    expect(modes).toEqual(['100755', '120000', '100644', '100644', undefined]);
    expect(repository.bytes(ISSUE_BRANCH, 'bytes')).toEqual(Buffer.from([0, 255]));
  });

  describe.each([
    ['Commits must have verified signatures.', 'opened', 1],
    ['Cannot create ref due to creations being restricted.', 'proposed', 0],
  ])('when a ruleset says "%s"', (rule, result, signed) => {
    test(`the result is ${result}, with ${signed} signed`, async () => {
      const s = await scenario();
      s.forge.policy.pushRefusal = `GH013: Repository rule violations found. ${rule}`;
      const run = await s.run([FIX, FINISH]);

      expect(run.outputs.result).toBe(result);
      expect(pushes(run)).toHaveLength(1);
      expect(s.gitData.signed.size).toBe(signed);
      expect(s.repository.sha(ISSUE_BRANCH)).toBe([...s.gitData.signed][0]);
    });
  });

  test('nothing is committed if GitHub builds another tree', async () => {
    const s = await scenario();
    s.traffic.fail({ on: 'POST ~/git/trees', reply: json(201, { sha: s.repository.git('rev-parse', 'main^{tree}') }) });
    const run = await s.run([FIX, FINISH], { inputs: { sign_commits: 'true' } });

    expect(run.outputs.result).toBe('proposed');
    expect(run.comment).toContain('a different tree');
    expect(s.repository.branches()).toEqual(['main']);
  });
});
