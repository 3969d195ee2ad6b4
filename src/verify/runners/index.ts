import { ctest } from './ctest.js';
import { gradle } from './gradle.js';
import { jest } from './jest.js';
import { mocha } from './mocha.js';
import { namedReports } from './named-reports.js';
import { nodeTest } from './node-test.js';
import type { Runner } from './runner.js';
import { surefire } from './surefire.js';
import { tap } from './tap.js';
import { vitest } from './vitest.js';

export const RUNNERS: readonly Runner[] = [nodeTest, jest, vitest, mocha, surefire, gradle, ctest, tap, namedReports];
