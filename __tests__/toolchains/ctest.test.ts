import { expect, jest, test } from '@jest/globals';
import { keepGoingCommands } from '../../src/verify/run/check-commands.js';
import { projectFolder } from '../support/project-folder.js';
import { describeWith, program } from '../support/requires.js';
import { runCheckIn, runFocusedIn, statusesOf } from '../support/run-check.js';

jest.setTimeout(300_000);

const FILES = {
  'CMakeLists.txt': `cmake_minimum_required(VERSION 3.20)
project(shop C)
enable_testing()
add_executable(cart_test tests/cart_test.c)
add_test(NAME "adds (1+1)" COMMAND cart_test)
add_test(NAME asserts COMMAND cart_test wrong)
add_test(NAME script COMMAND sh \${CMAKE_SOURCE_DIR}/tests/script.sh)
add_test(NAME crashes COMMAND sh -c "kill -SEGV $$")
add_test(NAME slow COMMAND sleep 60)
add_test(NAME unbuilt COMMAND no_such_program)
add_test(NAME disabled COMMAND false)
add_test(NAME skips COMMAND false)
add_test(NAME nests COMMAND ctest --test-dir \${CMAKE_SOURCE_DIR}/fixture)
set_tests_properties(slow PROPERTIES TIMEOUT 0.2)
set_tests_properties(disabled PROPERTIES DISABLED TRUE)
set_tests_properties(skips PROPERTIES SKIP_RETURN_CODE 1)
`,
  'CMakePresets.json': JSON.stringify({
    version: 2,
    configurePresets: [{ name: 'ci', generator: 'Unix Makefiles', binaryDir: 'build' }],
    testPresets: [{ name: 'ci', configurePreset: 'ci' }],
  }),
  'tests/cart_test.c': '#include <assert.h>\nint main(int count, char **words) { assert(count == 1); }\n',
  'tests/script.sh': 'echo expected 3; exit 1\n',
  'fixture/CTestTestfile.cmake': 'add_test(inner false)\n',
};
const STATUSES = {
  'adds (1+1)': 'passed',
  asserts: 'failed',
  script: 'failed',
  crashes: 'unfinished',
  slow: 'failed',
  unbuilt: 'not_loaded',
  disabled: 'skipped',
  skips: 'skipped',
  nests: 'failed',
};

describeWith([program('ctest'), program('make'), program('cc')], 'CTest', () => {
  test('names every kind of outcome however it is started, and runs only some tests', async () => {
    const root = projectFolder(FILES);

    const whole = await runCheckIn(root, 'cmake --preset ci && cmake --build build && ctest --preset ci');
    expect(statusesOf(whole)).toEqual(STATUSES);
    expect(whole.stoppedEarly).toBeUndefined();
    expect(whole.tests?.[2]).toMatchObject({
      file: 'tests/script.sh',
      message: 'Failed\nexpected 3',
      isWholeFile: true,
    });

    for (const command of [
      'ctest --test-dir build --output-on-failure -j2',
      'cd build && ctest -V --repeat until-pass:2',
      'make -C build test',
      'cmake --build build --target test',
    ])
      expect([command, statusesOf(await runCheckIn(root, command))]).toEqual([command, STATUSES]);

    const focused = await runFocusedIn(root, whole, ['tests/cart_test.c']);
    expect(focused.tests).toEqual(whole.tests?.slice(0, 2));

    const stopped = await runCheckIn(root, 'ctest --test-dir build --stop-on-failure');
    expect(stopped.stoppedEarly).toBe(true);
    expect(keepGoingCommands(stopped.command, { root, directory: '' })).toEqual(['ctest --test-dir build']);
  });

  test("finds the file of each of GoogleTest's cases, though one program holds them all", async () => {
    const filters = ['Cart.Adds', 'Sizes/Box.Fits/0', 'Typed/0.Holds', 'Twice.Declared', 'Made.ByAMacro'];
    const root = projectFolder({
      'CTestTestfile.cmake': filters.map((name) => `add_test(${name} true --gtest_filter=${name})\n`).join(''),
      'tests/cart.cc': 'TEST(Cart, Adds) {}\nTEST(Twice, Declared) {}\n',
      'tests/box.cc': 'TEST_P(Box,\n  Fits) {}\nTYPED_TEST(Typed, Holds) {}\nTEST(Twice, Declared) {}\n',
    });

    const { tests } = await runCheckIn(root, 'ctest');

    expect(tests?.map(({ file }) => file)).toEqual([
      'tests/cart.cc',
      'tests/box.cc',
      'tests/box.cc',
      undefined,
      undefined,
    ]);
  });
});
