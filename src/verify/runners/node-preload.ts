// How results come out of a runner that is written in JavaScript. A script in NODE_OPTIONS listens inside the runner's
// process, so the runner's options, reporters and report files stay as the project has them.
import fs from 'node:fs';
import path from 'node:path';
import type { Variables } from '../../sandbox/environment.js';
import type { WatchOptions } from './runner.js';

/** What every runner's script may use. It runs in every Node process, however old, so it keeps to old syntax. */
const PRELUDE = String.raw`'use strict';
const fs = require('fs');
const path = require('path');
// Taken now, since a test may replace them.
const writeSync = fs.writeSync, stringify = JSON.stringify, cwd = process.cwd();
let entry = '';
try {
  if (require('worker_threads').isMainThread) entry = process.argv[1] || '-';
  entry = fs.realpathSync(entry || '\0');
} catch (error) {}

// Whatever goes wrong here must not reach the tests.
const safely = (action) => function () {
  try { return action.apply(this, arguments); } catch (error) {}
};

function openReport(runner) {
  const file = fs.openSync(path.join(__dirname, [runner, process.pid, Math.random(), 'jsonl'].join('.')), 'wx');
  const write = safely((record) => writeSync(file, stringify(record) + '\n'));
  write({ kind: 'start', pid: process.pid, parent: process.ppid, cwd });
  return write;
}

// A runner that a test starts, perhaps on a fixture that is meant to fail, is no part of the suite.
function hideFromChildren() {
  const options = (process.env.NODE_OPTIONS || '').split('--require ' + stringify(__filename)).join('').trim();
  if (options) process.env.NODE_OPTIONS = options;
  else delete process.env.NODE_OPTIONS;
  if (process.env.PATH) process.env.PATH = process.env.PATH.split(path.join(__dirname, 'bin') + ':').join('');
}

function describe(error) {
  if (!error || typeof error.message !== 'string') return String(error).slice(0, 4000);
  const code = /^(ERR_(?!ASSERTION)|MODULE_)/.test(error.code) ? ' [' + error.code + ']' : '';
  return ((error.name || 'Error') + code + ': ' + error.message).slice(0, 4000);
}

// Finds the first emitter that "isWanted", passes on its events, and then leaves all other emitters alone.
function listen(prototype, isWanted, onEvent) {
  const own = Object.getOwnPropertyDescriptor(prototype, 'emit');
  const patch = (target, value) => Object.defineProperty(target, 'emit', { value, configurable: true, writable: true });
  let isFound = false;
  function emit(name) {
    const next = own ? own.value : Object.getPrototypeOf(prototype).emit;
    if (isFound || !safely(isWanted)(name, this)) return next.apply(this, arguments);
    isFound = true;
    if (prototype.emit === emit) own ? Object.defineProperty(prototype, 'emit', own) : delete prototype.emit;
    patch(this, function () {
      safely(onEvent).apply(this, arguments);
      return Object.getPrototypeOf(this).emit.apply(this, arguments);
    });
    safely(onEvent).apply(this, arguments);
    return next.apply(this, arguments);
  }
  patch(prototype, emit);
}
`;

/** Stands in for `node`, to put the script back where a command has replaced NODE_OPTIONS with its own. */
const NODE_SHIM = String.raw`#!/bin/sh
bin=$(dirname "$0")
option="--require \"$(dirname "$bin")/preload.cjs\""
case $NODE_OPTIONS in *"$option"*) ;; *) export NODE_OPTIONS="$NODE_OPTIONS $option" ;; esac
set -f
IFS=:
for folder in $PATH; do
  [ "$folder" != "$bin" ] && [ -f "$folder/node" ] && [ -x "$folder/node" ] && exec "$folder/node" "$@"
done
echo "sh: node: not found" >&2
exit 127
`;

/** Adds one runner's script to the preload, and gives the variables that load it. */
export function preload({ state, env, script }: WatchOptions, source: string): Variables {
  const { outside, inside } = state.scratch;
  const file = path.join(outside, 'preload.cjs');
  const isFirst = !fs.existsSync(file);
  fs.appendFileSync(file, `${isFirst ? PRELUDE : ''}\nif (entry) safely(() => {${source}})();\n`);
  if (!isFirst) return {};

  const NODE_OPTIONS = `${env.NODE_OPTIONS ?? ''} --require ${JSON.stringify(path.join(inside, 'preload.cjs'))}`.trim();
  if (!script.includes('NODE_OPTIONS=') || process.platform === 'win32') return { NODE_OPTIONS };
  fs.mkdirSync(path.join(outside, 'bin'), { recursive: true });
  fs.writeFileSync(path.join(outside, 'bin/node'), NODE_SHIM, { mode: 0o755 });
  return { NODE_OPTIONS, PATH: `${inside}/bin:${env.PATH ?? ''}` };
}
