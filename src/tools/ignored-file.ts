/** What a tool adds to its result when the file that it wrote is one that git ignores. */
export function ignoredNote(isIgnored: boolean): string {
  return isIgnored ? ' git ignores this file, so it will not be part of the change.' : '';
}
