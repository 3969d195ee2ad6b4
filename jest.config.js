// Projects are told apart by folder or suffix. The scripts in package.json choose among them.
// There, the flag after --selectProjects ends its list, so that a path given to the script is not read as a project.
import { availableParallelism } from 'node:os';
import { INJECTED } from './.ci/injected-files.cjs';

const common = {
  testEnvironment: 'node',
  extensionsToTreatAsEsm: ['.ts'],
  moduleNameMapper: { '^(\\.{1,2}/.*)\\.js$': ['$1.js', '$1'] },
  transform: {
    [INJECTED.source]: '<rootDir>/.ci/injected-files.cjs',
    '\\.ts$': ['@swc/jest', { jsc: { target: 'es2023', experimental: { keepImportAttributes: true } } }],
  },
  testMatch: ['**/*.test.ts'],
};

const wholeRuns = (folder) => ({
  ...common,
  displayName: folder,
  roots: [`<rootDir>/__tests__/${folder}`],
  globalSetup: '<rootDir>/__tests__/support/fresh-bundle.js',
});

export default {
  // More workers than cores, because a whole run often waits.
  maxWorkers: availableParallelism() + 1,
  testTimeout: 120_000,
  projects: [
    {
      ...common,
      displayName: 'unit',
      roots: ['<rootDir>/__tests__'],
      testPathIgnorePatterns: ['<rootDir>/__tests__/(e2e|slow|toolchains)/', '\\.integration\\.'],
    },
    { ...common, displayName: 'integration', roots: ['<rootDir>/__tests__'], testMatch: ['**/*.integration.test.ts'] },
    wholeRuns('e2e'),
    wholeRuns('slow'),
    wholeRuns('toolchains'),
  ],
};
