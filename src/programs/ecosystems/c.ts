import { MAKEFILES } from '../../shell/tasks/makefile.js';
import { optionValues } from '../../shell/words.js';
import type { Rows } from '../program.js';

const comesWith = 'A C toolchain';

export const C: Rows = {
  'cc, c++, gcc, g++, clang, clang++': { comesWith, isOffered: true, build: true },
  cmake: {
    comesWith: 'CMake',
    isOffered: true,
    build: true,
    purpose: 'build',
    test: (words) => optionValues(words, /^(-t|--target)$/).some((target) => /^(test|check)$/.test(target)),
  },
  ctest: { comesWith: 'CMake', isOffered: true, test: true },
  'nm, objdump': { isOffered: true },
  // Projects in any language use it, so it does not show that one is in C.
  make: { toolchain: undefined, comesWith, takes: 'tasks', isOffered: true, offeredWith: MAKEFILES },
  ninja: { comesWith, takes: 'tasks', isOffered: true, test: 'test, check', build: true, purpose: 'build' },
  meson: { takes: 'tasks', isOffered: true, test: 'test', build: 'setup, compile' },
  'configure, autoreconf': { build: true },
  'clang-tidy': { lint: true },
  'clang-format': { format: true },
};
