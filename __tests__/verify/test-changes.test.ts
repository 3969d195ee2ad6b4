import { expect, test } from '@jest/globals';
import { isTestFile } from '../../src/verify/change/file-kinds.js';
import { testChanges, writtenTests, type FileChange } from '../../src/verify/change/test-changes.js';

function summary(...files: FileChange[]): string {
  const { removed, skipped, expectations } = testChanges(files, ['npm test']);
  return Object.entries({ removed, skipped, expectations })
    .flatMap(([kind, found]) => found.map(({ path, names }) => `${kind} ${names.join() || path}`))
    .join('; ');
}

const JS = "test('a', (t) => {\n  assert.equal(f('x'), 1);\n});\n";
const PY = 'class TestA:\n    def test_a(self):\n        assert f() == 1\n';
const GO = 'func TestA(t *testing.T) {\n\tif f() != 1 {\n\t\tt.Fatal("no")\n\t}\n}\n';
const RUST = 'fn f() {}\n#[test]\nfn a() {\n    assert_eq!(f(), 1);\n}\n';
const JAVA = 'class ATest {\n  @Test\n  void a() {\n    assertEquals(1, f());\n  }\n}\n';
const RUBY = "describe 'f' do\n  it 'a' do\n    expect(f).to eq 1\n  end\nend\n";
const TABLE = "test.each([\n  [1, 2],\n])('adds %s', (a, b) => {});";

test.each([
  ['a.test.js', JS, "test('b', () => {});", 'removed a'],
  ['a.test.js', JS, `/* ${JS} */`, 'removed a'],
  ['a.test.js', JS, JS.replace("'a'", "'b'"), ''],
  ['a.test.js', JS, JS.replace('test(', 'test.skip('), 'skipped a'],
  ['a.test.js', JS, JS.replace("'a',", "'a', { skip: true },"), 'skipped a'],
  ['a.test.js', JS, JS.replace('{\n', '{\n  t.skip();\n'), 'skipped a'],
  ['a.test.js', JS, `${JS}test.only('b', () => {});`, 'skipped b'],
  ['a.test.js', JS, `${JS}test('b', () => { f('it.skip(', { skip: 1 }); });`, ''],
  ['a.test.js', JS, JS.replace('1', '2'), 'expectations a'],
  ['a.test.js', JS, JS.replace("f('x'), 1", '\r\n    f("x"),\r\n    1,\r\n  '), ''],
  ['a.test.js', TABLE, TABLE.replace('2', '3'), 'expectations adds %s'],
  ['test.js', 'assert(f());', '', 'removed test.js'],
  ['test/helper.js', 'export {}', '', ''],
  ['test_a.py', PY, PY.replace('    def', '    @pytest.mark.skip\n    def'), 'skipped test_a'],
  ['test_a.py', PY, `${PY}\n@pytest.mark.skipif(WIN)\ndef test_b():\n    pass\n`, ''],
  ['a_test.go', GO, GO.replace('{\n', '{\n\tt.Skip()\n'), 'skipped TestA'],
  ['a_test.go', GO, GO.replace('1', '2'), 'expectations TestA'],
  ['src/a.rs', RUST, RUST.replace('fn a', '#[ignore]\nfn a'), 'skipped a'],
  ['ATest.java', JAVA, JAVA.replace('@Test', '@Disabled\n  @Test'), 'skipped a'],
  ['a_spec.rb', RUBY, RUBY.replace('it ', 'xit '), 'skipped a'],
  [
    'test_a.py',
    '@mark.skipif(\n  # Why.\n  A\n)\ndef test_a(): f()',
    '@mark.skipif(True)\ndef test_a(): f()',
    'skipped test_a',
  ],
  ['test_a.py', 'def test_a():\n  def test_inner(): f()\n', 'def test_a():\n  f()\n', ''],
  ['a.test.js', "it('a', () => expectError(1));", "it('a', () => expectError(2));", 'expectations a'],
  ['ATest.java', `import static org.junit.Assert.assertTrue;\n${JAVA}`, JAVA, ''],
  ['a.snap', 'a\nb\n', 'a\nc\n', 'expectations a.snap'],
  ['a.snap', 'a\n', 'a\nc\n', ''],
])('%s from %j to %j: %j', (path, oldText, newText, expected) => {
  expect(summary({ path, oldText, newText })).toBe(expected);
});

test.each([
  ['b.test.js', ''],
  ['a.test.js.off', 'removed a'],
])('tests that move to %s: %j', (path, expected) => {
  expect(summary({ path: 'a.test.js', oldText: JS, newText: '' }, { path, oldText: '', newText: JS })).toBe(expected);
});

test.each([
  ['a.test.js', JS, "test('b', () => {});", 'a'],
  ['a.test.js', TABLE, "test('b', () => {});", 'adds %s'],
  ['test_a.py', PY, '\n    @mark\n    def test_b(self):\n        pass\n', 'test_a'],
  ['a_test.go', GO, '\n// B.\nfunc TestB(t *testing.T) {}\n', 'TestA'],
  ['src/a.rs', RUST, '#[test]\nfn b() {}\n', 'a'],
  ['ATest.java', JAVA, 'class B {\n  @Test void b() {}\n}', 'a'],
  ['a_spec.rb', RUBY, "it 'b' do\nend\n", 'a'],
])('in %s, only a changed body is an edit', (path, oldText, another, name) => {
  const written = (newText: string): unknown => writtenTests([{ path, oldText, newText }], isTestFile);
  expect(written(oldText + another)).toEqual({ writesTests: true, editedTests: [] });
  expect(written(oldText.replace('1', '7'))).toEqual({ writesTests: true, editedTests: [name] });
  expect(written(oldText.replaceAll('\n', '\r\n'))).toEqual({ writesTests: false, editedTests: [] });
});
