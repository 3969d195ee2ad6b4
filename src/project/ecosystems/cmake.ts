import type { Ecosystem } from './ecosystem.js';

const FILE = 'CMakeLists.txt';
const CONFIGURE = 'cmake -S . -B build';

export const cmake: Ecosystem = {
  yieldsToMake: true,
  async detect(folder) {
    // Beside these, CMake builds an extension, and their own install runs it.
    if (!folder.has(FILE) || folder.has('setup.py', 'Cargo.toml', 'binding.gyp')) return undefined;
    const texts = await folder.readAll([FILE, `test/${FILE}`, `tests/${FILE}`]);
    const text = texts.join('\n').replace(/#.*/g, '');
    if (!/\bproject\s*\(/i.test(text)) return undefined;
    const hasTests = /\benable_testing\s*\(|\binclude\s*\(\s*CTest\b/i.test(text);
    // The tests build for themselves, so that they never run the programs of an earlier state.
    const build = `${CONFIGURE} && cmake --build build --parallel 4`;
    const test = `${build} && ctest --test-dir build --output-on-failure --no-tests=error`;
    return {
      toolchain: 'c',
      setup: /FetchContent|CPMAddPackage/i.test(text) ? [folder.install(CONFIGURE, FILE)] : [],
      checks: [hasTests ? folder.check('test', test, FILE) : folder.check('build', build, FILE)],
      commands: [CONFIGURE, 'cmake --build *', 'ctest *'],
    };
  },
};
