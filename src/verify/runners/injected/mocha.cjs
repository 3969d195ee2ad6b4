// Listens to the events that a reporter would get, since Mocha takes only one reporter.
'use strict';
const { describe, entry, hideFromChildren, listen, openReport, safely } = require('./preload.cjs');

module.exports = function watch(settings) {
  if (!/\/mocha\/(bin\/_?mocha|lib\/cli\/cli)(\.[cm]?js)?$/.test(entry.replace(/\\/g, '/'))) return;
  const write = openReport(settings.name);
  let runner,
    isComplete = false,
    isBail = false;
  const STATUSES = { pass: 'passed', pending: 'skipped', fail: 'failed' };
  const isStart = (name, emitter) => name === 'start' && emitter.suite && typeof emitter.runSuite === 'function';

  listen(require('events').prototype, isStart, function (name, test, error) {
    if (name === 'start') hideFromChildren();
    if (name === 'end') isComplete = true;
    runner = this;
    if (!STATUSES[name]) return;
    // In parallel mode a suite is a plain copy, and only the root one knows.
    for (const suite of [this.suite, test.parent]) isBail = isBail || Boolean(error && suite && suite._bail);
    const isOutside = error && (test.type !== 'test' || (error.uncaught && error.name !== 'AssertionError'));
    const titles = typeof test.titlePath === 'function' && test.parent ? test.titlePath() : [test.title];
    const file = test.file || (test.parent && test.parent.file) || undefined;
    write({
      kind: 'test',
      file,
      titles,
      status: isOutside ? 'unfinished' : STATUSES[name],
      error: error && describe(error),
    });
  });
  process.on(
    'exit',
    safely((code) => {
      const stoppedEarly = Boolean(runner) && (!isComplete || isBail || Boolean(runner._abort));
      write({ kind: 'end', exitCode: Number(process.exitCode || code), stoppedEarly });
    })
  );
};
