// How results come out of a runner that is written in JavaScript. A script in NODE_OPTIONS listens inside the runner's
// process, so the runner's options, reporters and report files stay as the project has them.
import fs from 'node:fs';
import path from 'node:path';
import type { Variables } from '../../sandbox/environment.js';
import nodeShim from './injected/node.sh';
import prelude from './injected/preload.cjs';
import type { WatchOptions } from './runner.js';

/** What the function that a runner's script exports is called with. */
interface ScriptSettings {
  /** The runner's, which its reports are filed under. */
  name: string;
  [more: string]: string;
}

/** Adds one runner's script to the preload, and gives the variables that load it. */
export function preload(
  { state, env, script, command }: WatchOptions,
  source: string,
  settings: ScriptSettings,
): Variables {
  const { outside, inside } = state.scratch;
  const file = path.join(outside, 'preload.cjs');
  const isFirst = !fs.existsSync(file);
  const own = `./${settings.name}.cjs`;
  fs.writeFileSync(path.join(outside, own), source);
  const start = `if (entry) safely(() => require(${JSON.stringify(own)})(${JSON.stringify(settings)}))();\n`;
  fs.appendFileSync(file, isFirst ? prelude + start : start);
  if (!isFirst) return {};

  const NODE_OPTIONS = `${env.NODE_OPTIONS ?? ''} --require ${JSON.stringify(path.join(inside, 'preload.cjs'))}`.trim();
  // With `--bun`, Bun runs the runner in the place of Node.js, and reads a variable of its own.
  if (`${command} ${script}`.includes(' --bun '))
    return { NODE_OPTIONS, BUN_OPTIONS: `${env.BUN_OPTIONS ?? ''} --preload=${inside}/preload.cjs`.trim() };
  if (!script.includes('NODE_OPTIONS=') || process.platform === 'win32') return { NODE_OPTIONS };
  fs.mkdirSync(path.join(outside, 'bin'), { recursive: true });
  fs.writeFileSync(path.join(outside, 'bin/node'), nodeShim, { mode: 0o755 });
  return { NODE_OPTIONS, PATH: `${inside}/bin:${env.PATH ?? ''}` };
}
