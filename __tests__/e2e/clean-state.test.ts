import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import type { Runtime } from '../../src/engine/run/runtime.js';
import type { Workspace } from '../../src/engine/workspace/workspace.js';
import type { RawInputs } from '../../src/settings/load.js';
import { Worktree } from '../../src/workspace/worktree.js';
import { withWorkspace, type Place } from '../support/open-workspace.js';
import { committed, git } from '../support/plain-git.js';
import { describeWith, SANDBOX } from '../support/requires.js';
import { scratchFolders } from '../support/scratch.js';

const folderWith = scratchFolders();
const PROJECT = { '.gitignore': 'node_modules/\nbuild/\n*.log\n', 'src/a': 'old\n', 'src/b': 'b\n' };

interface Opened extends Runtime {
  root: string;
  workspace: Workspace;
  /** Each runs a script, and returns its output. */
  model: (script: string) => Promise<string>;
  check: (script: string, tree?: string) => Promise<string>;
}

const sh = (cwd: string, script: string): string => execFileSync('bash', ['-c', script], { cwd, encoding: 'latin1' });

/** `earlier` is a script of an earlier step. */
function inProject(
  { earlier = '', inputs, temp = folderWith(), home = folderWith() }: Partial<Place> & { earlier?: string },
  use: (opened: Opened) => Promise<void>,
): Promise<void> {
  const root = committed(folderWith(PROJECT));
  sh(root, `mkdir -p node_modules/dep; echo installed > node_modules/dep/index.js; ${earlier}`);
  return withWorkspace({ root, home, temp, inputs }, async (workspace, runtime) => {
    // As every tool call that could write does first.
    await workspace.copied();
    const model: Opened['model'] = async (script) => (await workspace.commands.runScript(script)).output;
    const check: Opened['check'] = async (script, tree) =>
      workspace.checks.runs.options.withCleanState(
        tree ?? (await runtime.worktree.snapshot()),
        async ({ commands }) => (await commands.runScript(script)).output,
      );
    return use({ ...runtime, root, workspace, model, check });
  });
}

function itResetsTheTree(inputs: RawInputs): void {
  test('checks see the tree and the leftovers, and the model’s other files come back afterwards', () =>
    inProject({ inputs, earlier: 'mkdir -p empty notes; touch notes/old' }, async (opened) => {
      const { model, check, workspace, worktree } = opened;
      await model('echo new > src/a; mkdir build made; touch src/c build/out notes/x.log empty/y.log');
      await workspace.files.write('node_modules/dep/planted.js', '');
      const list = 'cat src/a; find . -name .git -prune -o -print | sort | xargs';
      const before = await model(list);

      const leftovers = './empty ./node_modules ./node_modules/dep ./node_modules/dep/index.js ./notes ./notes/old';
      const spoil = 'touch made-by-check z.log; echo checked > src/b';
      expect(await check(`${list}; ${spoil}`)).toBe(`new\n. ./.gitignore ${leftovers} ./src ./src/a ./src/b ./src/c\n`);
      expect(await check(list, worktree.baseline)).toBe(`old\n. ./.gitignore ${leftovers} ./src ./src/a ./src/b\n`);
      expect(await model(`${list}; cat src/b`)).toBe(`${before}b\n`);
    }));

  test('git stands at the tree and can be written, and a test’s own repository is its own', () =>
    inProject({ inputs, earlier: 'git tag v1' }, async ({ root, model, check, worktree }) => {
      const start = git(root, 'rev-parse', 'HEAD').trim();
      await model('echo new > src/a');
      const clean = 'git diff-index --quiet HEAD; git status --porcelain; git tag; git tag v2';
      expect(await check(`${clean}; git -C src show HEAD:src/a; git rev-parse HEAD^`)).toBe(`v1\nnew\n${start}\n`);
      expect(await check(`${clean}; git rev-parse HEAD`, worktree.baseline)).toBe(`v1\n${start}\n`);
      expect(await check('git init -q build; git -C build tag; cd build; git ls-files; echo done')).toBe('done\n');
      expect(git(root, 'tag').trim()).toBe('v1');
    }));

  test('after a kill on another tree, the model’s change is what is recovered', () =>
    inProject({ inputs }, async ({ model, workspace, worktree }) => {
      await model('echo new > src/a; touch src/c; rm src/b');
      const change = await worktree.snapshot();
      await workspace.checks.runs.options.withCleanState(worktree.baseline, async ({ commands }) => {
        await commands.runScript('touch report');
        const postStep = new Worktree(worktree.store, worktree.checkout);
        await postStep.recover();
        expect(await postStep.snapshot()).toBe(change);
      });
    }));
}

