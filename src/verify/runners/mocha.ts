import { wordsThatStart } from './node-arguments.js';
import { preload } from './node-preload.js';
import { readReports } from './node-reports.js';
import type { Runner } from './runner.js';

const NAME = 'mocha';
const LONGEST_PATTERN = 10_000;

// It listens to the events that a reporter would get, since Mocha takes only one reporter.
const SCRIPT = String.raw`
if (!/\/mocha\/(bin\/_?mocha|lib\/cli\/cli)(\.[cm]?js)?$/.test(entry.replace(/\\/g, '/'))) return;
const write = openReport('${NAME}');
let runner, isComplete = false, isBail = false;
const STATUSES = { pass: 'passed', pending: 'skipped', fail: 'failed' };
const isStart = (name, emitter) => name === 'start' && emitter.suite && typeof emitter.runSuite === 'function';

listen(require('events').prototype, isStart, function (name, test, error) {
  if (name === 'start') hideFromChildren();
  if (name === 'end') isComplete = true;
  runner = this;
  if (!STATUSES[name]) return;
  // In parallel mode a suite is a plain copy, and only the root one knows.
  for (const suite of [this.suite, test.parent]) isBail = isBail || Boolean(error && suite && suite._bail);
  const isOutside = error && (test.type !== 'test' || error.uncaught && error.name !== 'AssertionError');
  const titles = typeof test.titlePath === 'function' && test.parent ? test.titlePath() : [test.title];
  const file = test.file || (test.parent && test.parent.file) || undefined;
  write({ kind: 'test', file, titles, status: isOutside ? 'unfinished' : STATUSES[name], error: error && describe(error) });
});
process.on('exit', safely((code) => {
  const stoppedEarly = Boolean(runner) && (!isComplete || isBail || Boolean(runner._abort));
  write({ kind: 'end', exitCode: Number(process.exitCode || code), stoppedEarly });
}));
`;

const escape = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&').replaceAll('\n', '\\n');

export const mocha: Runner = {
  name: NAME,
  recognise: (words) => wordsThatStart(words, /^(_|ts-)?mocha$/),
  watch: (options) => ({ env: preload(options, SCRIPT), report: () => readReports(NAME, options.state) }),

  // By title, because files on the command line are added to those in .mocharc, and any file may hold hooks for all.
  focus({ args }, selection) {
    const tests = selection.tests.filter(({ id }) => id.startsWith(`${NAME}::`));
    if (tests.length === 0 || args.some((arg) => /^(-[gfi]|--(f?grep|invert)?)(=|$)/.test(arg))) return undefined;
    if (tests.some(({ name }) => /"(before|after) (all|each)" hook|^Uncaught error outside/.test(name)))
      return undefined;
    const titles = tests.map(({ id }) =>
      id
        .replace(/ \(occurrence \d+\)$/, '')
        .split('::')
        .slice(3),
    );
    // Mocha joins titles with a space, and a title may itself hold what joins them in an id.
    const pattern = `^(?:${[...new Set(titles.map((parts) => parts.map(escape).join('(?: |::)')))].join('|')})$`;
    return pattern.length > LONGEST_PATTERN ? undefined : { args: [...args, '--grep', pattern], isIsolated: false };
  },

  keepGoing: ({ args }) => [...args.filter((arg) => !/^(-b|--bail|--no-bail)$/.test(arg)), '--no-bail'],
};
