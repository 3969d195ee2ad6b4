import { expect, test } from '@jest/globals';
import { keepGoingCommands } from '../../src/verify/run/check-commands.js';
import { describeWith, program } from '../support/requires.js';
import { runCheckIn, runFocusedIn, statusesOf } from '../support/run-check.js';
import { scratchFolders } from '../support/scratch.js';
import { TOOLCHAINS } from '../support/steps.js';

const folder = scratchFolders();
const options = { env: TOOLCHAINS };
const manifest = (name: string): string => `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n`;

describeWith([program('cargo'), program('cargo-nextest'), program('make')], 'cargo nextest', () => {
  test('names the tests of a workspace and their files, keeps going and focuses', async () => {
    const root = folder({
      'Cargo.toml': `${manifest('my-shop')}[workspace]\nmembers = ["member"]\n`,
      Makefile: 'test:\n\tcargo nextest run --workspace --no-fail-fast --retries 1\n',
      '.config/nextest.toml': `[profile.default]\nstatus-level = "fail"\n[[profile.default.overrides]]
filter = "test(slow)"\nslow-timeout = { period = "200ms", terminate-after = 1 }\n`,
      'src/lib.rs': 'mod sum;',
      'src/sum.rs': '#[test] fn fails() { assert_eq!(1, 2) }\n#[test] #[ignore] fn later() {}',
      'tests/it.rs':
        '#[test] fn aborts() { std::process::abort() }\n#[test] fn slow() { loop { std::thread::park() } }',
      'member/Cargo.toml': manifest('member'),
      'member/src/lib.rs': '',
      'member/tests/it.rs': '#[test] fn passes() {}',
    });
    const check = 'cargo nextest run --workspace -j1';
    expect((await runCheckIn(root, check, options)).stoppedEarly).toBe(true);

    const whole = await runCheckIn(root, keepGoingCommands(check, { root, directory: '' })?.[0] ?? '', options);
    expect(whole.tests?.map(({ file, name, status }) => `${file}: ${name} ${status}`).sort()).toEqual([
      'member/tests/it.rs: passes passed',
      'src/sum.rs: sum::fails failed',
      'src/sum.rs: sum::later skipped',
      'tests/it.rs: aborts unfinished',
      'tests/it.rs: slow failed',
    ]);
    expect(whole.stoppedEarly).toBeUndefined();
    expect(whole.tests?.find(({ name }) => name === 'sum::fails')?.message).toMatch(/^thread [^]*left: 1/);
    expect(statusesOf(await runCheckIn(root, 'make test', options))).toEqual(statusesOf(whole));

    const focused = await runFocusedIn(root, whole, ['member/tests/it.rs'], options);
    expect(focused).toMatchObject({ exitCode: 0, counts: { passed: 1, failed: 0 } });
  });

  test('tells a test that does not compile', async () => {
    const root = folder({
      'Cargo.toml': manifest('top'),
      'src/lib.rs': '',
      'tests/it.rs': '#[test] fn a() { top::b() }',
    });
    const run = await runCheckIn(root, 'cargo nextest run', options);
    expect(run.tests).toMatchObject([{ file: 'tests/it.rs', status: 'not_loaded' }]);
  });
});
