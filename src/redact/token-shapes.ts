// secretlint's recommended rules, called directly: its engine is asynchronous, and it obeys
// `secretlint-disable` comments, which the model could write.
import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import { isPlaceholder } from './placeholders.js';

export interface SecretMatch {
  value: string;
  kind: string;
}

/** The part of secretlint's rule interface that its scanners use. */
interface Scanner {
  meta: { id: string; type: string };
  create(
    context: {
      createTranslator(): (kind: string, values?: Record<string, unknown>) => SecretMatch[];
      report(problem: { message: SecretMatch[] }): void;
    },
    options: { enableIDScanRule: boolean },
  ): { file?(source: { content: string; filePath: string; ext: string }): unknown };
}

/** An account number is no secret. */
const isHarmless = ({ kind, value }: SecretMatch): boolean =>
  kind === 'AWSAccountID' || value.length < 8 || isPlaceholder(value);

let findings: SecretMatch[] = [];

// A rule's message carries the matched text. Its reported range is wrong in some rules, so that is not used.
// The rule that obeys comments calls itself a scanner too.
const scanners = (rules as unknown as Scanner[])
  .filter(({ meta }) => meta.type === 'scanner' && !/-(gcp|filter-comments)$/.test(meta.id))
  .map((rule) =>
    rule.create(
      {
        createTranslator: () => (kind, values) =>
          Object.entries(values ?? {}).flatMap(([name, value]) =>
            typeof value === 'string' && name === name.toUpperCase() ? [{ value, kind }] : [],
          ),
        report: ({ message }) => findings.push(...message),
      },
      { enableIDScanRule: true },
    ),
  );

/** secretlint knows only Anthropic's API keys, not its OAuth tokens and admin keys. */
const ANTHROPIC_TOKEN = /sk-ant-(?!api)[a-z]{3,8}\d\d-[\w-]{80,200}/g;
/** The rules pass over a token that follows a letter, as it does after `\n` in JSON, `%3D` in a URL or a colour. */
const ESCAPE_BEFORE_TOKEN = /(?:\\[nrt]|%\d[A-F]|\[[\d;]{1,20}m)(?=[a-z]{2,6}[_-]|A[KS]IA)/g;
/** Some rules overflow the stack on megabytes of near misses. The overlap is longer than any token or key. */
const WINDOW = 1024 * 1024;
const OVERLAP = 16 * 1024;
const MIN_TOKEN_LENGTH = 18;

/** Strings in `content` that are shaped like a well-known kind of credential. */
export function findTokenShapes(content: string, filePath = 'text'): SecretMatch[] {
  // Most of the strings in a run's events are ids and names, too short to be any token.
  if (content.length < MIN_TOKEN_LENGTH) return [];
  findings = (content.match(ANTHROPIC_TOKEN) ?? []).map((value) => ({ value, kind: 'ANTHROPIC_TOKEN' }));
  for (let start = 0; start < content.length; start += WINDOW) {
    const part = content.slice(start, start + WINDOW + OVERLAP);
    for (const text of new Set([part, part.replace(ESCAPE_BEFORE_TOKEN, '$& ')])) {
      for (const scanner of scanners) scanner.file?.({ content: text, filePath, ext: '' });
    }
  }
  const distinct = new Map(findings.map((finding) => [finding.value, finding]));
  return [...distinct.values()].filter((finding) => !isHarmless(finding));
}
