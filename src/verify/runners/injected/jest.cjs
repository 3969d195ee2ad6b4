// Keeps hold of the object in which Jest adds up its results. `--reporters` would replace the project's reporters,
// and `--outputFile` its report.
'use strict';
const { entry, hideFromChildren, openReport, safely } = require('./preload.cjs');

module.exports = function watch(settings) {
  const starters =
    /node_modules\/(jest|jest-cli|[\w-]+-scripts|@craco|react-app-rewired|nx|@vue|@angular|tsdx|dts-cli)\/|\/scripts\/(test|jest)[^/]*$/;
  if (!starters.test(entry.replace(/\\/g, '/'))) return;
  const Module = require('module');
  const load = Module._load;
  const runs = [];
  let write;
  const begin = safely(() => {
    write = write || openReport(settings.name);
  });
  if (/[\\/]jest\.js$/.test(entry)) begin();

  Module._load = function (request) {
    const loaded = load.apply(this, arguments);
    if (request !== '@jest/test-result' || !loaded.makeEmptyAggregatedTestResult) return loaded;
    return Object.assign({ __esModule: true }, loaded, {
      makeEmptyAggregatedTestResult() {
        begin();
        hideFromChildren();
        runs.push(loaded.makeEmptyAggregatedTestResult());
        return runs[runs.length - 1];
      },
    });
  };

  // eslint-disable-next-line no-control-regex -- Colours begin with an escape.
  const plain = (text) => String(text).replace(/\x1b\[[\d;]*m/g, '');
  const withoutStack = (text) =>
    plain(text)
      .replace(/\n\s+at .*/g, '')
      .trim()
      .slice(0, 4000);
  function writeFile(result) {
    const project = result.displayName && (result.displayName.name || result.displayName);
    const common = { kind: 'test', file: result.testFilePath, project };
    for (const test of result.testResults) {
      const error = plain(test.failureMessages[0] || '');
      const status =
        test.status === 'passed'
          ? 'passed'
          : test.status !== 'failed'
            ? 'skipped'
            : /\n\s+at _?callCircusHook /.test(error)
              ? 'unfinished'
              : 'failed';
      write(
        Object.assign({ titles: test.ancestorTitles.concat(test.title), status, error: withoutStack(error) }, common)
      );
    }
    if (!result.testExecError) return;
    const error = withoutStack(result.testExecError.message || result.failureMessage);
    const hasRun = result.testResults.length > 0 || /^(A )?jest worker|child process exceptions/i.test(error);
    write(Object.assign({ titles: [], status: hasRun ? 'unfinished' : 'not_loaded', error }, common));
  }
  process.on(
    'exit',
    safely((code) => {
      for (const run of runs) run.testResults.forEach(writeFile);
      const stoppedEarly = runs.some((run) => run.testResults.length < run.numTotalTestSuites);
      write({ kind: 'end', exitCode: Number(process.exitCode || code), stoppedEarly });
    })
  );
};
