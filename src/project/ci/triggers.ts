// When a workflow runs.
import { globMatcher } from '../../text/glob.js';
import { entriesOf, valueAt } from '../../text/manifests.js';

export interface Trigger {
  /** `other base` is a pull request to some other branch. */
  event: 'pull_request' | 'push' | 'other base';
  /** Nothing if it has no filter on paths. */
  runsFor?: (files: readonly string[]) => boolean;
}

const listOf = (value: unknown): string[] => [value].flat().filter((item) => typeof item === 'string');

/** To GitHub, `**.md` is any depth and then `*.md`, and parentheses and braces are plain characters. */
const globOf = (pattern: string): string =>
  pattern
    .replace(/^!/, '')
    .replace(/[(){}|]/g, '[$&]')
    .replace(/\*\*(?=[^/*])/g, '**/*');

/** The last pattern that matches decides. Nothing if a pattern is too complex to match. */
function selected(patterns: readonly string[], names: readonly string[]): string[] | undefined {
  try {
    const rules = patterns.map((pattern) => ({ pattern, matches: globMatcher(globOf(pattern), { dot: true }) }));
    return names.filter((name) => rules.findLast(({ matches }) => matches(name))?.pattern.startsWith('!') === false);
  } catch {
    return undefined;
  }
}

/** Nothing if it never runs for a change to `branch`. */
export function triggerOf(workflow: unknown, branch: string): Trigger | undefined {
  const on = valueAt(workflow, 'on');
  const events = new Map(listOf(on).length > 0 ? listOf(on).map((name) => [name, null]) : entriesOf(on));
  const list = (event: string, key: string): string[] => listOf(valueAt(events.get(event), key));
  const fires = (event: string): boolean => {
    const [branches, types] = [list(event, 'branches'), list(event, 'types')];
    if (!events.has(event) || selected(list(event, 'branches-ignore'), [branch])?.length) return false;
    if (types.length > 0 && !types.some((type) => /^(opened|synchronize|checks_requested)$/.test(type))) return false;
    if (branches.length > 0) return selected(branches, [branch])?.length !== 0;
    // A filter on tags alone keeps it from every branch.
    return (
      list(event, 'branches-ignore').length > 0 || ['tags', 'tags-ignore'].every((key) => list(event, key).length === 0)
    );
  };
  const filterOf = (event: string): Trigger['runsFor'] => {
    const [wanted, ignored] = [list(event, 'paths'), list(event, 'paths-ignore')];
    if (wanted.length > 0) return (files) => selected(wanted, files)?.length !== 0;
    return ignored.length > 0 ? (files) => selected(ignored, files)?.length !== files.length : undefined;
  };
  const forPull = ['pull_request', 'merge_group'].find(fires);
  if (forPull) return { event: 'pull_request', runsFor: filterOf(forPull) };
  if (fires('push')) return { event: 'push', runsFor: filterOf('push') };
  return list('pull_request', 'branches').length > 0 ? { event: 'other base' } : undefined;
}
