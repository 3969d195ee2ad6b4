import { expect, test } from '@jest/globals';
import { declaredTests } from '../../../src/verify/change/declared-tests.js';
import { hasTestName } from '../../../src/verify/change/file-kinds.js';
import { SourceText } from '../../../src/verify/change/source-text.js';

test.each([
  ['spec/cart_spec.rb', "it 'adds' do\nend\nscenario 'pays' do\nend\n", ['adds', 'pays']],
  ['test/cart_test.rb', "def test_adds\nend\ntest 'pays' do\nend\n", ['test_adds', 'pays']],
  ['test/cart_test.exs', 'test "adds" do\nend\nproperty "pays" do\nend\n', ['adds', 'pays']],
  ['tests/CartTest.php', 'function testAdds() {}\n#[Test]\nfunction pays() {}\n', ['testAdds', 'pays']],
  ['tests/TillTest.php', '#[Test]\npublic function opens(): void {}\n', ['opens']],
  ['Shop/CartTests.cs', '[Fact]\nvoid Adds() {}\n[DataTestMethod]\nasync Task Pays() {}\n', ['Adds', 'Pays']],
  ['Shop/CartTests.fs', '[<Fact>]\nlet ``adds one`` () = ()\n', ['adds one']],
  ['Shop/CartTests.vb', '<Fact>\nSub Adds()\nEnd Sub\n', ['Adds']],
  ['cart_test.ts', "Deno.test('adds', () => {});\n", ['adds']],
  ['cart_spec.ts', "test.todoIf(slow)('adds', () => {});\n", ['adds']],
  ['cart.test-d.ts', "test('adds', () => {});\n", ['adds']],
])('%s is a file of tests, and its tests are found', (file, text, names) => {
  expect([hasTestName(file), declaredTests(new SourceText(file, text)).map(({ name }) => name)]).toEqual([true, names]);
});
