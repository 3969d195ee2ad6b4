import { bun } from './bun.js';
import { cargo } from './cargo.js';
import { coverageThresholds } from './coverage-thresholds.js';
import { ctest } from './ctest.js';
import { deno } from './deno.js';
import { dotnet } from './dotnet.js';
import { exUnit } from './ex-unit.js';
import { go } from './go.js';
import { gradle } from './gradle.js';
import { jest } from './jest.js';
import { minitest } from './minitest.js';
import { mocha } from './mocha.js';
import { namedReports } from './named-reports.js';
import { nextest } from './nextest.js';
import { nodeTest } from './node-test.js';
import { phpunit } from './phpunit.js';
import { pytest } from './pytest.js';
import { rspec } from './rspec.js';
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
  bun,
  deno,
  pytest,
  unittest,
  go,
  cargo,
  nextest,
  surefire,
  gradle,
  ctest,
  rspec,
  minitest,
  phpunit,
  dotnet,
  exUnit,
  tap,
  namedReports,
  coverageThresholds,
];
