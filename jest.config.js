// Three projects, told apart by folder. The scripts in package.json choose among them.
const common = {
  testEnvironment: 'node',
  extensionsToTreatAsEsm: ['.ts'],
  moduleNameMapper: { '^(\\.{1,2}/.*)\\.js$': ['$1.js', '$1'] },
  transform: { '\\.ts$': ['@swc/jest', { jsc: { target: 'es2023' } }] },
  testMatch: ['**/*.test.ts'],
};

const wholeRuns = (folder) => ({
  ...common,
  displayName: folder,
  roots: [`<rootDir>/__tests__/${folder}`],
  globalSetup: '<rootDir>/__tests__/support/fresh-bundle.js',
});

export default {
  testTimeout: 120_000,
  projects: [
    {
      ...common,
      displayName: 'unit',
      roots: ['<rootDir>/__tests__'],
      testPathIgnorePatterns: ['<rootDir>/__tests__/(e2e|toolchains)/'],
    },
    wholeRuns('e2e'),
    wholeRuns('toolchains'),
  ],
};
