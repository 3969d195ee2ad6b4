// Reads Vitest's own state at the end, since `--reporter` would replace the project's reporters. The class is not
// public, so it is looked for in the part of the package that the command line loads. Failing that, there are no names.
'use strict';
const fs = require('fs');
const path = require('path');
const { describe, entry, hideFromChildren, openReport, safely } = require('./preload.cjs');

module.exports = function watch(settings) {
  if (!/[\\/]node_modules[\\/][^\\/]+[\\/]vitest\.mjs$/.test(entry)) return;
  hideFromChildren();
  const write = openReport(settings.name);
  let vitest;
  const importModule = (file) => import(require('url').pathToFileURL(file).href);
  // Before version 3 the class is not exported at all, but every built-in reporter is handed the instance.
  const listenToReporters = (exported) => {
    for (const { prototype } of Object.values(exported)) {
      const onInit = prototype && prototype.onInit;
      if (!onInit) continue;
      prototype.onInit = function (instance) {
        vitest = vitest || instance;
        return onInit.apply(this, arguments);
      };
    }
  };
  if (parseInt(require(path.join(entry, '../package.json')).version) < 3)
    importModule(path.join(entry, '../dist/reporters.js'))
      .then(listenToReporters)
      .catch(() => {});
  for (const folder of ['chunks', 'vendor'].map((name) => path.join(entry, '../dist', name)).filter(fs.existsSync)) {
    for (const name of fs.readdirSync(folder).filter((name) => /^cli-api.*\.js$/.test(name))) {
      importModule(path.join(folder, name))
        .then((exported) => {
          const prototype = Object.values(exported).find((value) => value && value.name === 'Vitest').prototype;
          const start = prototype.start;
          prototype.start = function () {
            vitest = vitest || this;
            return start.apply(this, arguments);
          };
        })
        .catch(() => {});
    }
  }

  const isTypeTest = (file) => Boolean(file.meta && file.meta.typecheck);
  let stoppedEarly = false;
  function writeTask(task, titles, common) {
    const result = task.result || {},
      errors = result.errors || [];
    const error = errors.length > 0 ? describe(errors[0]) : undefined;
    if (task.tasks) {
      // A type error outside any test, as in an import, is to type tests what a failed import is to others.
      const isNotLoaded = titles.length === 0 && (task.tasks.length === 0 || isTypeTest(task));
      const status = isNotLoaded ? 'not_loaded' : 'unfinished';
      if (error) write(Object.assign({ titles, status, error }, common));
      for (const child of task.tasks) writeTask(child, titles.concat(child.name), common);
      return;
    }
    const isInHook = Object.values(result.hooks || {}).includes('run');
    const isSkipped = /skip|todo/.test(task.mode + result.state);
    const status =
      result.state === 'pass'
        ? 'passed'
        : result.state === 'fail'
          ? isInHook
            ? 'unfinished'
            : 'failed'
          : isSkipped
            ? 'skipped'
            : undefined;
    if (status) write(Object.assign({ titles, status, error: status === 'passed' ? undefined : error }, common));
    else stoppedEarly = true;
  }
  process.on(
    'exit',
    safely((code) => {
      const exitCode = Number(process.exitCode || code);
      if (vitest) {
        for (const file of vitest.state.getFiles()) {
          // One file can be both run and type-checked, and then has each test twice.
          const kind = isTypeTest(file) ? '(types)' : '';
          const project = (file.projectName || '') + kind;
          if (!file.result && file.mode === 'run') stoppedEarly = true;
          writeTask(file, [], { kind: 'test', file: file.filepath, project });
        }
        if (exitCode && !vitest.config.dangerouslyIgnoreUnhandledErrors)
          for (const error of vitest.state.getUnhandledErrors()) {
            write({
              kind: 'test',
              file: error.VITEST_TEST_PATH,
              titles: ['unhandled error'],
              status: 'unfinished',
              error: describe(error),
            });
          }
        if (vitest.config.bail > 0) stoppedEarly = true;
      }
      write({ kind: 'end', exitCode, stoppedEarly: stoppedEarly && exitCode !== 0 });
    })
  );
};