describe('with `sandbox: none`', () => {
  itResetsTheTree({ sandbox: 'none' });

  test('a notice says what was not reset', () =>
    inProject({ inputs: { sandbox: 'none' } }, async ({ check, journal }) => {
      await check('true');
      expect(journal.summary.notices).toEqual([expect.stringMatching(/installed dependencies.*not reset/)]);
    }));
});

describeWith([SANDBOX], 'in the sandbox', () => {
  itResetsTheTree({});

  test('every phase starts from what setup left, and sees no other’s writes', () => {
    const places = 'node_modules/dep/index.js ~/state /tmp/state';
    return inProject({ inputs: { setup: `echo setup | tee ${places}` } }, async ({ model, check, root }) => {
      const rewrite = (text: string): string => `cat ${places} | uniq; echo ${text} | tee ${places} > /dev/null`;
      expect(await model(rewrite('model'))).toMatch(/^setup\n\[This changed node_modules\./);
      expect([await check(rewrite('check')), await check(rewrite('check'))]).toEqual(['setup\n', 'setup\n']);
      expect(await model(`cat ${places} | uniq`)).toBe('model\n');
      expect(sh(root, 'cat node_modules/dep/index.js')).toBe('setup\n');
    });
  });

  test('after setup, no phase sees the real .git or a credential file, and each has what setup configured', () => {
    const earlier = 'git config http.extraheader stored-credential';
    const inputs = { setup: 'git config --global user.name Setup; mkdir ~/.config/tool; git tag setup' };
    const home = folderWith({ '.gitconfig': '[http]\nextraheader = stored-credential\n', '.config/key': 'key' });
    return inProject({ earlier, inputs, home }, async ({ model, check }) => {
      const look = 'git config --get-regexp "^(http|user)"; git tag; ls ~/.config';
      expect([await model(look), await check(look)]).toEqual(['user.name Setup\ntool\n', 'user.name Setup\ntool\n']);
    });
  });

  test('the model reads a leftover as its commands left it, and is not told of caches', () =>
    inProject({ earlier: 'touch one.log two.log' }, async ({ model, workspace: { files } }) => {
      expect(
        await model('echo new > one.log; rm two.log; mkdir node_modules/.cache; touch node_modules/.cache/x'),
      ).toBe('');
      expect([files.read('one.log').toString(), files.kindOf('two.log')]).toEqual(['new\n', undefined]);
      await expect(files.write('two.log', '')).rejects.toThrow('not in the repository');
    }));

  test('a submodule is as it was for the checks, and the model is told', () => {
    const library = committed(folderWith({ code: 'library\n' }));
    const commit = 'git -c user.name=a -c user.email=a@example.com commit -qm library';
    const earlier = `git -c protocol.file.allow=always submodule -q add ${library} lib; ${commit}`;
    return inProject({ earlier }, async ({ model, check }) => {
      expect(await model('echo patched > lib/code')).toContain('This changed lib.');
      expect(await check('cat lib/code')).toBe('library\n');
    });
  });

  test('git works in nested submodules and knows each origin, without logins, and its writes are thrown away', () => {
    const add = (from: string, name: string): string =>
      `git -c protocol.file.allow=always submodule -q add ${from} ${name}; git -c user.name=a -c user.email=a@example.com commit -qm add`;
    const library = committed(folderWith({ code: 'library\n' }));
    sh(library, add(committed(folderWith({ code: 'inner\n' })), 'inner'));
    const earlier = `${add(library, 'vendor/lib')}; git -c protocol.file.allow=always submodule -q update --init --recursive
      git remote add origin https://me:stored@example.com/top.git; cd vendor/lib/inner; git tag v1
      git remote set-url origin https://stored@example.com/inner.git; git config http.extraheader stored`;
    const inputs = { setup: 'git submodule update --init --recursive; git -C vendor/lib config core.hooksPath mine' };
    return inProject({ earlier, inputs }, async ({ root, model, check }) => {
      const look = `git remote get-url origin; git submodule status --recursive | cut -c1,42-; grep -rE 'stored|mine' .git || true
        cd vendor/lib/inner; git remote get-url origin; git show v1:code; git status --short; git tag mine`;
      for (const run of [model, check])
        expect(await run(look)).toMatch(
          /^https:..example.com.top.git\n {2}vendor.lib .*\n {2}vendor.lib.inner .v1.\nhttps:..example.com.inner.git\ninner\n$/,
        );
      expect(sh(root, 'grep -rl mine .git/modules --include=config; git -C vendor/lib/inner tag')).toBe('v1\n');
    });
  });

  test.each(['auto', 'none'])(
    'with sandbox: %s, set-up installs hooks in a copy, and its daemon is reported',
    (sandbox) => {
      const setup = 'touch "$(git rev-parse --git-path hooks)/pre-commit"; git config core.hooksPath mine\nsleep 30 &';
      return inProject({ inputs: { setup, ...(sandbox === 'none' && { sandbox }) } }, ({ root, journal }) => {
        expect(sh(root, 'git config core.hooksPath; ls .git/hooks/pre-commit 2>/dev/null; true')).toBe('');
        expect(journal.summary.notices).toEqual([
          expect.stringMatching(/"sleep 30 &", and they were ended.*`services`/),
        ]);
        return Promise.resolve();
      });
    },
  );

  test('set-up finds the mirror, and may rename a folder without bringing to light what is hidden in it', () => {
    const home = folderWith({
      '.config/pip/pip.conf': '[global]\nindex-url = https://me:stored@mirror.example/\n',
      '.local/share/keyrings/key': 'stored',
      '.local/share/cache': 'cached\n',
    });
    const setup = `cp ~/.config/pip/pip.conf /tmp/seen; perl -e 'rename "$ENV{HOME}/.local", "$ENV{HOME}/moved" or $!{EXDEV} or die'`;
    return inProject({ home, inputs: { setup } }, async ({ model, check }) => {
      for (const run of [model, check])
        expect(await run('cat /tmp/seen; find ~ -path "*/share/*" -type f -exec cat {} +')).toMatch(
          /^\[global]\nindex-url = https:..mirror.example.\n+cached\n$/,
        );
    });
  });

  test('a hidden leftover stays hidden, and commands go on once its folder is gone', () =>
    inProject({ earlier: 'mkdir build; echo key > build/key' }, async ({ root, model, workspace }) => {
      const hidden = [path.join(root, 'build/key')];
      const look = async (): Promise<string> => (await workspace.commands.runScript('cat build/*', { hidden })).output;
      await model('echo other > build/other');
      expect(await look()).toBe('other\n');
      await model('rm -r build; mkdir build; echo again > build/other');
      expect(await look()).toBe('again\n');
    }));

  test('what a check writes is found by the harness, out of the sight of commands, and removed in the end', async () => {
    const made: string[] = [];
    await inProject({}, ({ workspace, worktree }) =>
      workspace.checks.runs.options.withCleanState(worktree.baseline, async ({ commands, writtenFiles, scratch }) => {
        const script = `echo one > src/report; echo two > ${scratch.inside}/report; ! ls /.patchbay/private/* 2>/dev/null`;
        expect((await commands.runScript(script)).output).toBe('');
        made.push(path.join(writtenFiles, 'src/report'), path.join(scratch.outside, 'report'));
        expect(made.map((file) => fs.readFileSync(file, 'utf8'))).toEqual(['one\n', 'two\n']);
      }),
    );
    expect(made.filter((file) => fs.existsSync(file))).toEqual([]);
  });

  const name = fc.constantFrom('a', 'b', "$'\\xff \\n'");
  const place = fc.array(name, { minLength: 1, maxLength: 3 }).map((names) => `play/${names.join('/')}`);
  const operation = fc
    .tuple(fc.nat(9), place, place)
    .map(
      ([kind, one, other]) =>
        [
          `mkdir -p ${one}`,
          `mkdir -p ${one} && echo ${other} > ${one}/a`,
          `echo more >> ${one}`,
          `rm -rf ${one}`,
          `rm -rf ${one} && mkdir -p ${one}/b`,
          `rm -rf ${one} && echo file > ${one}`,
          `test ! -e ${other} && mv -T ${one} ${other}`,
          `rm -rf ${one} && ln -s nowhere ${one}`,
          `cp -aT ${one} play/copy && rm -rf ${other} && mv -T play/copy ${other}; rm -rf play/copy`,
          `chmod 750 ${one}`,
        ][kind],
    );
  const LIST = "find play -printf '%p %y %m %l\\0' | sort -z; find play -type f -print0 | sort -z | xargs -0r cat";

  test.each(['the same', 'another'])(
    'file operations end as on a plain folder, with layers on %s disk',
    async (disk) => {
      const temp = disk === 'another' ? fs.mkdtempSync('/dev/shm/patchbay-test-') : folderWith();
      const plain = folderWith();
      await inProject({ temp }, ({ root, model }) =>
        fc.assert(
          fc.asyncProperty(fc.array(operation, { minLength: 3, maxLength: 10 }), async (operations) => {
            // Each command finds what the earlier ones left.
            const script = `set +e; umask 022; mkdir -p play; { ${operations.join('\n')}\n} 2> /dev/null; true`;
            sh(plain, script);
            await model(script);
            expect(sh(root, LIST)).toBe(sh(plain, LIST));
          }),
          { seed: 11, numRuns: 40, endOnFailure: true },
        ),
      ).finally(() => fs.rmSync(temp, { recursive: true, force: true }));
    },
  );
});
