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

/** The last pattern that matches decides. To GitHub, `**.md` is any depth and then `*.md`. */
function isSelected(patterns: readonly string[], name: string): boolean {
  const matches = (pattern: string): boolean =>
    globMatcher(pattern.replace(/^!/, '').replace(/\*\*(?=[^/*])/g, '**/*'), { dot: true })(name);
  return patterns.findLast(matches)?.startsWith('!') === false;
}

/** Nothing if it never runs for a change to `branch`. */
export function triggerOf(workflow: unknown, branch: string): Trigger | undefined {
  const on = valueAt(workflow, 'on');
  const events = new Map(listOf(on).length > 0 ? listOf(on).map((name) => [name, null]) : entriesOf(on));
  const list = (event: string, key: string): string[] => listOf(valueAt(events.get(event), key));
  const fires = (event: string): boolean => {
    const [branches, types] = [list(event, 'branches'), list(event, 'types')];
    if (!events.has(event) || isSelected(list(event, 'branches-ignore'), branch)) return false;
    if (types.length > 0 && !types.some((type) => /^(opened|synchronize|checks_requested)$/.test(type))) return false;
    return branches.length > 0 ? isSelected(branches, branch) : list(event, 'tags').length === 0;
  };
  const filterOf = (event: string): Trigger['runsFor'] => {
    const [wanted, ignored] = [list(event, 'paths'), list(event, 'paths-ignore')];
    if (wanted.length > 0) return (files) => files.some((file) => isSelected(wanted, file));
    return ignored.length > 0 ? (files) => files.some((file) => !isSelected(ignored, file)) : undefined;
  };
  const forPull = ['pull_request', 'merge_group'].find(fires);
  if (forPull) return { event: 'pull_request', runsFor: filterOf(forPull) };
  if (fires('push')) return { event: 'push', runsFor: filterOf('push') };
  return list('pull_request', 'branches').length > 0 ? { event: 'other base' } : undefined;
}
