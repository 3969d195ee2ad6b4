// A panic ends its package, and a new failure could hide among the tests that never ran. They are run with -skip.
import type { GoPackage } from './go-output.js';
import { optionName } from './split-arguments.js';

/** Over all packages, since each costs one more run of its package. */
const MAX_PANICS = 10;

const patternOf = (test: string): string =>
  test
    .split('/')
    .map((part) => `^${part.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')}$`)
    .join('/');

function skipping(tests: string[], options: string[][]): string[] {
  const own = options.findLast((option) => /^--?skip$/.test(optionName(option)));
  const ownPattern = own?.join('=').replace(/^[^=]*=?/, '');
  // The profile of the whole run is left as it is, for later steps of the check.
  const others = options.filter((option) => !/^--?(skip|coverprofile)$/.test(optionName(option)));
  return ['-skip', [...tests.map(patternOf), ...(ownPattern ? [ownPattern] : [])].join('|'), ...others.flat()];
}

/** A result of the earlier run stands. */
function merged(earlier: GoPackage, later: GoPackage): GoPackage {
  const tests = new Map(earlier.tests.map((test) => [test.name, test]));
  for (const test of later.tests)
    if ((tests.get(test.name)?.status ?? 'unfinished') === 'unfinished') tests.set(test.name, test);
  return { ...earlier, tests: [...tests.values()], isComplete: later.isComplete, panickedIn: later.panickedIn };
}

/** `goTest` runs `go test` with those arguments. A package whose rest cannot be run stays incomplete. */
export async function resumeAfterPanics(
  packages: GoPackage[],
  options: string[][],
  goTest: (args: string[]) => Promise<GoPackage[]>,
): Promise<GoPackage[]> {
  const resumed: GoPackage[] = [];
  let runsLeft = MAX_PANICS;
  for (let pkg of packages) {
    const skipped: string[] = [];
    while (pkg.panickedIn && !skipped.includes(pkg.panickedIn) && runsLeft-- > 0) {
      skipped.push(pkg.panickedIn);
      const [rest] = await goTest([pkg.path, ...skipping(skipped, options)]);
      if (rest?.path === pkg.path) pkg = merged(pkg, rest);
    }
    resumed.push(pkg);
  }
  return resumed;
}
