// What the name of a script, a target or a task says that it does.
import type { Role } from './program.js';

const ROLE_WORDS: [Role, RegExp][] = [
  ['types', /\b(types|type ?check\w*|typing|typings|tsc|dts|mypy|pyright)\b/],
  ['format', /\b(format\w*|fmt|prettier|spotless)\b/],
  ['lint', /lint|\b(style|checkstyle|vet|clippy|rubocop|spell\w*|detekt)\b/],
  ['test', /\b(run ?tests?|unit ?tests?|tests?|specs?|unit|cover|coverage|cov|e2e)\b/],
  ['lint', /\b(check\w*|verify|validate|analy[sz]e)\b/],
];

/** `test:unit` and `testUnit` are both `test` and `unit`. */
export const wordsOfName = (name: string): string[] =>
  name.split(/[^a-zA-Z\d]+|(?<=[a-z])(?=[A-Z])/).map((word) => word.toLowerCase());

export function roleOfName(name: string): Role | undefined {
  const words = wordsOfName(name).join(' ').trim();
  if (/\b(bench\w*|fuzz\w*)\b/.test(words)) return undefined;
  if (/^(\w+ )?(build|compile|bundle|assemble|all)\b/.test(words) && !/test|lint|check/.test(words)) return 'build';
  return ROLE_WORDS.find(([, pattern]) => pattern.test(words))?.[0];
}

/** `test:deploy` only tests, and `build:release` only builds. */
export function isPublishName(name: string): boolean {
  const words = wordsOfName(name);
  const only = words.includes('and') ? '' : (words[0] ?? '');
  if (/^(test|lint|check)$/.test(only)) return false;
  const builds = /^(build|assemble|compile)$/.test(only);
  return words.some(
    (word) => /^(pre|post)?(publish|deploy|upload|push)$/.test(word) || (!builds && /^(pre|post)?release$/.test(word)),
  );
}
