const linesLike = (pattern: RegExp, text: string): number => text.match(pattern)?.length ?? 0;
const SEPARATOR = /^={7}\r?$/gm;

export const hasConflictMarkers = (text: string): boolean => /^(<{7}|>{7})( |\r?$)/m.test(text);

/**
 * Whether a resolution has kept the line between the two sides of a conflict. The same line may underline a heading,
 * so it counts only beyond those that the sides themselves had.
 */
export function keepsSeparator(conflicted: string, resolved: string): boolean {
  const conflicts = linesLike(/^<{7} /gm, conflicted);
  return conflicts > 0 && linesLike(SEPARATOR, resolved) > Math.max(0, linesLike(SEPARATOR, conflicted) - conflicts);
}
