// secretlint's recommended rules, called directly: its engine is asynchronous, and it obeys
// `secretlint-disable` comments, which the model could write.
import { rules } from '@secretlint/secretlint-rule-preset-recommend';

export interface Finding {
  value: string;
  kind: string;
}

/** The part of secretlint's rule interface that its scanners use. */
interface Scanner {
  meta: { id: string; type: string };
  create(
    context: {
      createTranslator(): (kind: string, values?: Record<string, unknown>) => Finding[];
      report(problem: { message: Finding[] }): void;
    },
    options: { enableIDScanRule: boolean },
  ): { file?(source: { content: string; filePath: string; ext: string }): unknown };
}

/** A login for a local or made-up host is a test fixture, and an account number is no secret. */
const HARMLESS_HOST = /@(?:[\w-]+|127\.[\d.]+|\[::1\]|(?:[\w.-]+\.)?(?:example\.\w+|test|invalid|localhost))(?![\w.-])/;
const isHarmless = ({ kind, value }: Finding): boolean =>
  kind === 'AWSAccountID' || value.length < 8 || (value.includes('://') && HARMLESS_HOST.test(value));

let findings: Finding[] = [];

// A rule's message carries the matched text. Its reported range is wrong in some rules, so that is not used.
const scanners = (rules as unknown as Scanner[])
  .filter(({ meta }) => meta.type === 'scanner' && !meta.id.endsWith('-gcp'))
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

/** Strings in `content` that are shaped like a well-known kind of credential. */
export function findTokenShapes(content: string, filePath = 'text'): Finding[] {
  findings = [];
  for (const scanner of scanners) scanner.file?.({ content, filePath, ext: '' });
  return findings.filter((finding) => !isHarmless(finding));
}
