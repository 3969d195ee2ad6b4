// The peak memory of the action's own process, from before a large file exists until it has been published.
import fs from 'node:fs';
import { expect, test } from '@jest/globals';
import { bash, FINISH, FIX, meanwhile, scenario, SOURCE_PATH } from '../support/index.js';

const SIZE = 20 * 1024 * 1024;
const lines = (ending: string): string =>
  `Buffer.alloc(${SIZE}, 'a line of a large table, which ends in ${ending}'.padStart(62) + '\\n')`;
const CONTENTS = {
  'random bytes': `require('crypto').randomBytes(${SIZE})`,
  'ASCII text': lines('.'),
  // One character beyond Latin-1 makes JavaScript keep two bytes for each.
  'other UTF-8 text': lines('€'),
};

function peakOf(pid: number | undefined): number {
  return Number(/VmHWM:\s*(\d+)/.exec(fs.readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) * 1024;
}

const onLinux = process.platform === 'linux' ? test : test.skip;

onLinux.each(Object.entries(CONTENTS))('a file of %s costs at most 8 times its size', async (name, content) => {
  const s = await scenario({ files: { 'make.js': `require('fs').writeFileSync('large.dat', ${content});\n` } });
  const peaks: number[] = [];
  const measure = (): void => void peaks.push(peakOf(s.job?.pid));
  // The last request is the edit of the comment, which follows the push and the report.
  s.github.interceptors.unshift((_request, next) => {
    if (peaks.length > 0 && s.job?.running === 'action.js') measure();
    return next();
  });

  await s.run([FIX, meanwhile(measure, bash('node make.js')), FINISH], { inputs: { allowed_commands: 'node *' } });

  const multiple = (Math.max(...peaks) - Math.min(...peaks)) / SIZE;
  process.stderr.write(`${name}: ${multiple.toFixed(1)} times its size\n`);
  expect(s.repository.changedPaths(s.pull.head)).toEqual(['large.dat', SOURCE_PATH]);
  expect(peaks.length).toBeGreaterThan(1);
  expect(multiple).toBeLessThanOrEqual(8);
});
