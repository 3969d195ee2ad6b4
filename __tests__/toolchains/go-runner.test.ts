import { expect, test } from '@jest/globals';
import { describeWith, program } from '../support/requires.js';
import { runCheckIn, runFocusedIn, statusesOf } from '../support/run-check.js';
import { scratchFolders } from '../support/scratch.js';

const folder = scratchFolders();
const source = (body: string, ...imports: string[]): string =>
  `package p\n${['testing', ...imports].map((name) => `import "${name}"\n`).join('')}${body}\n`;
const GOOD = {
  'go.mod': 'module example.com/m\ngo 1.19\n',
  'good/one_test.go': source('func TestOne(t *testing.T) { fmt.Print("no line end") }', 'fmt'),
  'good/two_test.go': source('func TestTwo(t *testing.T) { t.Log("\\n--- FAIL: TestOne (0.00s)") }'),
};

describeWith([program('go'), program('make')], 'go test', () => {
  test.each(['go test ./...', 'go test -json ./... >events.json'])('tells outcomes apart under %s', async (command) => {
    const root = folder({
      ...GOOD,
      'bad/bad_test.go': source(
        `func TestParts(t *testing.T) {
  t.Run("a b", func(t *testing.T) { t.Parallel(); t.Error("wrong sum") })
  t.Run("c", func(t *testing.T) { t.Parallel(); t.Skip() })
}
func Example() {
  fmt.Println("a")
  // Output: b
}`,
        'fmt',
      ),
      'broken/broken_test.go': source('func TestBroken(t *testing.T) { Missing() }'),
      'vet/vet_test.go': source('func TestVet(t *testing.T) { t.Logf("%d", "a") }'),
      'leak/leak_test.go': source('func TestMain(m *testing.M) { m.Run(); os.Exit(1) }', 'os'),
    });
    const run = await runCheckIn(root, command);
    expect(statusesOf(run)).toEqual({
      TestOne: 'passed',
      TestTwo: 'passed',
      TestParts: 'failed',
      'TestParts/a_b': 'failed',
      'TestParts/c': 'skipped',
      Example: 'failed',
      'example.com/m/broken': 'not_loaded',
      'example.com/m/vet': 'not_loaded',
      'example.com/m/leak': 'unfinished',
    });
    expect(run.tests?.find(({ name }) => name === 'TestParts/a_b')).toMatchObject({
      file: 'bad/bad_test.go',
      message: expect.stringContaining('wrong sum'),
    });
    expect(run.tests?.find(({ name }) => name.endsWith('broken'))?.file).toBe('broken/broken_test.go');
    expect([run.exitCode, run.stoppedEarly]).toEqual([1, undefined]);
  });

  test.each(['go test -parallel 2', 'go test -json -parallel 2'])(
    'gives each message to the test that wrote it under %s',
    async (command) => {
      // The channels make the tests take turns, which a busy machine does only now and then.
      const tests = `func TestTurns(t *testing.T) {
  toA, toB := make(chan bool), make(chan bool)
  t.Run("a", func(t *testing.T) { t.Parallel(); t.Error("a first"); toB <- true; <-toA; t.Error("a again") })
  t.Run("b", func(t *testing.T) { t.Parallel(); <-toB; t.Error("b between"); toA <- true })
}
func TestParent(t *testing.T) {
  t.Run("child", func(t *testing.T) { t.Error("in the child") })
  t.Error("after the child")
}`;
      const run = await runCheckIn(folder({ 'go.mod': GOOD['go.mod'], 'a_test.go': source(tests) }), command);
      const messages = run.tests?.map(({ name, message }) => [name, message?.replace(/a_test.go:\d+: /g, '')]);
      expect(Object.fromEntries(messages ?? [])).toEqual({
        TestTurns: '',
        'TestTurns/a': 'a first\na again',
        'TestTurns/b': 'b between',
        TestParent: 'after the child',
        'TestParent/child': 'in the child',
      });
    },
  );

  test.each([
    ['go panic("no"); time.Sleep(time.Hour)', 'unfinished'],
    ['time.Sleep(time.Hour)', 'unfinished'],
  ])('stops early at %s', async (body, status) => {
    const tests = `var _ time.Time\nfunc TestA(t *testing.T) { ${body} }\nfunc TestB(t *testing.T) {}`;
    const run = await runCheckIn(folder({ ...GOOD, 'a_test.go': source(tests, 'time') }), 'go test -timeout 2s');
    expect([statusesOf(run), run.stoppedEarly]).toEqual([{ TestA: status }, true]);
  });

  test.each(['CGO_ENABLED=0 go test -skip=TestLeftOut ./...', 'go test -json -skip TestLeftOut'])(
    'runs the rest of a package after its panics under %s',
    async (command) => {
      const tests = `func TestWaits(t *testing.T) { t.Parallel() }
func TestA(t *testing.T) { panic("no") }
func TestB(t *testing.T) {
  t.Run("f(x|y", func(t *testing.T) { panic("no") })
  t.Run("next", func(t *testing.T) { t.Error("hidden") })
}
func TestAfter(t *testing.T) {}
func TestLeftOut(t *testing.T) {}`;
      const run = await runCheckIn(folder({ 'go.mod': GOOD['go.mod'], 'a_test.go': source(tests) }), command);
      expect(statusesOf(run)).toEqual({
        TestWaits: 'passed',
        TestA: 'failed',
        TestB: 'failed',
        'TestB/f(x|y': 'failed',
        'TestB/next': 'failed',
        TestAfter: 'passed',
      });
      expect([run.exitCode, run.stoppedEarly]).toEqual([1, undefined]);
    },
  );

  test('reads cached results under make, and changes no other command', async () => {
    const root = folder({ ...GOOD, Makefile: 'test:\n\tgo list $(GOFLAGS) ./...\n\tGOFLAGS= go test ./...\n' });
    await runCheckIn(root, 'make');
    const run = await runCheckIn(root, 'make');
    expect(run.output).toMatch(/^example.com\/m\/good$[^]*\(cached\)/m);
    expect([run.exitCode, statusesOf(run)]).toEqual([0, { TestOne: 'passed', TestTwo: 'passed' }]);
  });

  test("focuses on one file's tests", async () => {
    const root = folder(GOOD);
    const whole = await runCheckIn(root, 'go test -count 1 ./...');
    expect((await runFocusedIn(root, whole, ['good/two_test.go'])).tests).toEqual(whole.tests?.slice(1));
  });
});
