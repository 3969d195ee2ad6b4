// The action as someone who is not root: on a hosted runner, on a desktop, and where no sandbox can be built.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from '@jest/globals';
import type { Script } from '../../src/demo/model/script.js';
import { quote } from '../../src/shell/grammar.js';
import {
  bash,
  DIST,
  FINISH,
  FIX,
  ISSUE_BRANCH,
  meanwhile,
  type Run,
  type RunOptions,
  type Scenario,
  scenario,
  SOURCE_PATH,
  temporaryFolder,
} from '../support/index.js';
import { describeWith, program, type Requirement } from '../support/requires.js';
import { succeeds } from '../support/steps.js';

type Machine = readonly ['sudo' | 'no-sudo', 'userns' | 'no-userns'];
const HOSTED_RUNNER: Machine = ['sudo', 'no-userns'];
const DESKTOP: Machine = ['no-sudo', 'userns'];
const LOCKED_DOWN: Machine = ['no-sudo', 'no-userns'];

const IS_ROOT = process.getuid?.() === 0;
/** Anyone else keeps their own number, so that they can still read and remove the job's files. */
const UID = IS_ROOT ? 61_234 : (process.getuid?.() ?? 0);
/** Only .ci/run may use a developer's sudo. */
const ELEVATE = !IS_ROOT && process.env.PATCHBAY_REQUIRE_TOOLS === '1' ? ['sudo', '-n'] : [];
const NODE = process.env.PATCHBAY_NODE ?? process.execPath;

function on(machine: Machine, ...command: string[]): [string, ...string[]] {
  const script = path.join(import.meta.dirname, '../support/as-user.sh');
  return ['env', ...ELEVATE, 'sh', script, String(UID), ...machine, DIST, ...command];
}

const ACCOUNT: Requirement = {
  name: 'a private account that can run Node.js',
  met: process.platform === 'linux' && succeeds(...on(LOCKED_DOWN, NODE, '--version')),
  remedy: 'run as root on Linux, or through .ci/run with passwordless sudo',
};
const USER_NAMESPACES: Requirement = {
  name: 'unprivileged user namespaces',
  met: ACCOUNT.met && succeeds(...on(DESKTOP, 'unshare', '--map-root-user', '--mount', 'true')),
  remedy: 'on Ubuntu, set kernel.apparmor_restrict_unprivileged_userns=0',
};

/** Runs both steps as the user, who gets a temporary folder that should be empty afterwards. */
async function runOn(
  machine: Machine,
  s: Scenario,
  script: Script,
  options: RunOptions = {},
): Promise<Run & { tmp: string }> {
  const [tmp, launch] = [temporaryFolder(), temporaryFolder()];
  const node = path.join(launch, 'node');
  const saved = quote(path.join(launch, 'env'));
  // The environment goes by way of a file, since sudo would drop it.
  const asUser = on(machine, 'env', '-i', 'sh', '-c', `. ${saved} && exec "$@"`, 'sh', NODE).map(quote).join(' ');
  fs.writeFileSync(node, `#!/bin/sh\nexport -p > ${saved}\nexec ${asUser} "/run/dist/\${1##*/}"\n`, { mode: 0o755 });

  const usual = process.env.PATCHBAY_NODE;
  process.env.PATCHBAY_NODE = node;
  try {
    const run = await s.run(script, {
      ...options,
      env: { TMPDIR: tmp, PATH: `${path.dirname(NODE)}:/usr/sbin:/usr/bin:/sbin:/bin` },
      before(job) {
        for (const folder of [s.root, launch]) fs.chmodSync(folder, 0o755);
        if (IS_ROOT) execFileSync('chown', ['-R', `${UID}:${UID}`, job.home, tmp]);
      },
    });
    return { ...run, tmp };
  } finally {
    if (usual === undefined) delete process.env.PATCHBAY_NODE;
    else process.env.PATCHBAY_NODE = usual;
  }
}

/** The command lines that mention `text`. */
function processesWith(text: string): string[] {
  return fs.readdirSync('/proc').flatMap((pid) => {
    try {
      const line = fs.readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ');
      return line.includes(text) ? [line] : [];
    } catch {
      // Not a process, or one that has just ended.
      return [];
    }
  });
}

function expectNothingLeft({ tmp, job }: Run & { tmp: string }): void {
  expect(fs.readdirSync(tmp)).toEqual([]);
  expect(processesWith(tmp)).toEqual([]);
  expect(execFileSync('find', [job.home, '!', '-uid', String(UID)], { encoding: 'utf8' })).toBe('');
}

