// Every glob is matched here. As a regular expression, `*a*a*a*a*a*a*b` would block the process for hours.
import path from 'node:path';
import picomatch from 'picomatch';
import { boundedTest } from './bounded-regexp.js';
import { keepStart } from './clip.js';
import { messageOf, UserError } from './errors.js';

type GlobOptions = Pick<picomatch.PicomatchOptions, 'dot' | 'nocase' | 'nonegate' | 'flags' | 'bash'> & {
  /** Match the last part of a path alone. */
  basename?: boolean;
};
type Test = (text: string) => boolean;

const MAX_GLOB = 4096;
/** picomatch itself copies what follows each `!(…)` into it. */
const MAX_NEGATED_GROUPS = 4;
const MAX_NATIVE_STEPS = 1_000_000;

/** The longest text on which the glob has so few ways to match that the native engine, which is faster, is safe. */
function longestForNative(glob: string): number {
  if (/[(+]/.test(glob)) return 0;
  const stars = glob.match(/\*+/g)?.length ?? 0;
  const forks = glob.match(/[,|[]|[\]}]\?/g)?.length ?? 0;
  return (MAX_NATIVE_STEPS / 2 ** forks) ** (1 / Math.max(1, stars));
}

function matcherOf(glob: string, options: GlobOptions): Test {
  const refusal = (why: string): UserError =>
    new UserError(`The glob ${keepStart(glob, 80)} cannot be used: ${why}. Write a simpler one.`);
  if (glob.length > MAX_GLOB) throw refusal(`it is longer than ${MAX_GLOB} characters`);
  if (glob.split('!(').length - 1 > MAX_NEGATED_GROUPS) throw refusal('it has too many !(…) groups');
  const pattern = picomatch.makeRe(glob, options);
  const longest = longestForNative(glob);
  let bounded: Test | undefined;
  const matches: Test = (text) => {
    if (text.length < longest) return pattern.test(text);
    try {
      bounded ??= boundedTest(pattern);
    } catch (error) {
      throw refusal(messageOf(error));
    }
    return bounded(text);
  };
  return (text) => text !== '' && (text === glob || matches(options.basename ? path.posix.basename(text) : text));
}

/** Whether any of the globs, in picomatch's syntax, matches a path. */
export function globMatcher(globs: string | readonly string[], options: GlobOptions = {}): Test {
  const matchers = [globs].flat().flatMap((glob) => (glob ? matcherOf(glob, options) : []));
  return (text) => matchers.some((matches) => matches(text));
}

/** The folder that holds everything that the glob can match. */
export function globBase(glob: string): string {
  return picomatch.scan(glob, { unescape: true }).base;
}
