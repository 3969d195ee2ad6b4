import { expect, test } from '@jest/globals';
import { keepGoingCommands } from '../../src/verify/run/check-commands.js';
import { describeWith, program } from '../support/requires.js';
import { runCheckIn, runFocusedIn, statusesOf } from '../support/run-check.js';
import { scratchFolders } from '../support/scratch.js';

const folder = scratchFolders();
const suite = (name: string, body: string): string => `defmodule ${name} do\nuse ExUnit.Case\n${body}\nend\n`;
const FILES = {
  'mix.exs': `defmodule Shop.MixProject do
    use Mix.Project
    def project, do: [app: :shop, version: "0.1.0"]
  end`,
  Makefile: 'check:\n\tmix test --max-failures 1\n',
  'test/test_helper.exs': 'ExUnit.start()',
  'test/a_test.exs': suite(
    'SumTest',
    `test "is \\"gööd\\"", do: :ok
    test "bad", do: assert(1 + 1 == 3)
    test "lazy", do: apply(Gone, :new, [])
    @tag :skip
    test "later", do: :ok
    @tag timeout: 20
    test "slow", do: Process.sleep(60_000)
    describe "db" do
      setup do: raise("down")
      test "reads", do: :ok
    end`,
  ),
  'test/b_test.exs': suite('OtherTest', 'test "passes", do: :ok'),
};

describeWith([program('mix'), program('make')], 'ExUnit', () => {
  test('names every kind of outcome, runs one file, and sees a run that stopped', async () => {
    const root = folder(FILES);
    const whole = await runCheckIn(root, 'mix test');
    expect(statusesOf(whole)).toEqual({
      'SumTest > is "gööd"': 'passed',
      'SumTest > bad': 'failed',
      'SumTest > lazy': 'not_loaded',
      'SumTest > later': 'skipped',
      'SumTest > slow': 'failed',
      'SumTest > db reads': 'unfinished',
      'OtherTest > passes': 'passed',
    });
    expect([whole.stoppedEarly, whole.output]).toEqual([undefined, expect.stringContaining('7 tests, 4 failures')]);
    expect(whole.tests?.find(({ name }) => name.endsWith('bad'))?.message).toContain('1 + 1 == 3');
    expect(statusesOf(await runFocusedIn(root, whole, ['test/b_test.exs']))).toEqual({
      'OtherTest > passes': 'passed',
    });

    expect(await runCheckIn(root, 'make check')).toMatchObject({ stoppedEarly: true, counts: { failed: 1 } });
    expect(keepGoingCommands('mix test --max-failures 1', { root, directory: '' })).toEqual(['mix test']);
  });

  test('a file that does not compile is a problem, and no test', async () => {
    const run = await runCheckIn(folder({ ...FILES, 'test/a_test.exs': suite('SumTest', 'gone()') }), 'mix test');
    expect([run.problem, run.tests]).toEqual(['not_loaded', undefined]);
  });
});
