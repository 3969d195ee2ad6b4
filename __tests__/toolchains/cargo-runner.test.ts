import { expect, test } from '@jest/globals';
import { keepGoingCommands } from '../../src/verify/run/check-commands.js';
import { describeWith, program } from '../support/requires.js';
import { runCheckIn, runFocusedIn, statusesOf } from '../support/run-check.js';
import { scratchFolders } from '../support/scratch.js';

const folder = scratchFolders();
const manifest = (name: string): string => `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n`;

describeWith([program('cargo')], 'cargo test', () => {
  test('names the tests of a workspace and their files, keeps going and focuses', async () => {
    const root = folder({
      'Cargo.toml': `${manifest('top')}[workspace]\nmembers = ["member"]\n`,
      'src/lib.rs': '/// ```\n/// assert!(false);\n/// ```\n/// ```\n/// missing();\n/// ```\npub mod sum;\n',
      'src/sum.rs': `#[cfg(test)] mod tests {
  #[test] fn fails() { println!("test fake ... ok"); assert_eq!(1, 2) }
  #[test] #[should_panic] fn panics() { panic!() }
  #[test] #[ignore = "slow"] fn ignored() {}
}`,
      'tests/it.rs': '#[test] fn aborts() { std::process::abort() }',
      'member/Cargo.toml': manifest('member'),
      'member/src/lib.rs': '',
      'member/tests/it.rs': '#[test] fn passes() {}',
    });
    const check = 'cargo test -q --workspace -- --test-threads 1';
    expect((await runCheckIn(root, check)).stoppedEarly).toBe(true);

    const whole = await runCheckIn(root, keepGoingCommands(check, { root, directory: '' })?.[0] ?? '');
    expect(whole.tests?.map(({ file, name, status }) => `${file}: ${name} ${status}`).sort()).toEqual([
      'member/tests/it.rs: passes passed',
      'src/lib.rs: src/lib.rs - sum (example 1) failed',
      'src/lib.rs: src/lib.rs - sum (example 2) not_loaded',
      'src/sum.rs: sum::tests::fails failed',
      'src/sum.rs: sum::tests::ignored skipped',
      'src/sum.rs: sum::tests::panics passed',
      'tests/it.rs: aborts unfinished',
      'tests/it.rs: tests/it.rs (it) unfinished',
    ]);
    expect(whole.tests?.find(({ name }) => name.endsWith('fails'))?.message).toContain('left');

    for (const file of ['src/sum.rs', 'member/tests/it.rs']) {
      const focused = await runFocusedIn(root, whole, [file]);
      expect(focused.tests?.map(({ id }) => id)).toEqual(whole.tests?.flatMap((t) => (t.file === file ? t.id : [])));
      expect([focused.output.includes('Compiling'), focused.stoppedEarly]).toEqual([false, undefined]);
    }
  });

  test('finds the files where each unit has a build folder of its own', async () => {
    const root = folder({
      'Cargo.toml': manifest('top'),
      'src/lib.rs': 'mod sum;',
      'src/sum.rs': '#[test] fn adds() {}',
    });
    // A Cargo that is older than this layout has it as an unstable feature.
    const env = { RUSTC_BOOTSTRAP: '1', CARGO_UNSTABLE_BUILD_DIR_NEW_LAYOUT: 'true' };
    const run = await runCheckIn(root, 'cargo test --lib', { env });
    expect(run.output).toMatch(/build\/top\/\w+\/out\//);
    expect(run.tests).toMatchObject([{ name: 'sum::adds', file: 'src/sum.rs' }]);
  });

  test('tells a test that does not compile from a failing build', async () => {
    const root = folder({
      'Cargo.toml': manifest('top'),
      'src/lib.rs': '',
      'tests/it.rs': '#[test] fn a() { top::b() }',
    });
    const run = await runCheckIn(root, 'cargo test');
    expect(run.tests).toMatchObject([
      { file: 'tests/it.rs', status: 'not_loaded', message: expect.stringContaining('E0425') },
    ]);
    expect(statusesOf(await runCheckIn(root, 'cargo build --tests'))).toEqual({});
  });
});
