import script from './injected/mocha.cjs';
import { wordsThatStart } from './node-arguments.js';
import { preload } from './node-preload.js';
import { readReports } from './hook-reports.js';
import type { Runner } from './runner.js';

const NAME = 'mocha';
const MAX_PATTERN = 10_000;

const escape = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&').replaceAll('\n', '\\n');

export const mocha: Runner = {
  name: NAME,
  recognise: (words) => wordsThatStart(words, /^(_|ts-)?mocha$/),
  watch: (options) => ({
    env: preload(options, script, { name: NAME }),
    report: () => readReports(NAME, options.state),
  }),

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
    return pattern.length > MAX_PATTERN ? undefined : [...args, '--grep', pattern];
  },

  keepGoing: ({ args }) => [...args.filter((arg) => !/^(-b|--bail|--no-bail)$/.test(arg)), '--no-bail'],
};