function itWorksOn(machine: Machine): void {
  test('the machine grants what it is meant to, and no more', () => {
    expect([
      succeeds(...on(machine, 'sudo', '-n', 'true')) ? 'sudo' : 'no-sudo',
      succeeds(...on(machine, 'unshare', '--map-root-user', 'true')) ? 'userns' : 'no-userns',
    ]).toEqual(machine);
  });

  test('commands run as the user, without sudo, and all that they write is the user’s', async () => {
    const s = await scenario({
      files: {
        'build.sh': `set -e
echo "I am $(id -un)" > /dev/stderr
sudo -n true || echo 'sudo refused'
mkdir -p out ~/.cache
date | tee out/made ~/.cache/made /tmp/made /dev/shm/made
# Java goes by the account's home, which in a container job is not HOME.
mkdir -p ~tester/.m2/repository
script -qec 'test -t 1' /dev/null
echo built
`,
      },
    });
    let owner: number | undefined;
    const look = (): unknown => (owner = fs.statSync(path.join(s.job?.workspace ?? '', 'out/made')).uid);

    const run = await runOn(machine, s, [bash('sh build.sh'), meanwhile(look, FIX), FINISH], {
      inputs: { allowed_commands: 'sh build.sh', verify: '' },
    });

    expect(run.model.results[0]?.text ?? run.log).toMatch(/I am tester[^]*sudo refused[^]*built/);
    expect(owner).toBe(UID);
    expect(run.outputs.verification).toBe('fail_then_pass');
    expect(s.repository.changedPaths(ISSUE_BRANCH)).toEqual([SOURCE_PATH]);
    expect(fs.existsSync(path.join(run.job.home, '.cache/made'))).toBe(false);
    expectNothingLeft(run);
  });

  test('the checks see what setup left, and nothing that the model’s commands did to it', async () => {
    const places = 'node_modules/state ~/state /tmp/state';
    const s = await scenario({
      files: {
        '.gitignore': 'node_modules/\nbuild/\n',
        'old/a': '',
        'old/b': '',
        'spoil.sh': `set -e
cat ${places}
echo spoilt | tee ${places}
mkdir -p build/locked && chmod 0 build/locked build
rm -r old && mkdir old && touch old/b
`,
        'check.sh': `set -e
test "$(cat ${places} | uniq)" = installed
test ! -e build
test -z "$(git status --porcelain)"
git tag checked
echo checked | tee ${places}
npm test
`,
      },
    });

    const run = await runOn(machine, s, [bash('sh spoil.sh'), FIX, FINISH], {
      inputs: {
        setup: `mkdir node_modules && echo installed | tee ${places}`,
        allowed_commands: 'sh spoil.sh',
        verify: 'sh check.sh',
      },
    });

    expect(run.model.results[0]?.text ?? run.log).toMatch(/(installed\n){3}spoilt\n.*changed node_modules/);
    expect(s.pull.draft).toBe(false);
    expect(s.repository.changedPaths(ISSUE_BRANCH)).toEqual(['old/a', SOURCE_PATH]);
    expectNothingLeft(run);
  });

  test('a command that hangs and ignores signals is ended with its children, and the run goes on', async () => {
    const marker = path.basename(temporaryFolder());
    const s = await scenario({
      files: {
        'hang.sh': `trap '' TERM INT HUP
setsid sh -c 'echo hanging; sleep 300; :' ${marker} &
sh -c 'sleep 300; :' ${marker}
`,
      },
    });
    let survivors: string[] | undefined;
    const look = (): unknown => (survivors = processesWith(marker));

    const run = await runOn(machine, s, [bash('sh hang.sh', { timeout_seconds: 3 }), meanwhile(look, FIX), FINISH], {
      inputs: { allowed_commands: 'sh hang.sh' },
    });

    expect(run.model.results[0]?.text ?? run.log).toMatch(/hanging[^]*timed out/);
    expect(survivors).toEqual([]);
    expect(run.outputs.verification).toBe('fail_then_pass');
    expectNothingLeft(run);
  });
}

const PROGRAMS = [program('sudo'), program('script')];

describeWith([ACCOUNT, ...PROGRAMS], 'a hosted runner: passwordless sudo, and no user namespaces', () => {
  itWorksOn(HOSTED_RUNNER);

  test('no process in the sandbox inherits the variables that sudo supplies', async () => {
    expect(succeeds(...on(HOSTED_RUNNER, 'sudo', '-n', 'printenv', 'MACHINE_TOKEN'))).toBe(true);
    const s = await scenario({
      files: { 'look.sh': "env; cat /etc/environment /proc/[0-9]*/environ | tr '\\0' '\\n'\n" },
    });

    const run = await runOn(HOSTED_RUNNER, s, [bash('sh look.sh'), FINISH], {
      inputs: { allowed_commands: 'sh look.sh' },
    });

    expect(run.model.results[0]?.text).toContain('CI=true');
    expect(run.model.results[0]?.text).not.toMatch(/MACHINE_TOKEN|SUDO_|=\/root$/m);
  });
});

describeWith([ACCOUNT, USER_NAMESPACES, ...PROGRAMS], 'a desktop: user namespaces, and no sudo', () =>
  itWorksOn(DESKTOP),
);

describeWith([ACCOUNT], 'a user with neither', () => {
  test('the run fails before any model call, and names `sandbox: none`', async () => {
    const s = await scenario();

    const run = await runOn(LOCKED_DOWN, s, [FIX, FINISH]);

    expect(run.outputs.result).toBe('failed');
    expect(run.model.requests).toEqual([]);
    expect(run.comment).toContain('sandbox: none');
    expect(run.log).toContain('sandbox: none');
    expectNothingLeft(run);
  });

  test('with `sandbox: none` it works, and the pull request says that it was unsandboxed', async () => {
    const s = await scenario();

    const run = await runOn(LOCKED_DOWN, s, [FIX, FINISH], { inputs: { sandbox: 'none' } });

    expect(run.outputs.verification).toBe('fail_then_pass');
    expect(s.pull.body).toMatch(/unsandboxed|without (a|the) sandbox/i);
    expectNothingLeft(run);
  });
});
