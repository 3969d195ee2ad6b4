import { expect, test } from '@jest/globals';
import { keepGoingCommands } from '../../src/verify/run/check-commands.js';
import { describeWith, program } from '../support/requires.js';
import { runCheckIn, runFocusedIn, statusesOf } from '../support/run-check.js';
import { scratchFolders } from '../support/scratch.js';

const folder = scratchFolders();

describeWith([program('rspec'), program('bundle'), program('rake'), program('make')], 'RSpec', () => {
  const FILES = {
    Gemfile: "gem 'rspec'\n",
    Makefile: 'test:\n\tRUBYOPT=-W0 rake spec\n',
    Rakefile: "require 'rspec/core/rake_task'\nRSpec::Core::RakeTask.new(:spec)\n",
    'spec/a_spec.rb': `RSpec.describe 'sum' do
      it('is "gööd"') {}
      it('bad') { expect(1).to eq 2 }
      it 'later'
      it('lazy') { require 'missing' }
      it { expect(1).to eq 1 }
      context 'db' do
        before { raise 'down' }
        it('reads') {}
      end
    end`,
    'spec/b_spec.rb': "RSpec.describe('other') { it('passes') {} }",
  };

  test('names every kind of outcome however it is started, and runs one file', async () => {
    const root = folder(FILES);
    const whole = await runCheckIn(root, 'bundle exec rspec --format documentation');
    expect(statusesOf(whole)).toEqual({
      'sum > is "gööd"': 'passed',
      'sum > bad': 'failed',
      'sum > later': 'skipped',
      'sum > lazy': 'not_loaded',
      'sum > it { expect(1).to eq 1 }': 'passed',
      'sum > db > reads': 'unfinished',
      'other > passes': 'passed',
    });
    expect(whole.stoppedEarly).toBeUndefined();
    expect(whole.tests?.[1]).toMatchObject({ file: 'spec/a_spec.rb', message: expect.stringContaining('expected: 2') });
    expect(statusesOf(await runCheckIn(root, 'make test'))).toEqual(statusesOf(whole));
    for (const command of [whole.command, 'rake spec'])
      expect(statusesOf(await runFocusedIn(root, { ...whole, command }, ['spec/b_spec.rb']))).toEqual({
        'other > passes': 'passed',
      });
  });

  test('goes on past --fail-fast', async () => {
    const root = folder({ ...FILES, '.rspec': '--fail-fast' });
    expect((await runCheckIn(root, 'rspec')).stoppedEarly).toBe(true);
    const run = await runCheckIn(root, keepGoingCommands('rspec', { root, directory: '' })?.[0] ?? '');
    expect([run.stoppedEarly, run.tests?.length]).toEqual([undefined, 7]);
  });

  test('a file that does not load keeps all others from running', async () => {
    const run = await runCheckIn(folder({ ...FILES, 'spec/c_spec.rb': 'RSpec.describe(Gone) {}' }), 'rspec');
    expect(run).toMatchObject({ stoppedEarly: true, tests: [{ file: 'spec/c_spec.rb', status: 'not_loaded' }] });
  });
});

describeWith([program('ruby'), program('rake')], 'Minitest', () => {
  const START = "require 'minitest/autorun'\n";
  const FILES = {
    Rakefile: "require 'rake/testtask'\nRake::TestTask.new { |task| task.pattern = 'test/*_test.rb' }\n",
    'test/a_test.rb': `${START}class SumTest < Minitest::Test
      def test_nests; refute system('ruby fixture.rb', out: File::NULL); end
      def test_bad; assert_equal 1, 2; end
      def test_raises; raise 'no'; end
      def test_later; skip; end
      def test_lazy; Gone.new; end
    end
    class DbTest < Minitest::Test
      def setup; raise 'down'; end
      def test_reads; end
    end`,
    'test/b_test.rb': `${START}describe('other') { it('passes') {} }`,
    'test/c_test.rb': `${START}describe('third') { it('passes') {} }`,
    'fixture.rb': `${START}describe('fixture') { it('fails') { flunk } }`,
  };

  test('names every kind of outcome, leaves out a suite that a test starts, and runs some files', async () => {
    const root = folder(FILES);
    const others = { 'other > passes': 'passed', 'third > passes': 'passed' };
    const whole = await runCheckIn(root, 'rake test');
    expect(statusesOf(whole)).toEqual({
      'SumTest > test_nests': 'passed',
      'SumTest > test_bad': 'failed',
      'SumTest > test_raises': 'failed',
      'SumTest > test_later': 'skipped',
      'SumTest > test_lazy': 'not_loaded',
      'DbTest > test_reads': 'unfinished',
      ...others,
    });
    expect(whole.stoppedEarly).toBeUndefined();
    expect(whole.tests?.find(({ name }) => name.endsWith('bad'))?.message).toContain('Expected: 1');
    expect(statusesOf(await runFocusedIn(root, whole, ['test/b_test.rb', 'test/c_test.rb']))).toEqual(others);
    expect(statusesOf(await runCheckIn(root, 'ruby test/b_test.rb'))).toEqual({ 'other > passes': 'passed' });
  });

  test('a file that does not load keeps all others from running', async () => {
    const run = await runCheckIn(folder({ ...FILES, 'test/d_test.rb': "require 'missing'" }), 'rake test');
    expect(run).toMatchObject({ stoppedEarly: true, tests: [{ file: 'test/d_test.rb', status: 'not_loaded' }] });
  });
});
