// A protection that matches nothing fails in silence, so one that cannot mean what was typed is refused.
import type * as z from 'zod';
import * as value from './values.js';

const ONE_EACH = 'Write each on its own line, or as its own item';
/** `\**` is left out: that is a Windows path far more often than a name with a star in it. */
const ESCAPE = /\\(?!\*\*)[*?[\]{}()!+@|,]/g;

function mistakeInBraces(glob: string): string | undefined {
  let depth = 0;
  for (const [mark] of glob.matchAll(/[{}]|\s?,\s?/g)) {
    if (mark === '{') depth++;
    else if (mark === '}') depth = Math.max(0, depth - 1);
    else if (depth === 0) return `has a comma outside braces. ${ONE_EACH}. For a comma in a name, write \\,`;
    else if (mark !== ',') return 'has a space beside a comma in braces. Remove the space, as in {a,b}';
  }
  return depth > 0 ? 'has a { that is not closed. Close it, and inside [ ] put the whole glob in quotes' : undefined;
}

/** What is wrong with a pattern of paths, and the remedy. */
export function mistakeInGlob(glob: string): string | undefined {
  const bare = glob.replace(ESCAPE, '_');
  if (bare.includes('\\')) return 'has a backslash that escapes no glob character. Separate folders with /';
  if (bare.startsWith('#')) return undefined;
  if (/^-\s|^\[?["'“‘].*["'”’]\]?$|\s#\s/.test(bare))
    return 'has a dash, quotes or a comment that would count as part of the path. Write the path alone';
  if (/[*/][;\s]\s*[^\s*/]*[*/]|\n/.test(bare)) return `holds several paths. ${ONE_EACH}`;
  return mistakeInBraces(bare);
}

/** A comma or a backslash may well be part of a command, so only a list of patterns is a mistake. */
export function mistakeInCommand(pattern: string): string | undefined {
  const unquoted = pattern.replace(/'[^']*'|"[^"]*"|\{[^{}]*\}|\\./g, '_');
  return /\*,|\w, +\w/.test(unquoted)
    ? 'has a comma outside braces. Write a rule for each command. For a comma in an argument, put that in quotes'
    : undefined;
}

export const protectingGlobs: z.ZodType<string[]> = value.listSchema(
  value.text.superRefine((glob, context) => {
    const message = mistakeInGlob(glob);
    if (message) context.addIssue({ code: 'custom', message, input: glob });
  }),
);
