// What a linter, a type checker or a formatter reports with the change that it does not report on the base.

const TOTAL =
  /\b(\d+) (?:(?:error|problem|warning|issue|offen[sc]e|violation|previous error)s?\b|files? would be reformatted)|\bfound in (\d+) files/i;
const HAS_PLACE = /\S[:(]\d+[:,)]/;
/** Quoted source and the marks under it, which change with any edit nearby. */
const EXCERPT = /^\s*(?:>?\s*\d*\s*[|│]|[\^~\s]+$|$)/;
/** Timings, progress and the package manager's own words. */
const CHATTER = /^\s*(?:npm (?:error|ERR!|warn|notice)|(?:Compiling|Checking|Finished|Done in|Blocking) )/;
/** A verbose tool's own log, whose order and statistics differ on every run. It may still hold a total or a finding. */
const LOG = /^\s*(?:level=(?:info|debug) |\[?(?:INFO|DEBUG?)\b)/;

/** An edit moves every finding below it, so numbers are left out. */
const keyOf = (line: string): string =>
  line
    .replace(/\d+(\.\d+)? ?m?s\b|\d+/g, '0')
    .replace(/\s+/g, ' ')
    .trim();

/** The number of findings that a closing line gives, as opposed to the number of files that were looked at. */
function totalIn(line: string): number | undefined {
  const total = HAS_PLACE.test(line) ? undefined : TOTAL.exec(line);
  return total ? Number(total[1] ?? total[2]) : undefined;
}

/** The lines of `head` that `base` lacks or has fewer of, and a total that has grown. */
export function newFindings(head: readonly string[], base: readonly string[]): string[] {
  const left = new Map<string, number>();
  for (const key of base.map(keyOf)) left.set(key, (left.get(key) ?? 0) + 1);
  const mostOnBase = base.reduce((most, line) => Math.max(most, totalIn(line) ?? 0), 0);
  return head.filter((line) => {
    if (EXCERPT.test(line) || CHATTER.test(line)) return false;
    const total = totalIn(line);
    if (total !== undefined) return total > mostOnBase;
    if (LOG.test(line) && !HAS_PLACE.test(line)) return false;
    const count = left.get(keyOf(line)) ?? 0;
    left.set(keyOf(line), count - 1);
    return count <= 0;
  });
}
