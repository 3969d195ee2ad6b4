import { cargo } from './cargo.js';
import { coverageThresholds } from './coverage-thresholds.js';
import { ctest } from './ctest.js';
import { go } from './go.js';
import { gradle } from './gradle.js';
import { jest } from './jest.js';
import { mocha } from './mocha.js';
import { namedReports } from './named-reports.js';
import { nodeTest } from './node-test.js';
import { pytest } from './pytest.js';
import type { Runner } from './runner.js';
import { surefire } from './surefire.js';
import { tap } from './tap.js';
import { unittest } from './unittest.js';
import { vitest } from './vitest.js';

export const RUNNERS: readonly Runner[] = [
  nodeTest,
  jest,
  vitest,
  mocha,
  pytest,
  unittest,
  go,
  cargo,
  surefire,
  gradle,
  ctest,
  tap,
  namedReports,
  coverageThresholds,
];
