import { ctest } from './ctest.js';
import { gradle } from './gradle.js';
import { namedReports } from './named-reports.js';
import { surefire } from './surefire.js';
import type { Runner } from './runner.js';

export const RUNNERS: readonly Runner[] = [surefire, gradle, ctest, namedReports];
