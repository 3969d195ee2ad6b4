import type { Runner } from './runner.js';

export const RUNNERS: readonly Runner[] = [];
