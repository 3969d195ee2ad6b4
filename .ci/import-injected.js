// Lets a script that runs under tsx import the parts of src that have injected files.
// Usage: tsx --import ./.ci/import-injected.js SCRIPT
import fs from 'node:fs';
import { register } from 'node:module';
import { fileURLToPath } from 'node:url';
import { isMainThread } from 'node:worker_threads';
import { asModule, INJECTED } from './injected-files.cjs';

// Node loads this file again, in the thread where hooks run.
if (isMainThread) register(import.meta.url);

export function load(url, context, nextLoad) {
  if (!INJECTED.test(url)) return nextLoad(url, context);
  return { format: 'module', source: asModule(fs.readFileSync(fileURLToPath(url), 'utf8')), shortCircuit: true };
}
