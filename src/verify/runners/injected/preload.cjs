// Loaded by NODE_OPTIONS. It has what every runner's script may use, and node-preload.ts adds a line that starts each.
// These files run in every Node process, however old, so they keep to old syntax.
'use strict';
const fs = require('fs');
const path = require('path');
// Taken now, since a test may replace them.
const writeSync = fs.writeSync,
  stringify = JSON.stringify,
  cwd = process.cwd();
let entry = '';
try {
  if (require('worker_threads').isMainThread) entry = process.argv[1] || '-';
  entry = fs.realpathSync(entry || '\0');
} catch (error) {}

// Whatever goes wrong here must not reach the tests.
const safely = (action) =>
  function () {
    try {
      return action.apply(this, arguments);
    } catch (error) {}
  };

function openReport(runner) {
  const file = fs.openSync(path.join(__dirname, [runner, process.pid, Math.random(), 'jsonl'].join('.')), 'wx');
  const write = safely((record) => writeSync(file, stringify(record) + '\n'));
  write({ kind: 'start', pid: process.pid, parent: process.ppid, cwd });
  return write;
}

// A runner that a test starts, perhaps on a fixture that is meant to fail, is no part of the suite.
function hideFromChildren() {
  const options = (process.env.NODE_OPTIONS || '')
    .split('--require ' + stringify(__filename))
    .join('')
    .trim();
  if (options) process.env.NODE_OPTIONS = options;
  else delete process.env.NODE_OPTIONS;
  if (process.env.BUN_OPTIONS) process.env.BUN_OPTIONS = process.env.BUN_OPTIONS.replace('--preload=' + __filename, '');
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

module.exports = { cwd, describe, entry, hideFromChildren, listen, openReport, safely };
