// The tests that `npm run mutate` runs for each mutant. Only the tables, since a property test takes seconds.
import all from '../../jest.config.js';

const unit = all.projects.find(({ displayName }) => displayName === 'unit');

export default {
  ...unit,
  rootDir: '../..',
  roots: ['<rootDir>/src/verify', '<rootDir>/__tests__/verify', '<rootDir>/__tests__/support'],
  testMatch: ['**/__tests__/verify/{verdict,tick,compare,same-ids,same-test,trim}.test.ts'],
  moduleNameMapper: { ...unit.moduleNameMapper, '^zod$': '<rootDir>/.ci/stryker/no-zod.js' },
  watchman: false,
};
