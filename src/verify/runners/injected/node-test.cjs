// Listens in each file's own process. A reporter would not do: once a test has failed, Node tells it nothing of a
// crash later in that file. Nor can one be added to a command that names its own.
'use strict';
const fs = require('fs');
const path = require('path');
const { cwd, describe, entry, hideFromChildren, listen, openReport, safely } = require('./preload.cjs');

module.exports = function watch(settings) {
  const isChild = Boolean(process.env.NODE_TEST_CONTEXT);
  const isShared = process.execArgv.some((word, index, all) =>
    /test-isolation[= ]none/.test(word + ' ' + all[index + 1])
  );
  if (!isChild && !isShared) {
    if (process.execArgv.includes('--test') || /[\\/]node_modules[\\/]/.test(entry)) return;
    const stats = fs.statSync(entry);
    if (!stats.isFile() || stats.size > 1e6 || !fs.readFileSync(entry, 'latin1').includes('node:test')) return;
  }

  let write,
    uncaught,
    lateError,
    hasTests = false,
    isComplete = false,
    printed = '';
  function begin() {
    hideFromChildren();
    write = openReport(settings.name);
    if (!isShared) write({ kind: 'file', file: entry });
  }
  if (isChild) begin();

  // A script that only sets its exit code is told from another by what it printed.
  if (isChild)
    for (const stream of [process.stdout, process.stderr]) {
      const original = stream.write;
      Object.defineProperty(stream, 'write', {
        configurable: true,
        writable: true,
        value: function (text) {
          if (!hasTests && typeof text === 'string') printed = (printed + text).slice(-1500);
          return original.apply(this, arguments);
        },
      });
    }

  const titles = [];
  listen(
    require('stream').Readable.prototype,
    (name) => /^test:/.test(String(name)),
    (name, data) => {
      if (!write) begin();
      hasTests = true;
      if (name === 'test:start') titles.splice(data.nesting, Infinity, data.name);
      if (name === 'test:plan' && data.nesting === 0) isComplete = true;
      if (name === 'test:diagnostic' && /^(Error|Warning): .* asynchronous activity/.test(data.message))
        lateError = true;
      if (name !== 'test:pass' && name !== 'test:fail') return;

      const error = data.details.error,
        how = error && error.failureType;
      const isSuite = data.details.type === 'suite';
      if (how === 'subtestsFailed' || (isSuite && !error)) return;
      const file = isChild
        ? entry
        : (data.file || entry).replace(/^file:.*/, (url) => require('url').fileURLToPath(url));
      // Where a script calls run(), a file that has no tests of its own is reported under its path.
      const isFile = !isChild && path.resolve(cwd, data.name) === file;
      const cause = error && (error.cause === undefined ? error : error.cause);
      const status =
        data.skip || data.todo
          ? 'skipped'
          : !error
            ? 'passed'
            : (isSuite && how === 'testCodeFailure') || isFile || isSyntax(cause)
              ? 'not_loaded'
              : /^(testCodeFailure|expectedFailure)$/.test(how) ||
                  (how === 'testTimeoutFailure' && !isSuite) ||
                  (cause.code === 'ERR_ASSERTION' && how !== 'hookFailed')
                ? 'failed'
                : 'unfinished';
      const own = isFile ? [] : titles.slice(0, data.nesting).concat(data.name);
      write({ kind: 'test', file, titles: own, status, error: error && describe(cause) });
    }
  );

  function isSyntax(error) {
    return (
      Boolean(error) &&
      error.name === 'SyntaxError' &&
      /wrapSafe|compileSourceText|ModuleJob|moduleStrategy/.test(error.stack) &&
      !/JSON/.test(error.message)
    );
  }
  function isFromLoading(error) {
    const top = /at Object\.<anonymous> \((.*):\d+:\d+\)/.exec(error.stack);
    return isSyntax(error) || (error.code !== 'ERR_ASSERTION' && Boolean(top) && top[1] !== entry);
  }

  process.on(
    'uncaughtExceptionMonitor',
    safely((error) => {
      uncaught = uncaught || error;
      write({ kind: 'uncaught', error: describe(error) });
    })
  );
  process.on(
    'exit',
    safely((code) => {
      const exitCode = Number(process.exitCode || code || (uncaught && !hasTests ? 1 : 0));
      const test = { kind: 'test', file: entry, titles: [], error: uncaught && describe(uncaught) };
      const usesRunner = process.moduleLoadList.includes('NativeModule test');
      if (lateError && exitCode)
        write(Object.assign(test, { status: uncaught && isFromLoading(uncaught) ? 'not_loaded' : 'unfinished' }));
      else if (!hasTests && !exitCode)
        write(Object.assign(test, { status: usesRunner ? 'skipped' : 'passed', isWholeFile: true, error: undefined }));
      else if (!hasTests && (usesRunner || (uncaught && isFromLoading(uncaught))))
        write(Object.assign(test, { status: 'not_loaded' }));
      else if (!hasTests)
        write(Object.assign(test, { status: 'failed', isWholeFile: true, error: test.error || printed.trim() }));
      else if (isChild && !isComplete && !exitCode) write(Object.assign(test, { status: 'skipped', endedEarly: true }));
      write({ kind: 'end', exitCode, stoppedEarly: hasTests && !isComplete && exitCode !== 0 });
    })
  );
};
