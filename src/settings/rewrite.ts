// Writes the commands that install and check into the settings file, and leaves the rest of it as it is.
import { isDeepStrictEqual } from 'node:util';
import { isCollection, isNode, parse, parseDocument, visit, type Document, type Node } from 'yaml';
import * as z from 'zod';
import { UserError } from '../text/errors.js';
import { SETTINGS_FILE } from './schema.js';

/** Whoever reviews the file must see all that a command holds. */
const UNSEEN = /(?![\t\n])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Cs}]/u;

export const visibleLines = z
  .array(
    z
      .string()
      .trim()
      .min(1)
      .max(2000)
      .refine((text) => !UNSEEN.test(text), 'must hold no control or invisible character'),
  )
  .max(20);

/** The only keys that are ever written. */
export const writtenSettingsSchema = z.strictObject({
  install: visibleLines,
  verify: visibleLines.min(1),
  test_reports: visibleLines,
});
export type WrittenSettings = z.infer<typeof writtenSettingsSchema>;

const KEYS = writtenSettingsSchema.keyof().options;
const YAML_OPTIONS = { logLevel: 'error', merge: true } as const;

const dataOf = (text: string): Record<string, unknown> => (parse(text, YAML_OPTIONS) ?? {}) as Record<string, unknown>;

function nodesIn(root: unknown): Node[] {
  const nodes: Node[] = [];
  if (isNode(root)) visit(root, { Node: (_, node) => void nodes.push(node) });
  return nodes;
}

/** A task may refer to the old value, and must still have it afterwards. */
function spellOutAliases(document: Document, leaving: Node[]): void {
  visit(document, {
    Alias(_, alias) {
      const target = alias.resolve(document);
      return target && leaving.includes(target) ? document.createNode(target.toJS(document)) : undefined;
    },
  });
}

function replace(document: Document, key: string, values: string[]): void {
  const old = nodesIn(isCollection(document.contents) ? document.get(key, true) : undefined);
  spellOutAliases(document, old);
  const node = document.createNode(values);
  const comments = old.flatMap(({ commentBefore, comment }) => [commentBefore, comment]).filter(Boolean);
  if (comments.length > 0) node.commentBefore = comments.join('\n');
  document.set(key, node);
}

export function editableSettings(text: string): Document {
  const document: Document = parseDocument(text.replace(/\r\n?/g, '\n'), YAML_OPTIONS);
  // A file of `---` alone holds a null, in which no key can be set.
  if (document.contents && !isCollection(document.contents)) {
    const { commentBefore, comment } = document.contents;
    document.contents = Object.assign(document.createNode({}), { commentBefore, comment });
  }
  return document;
}

/** `text` is the file as it is, or empty if there is none. */
export function withSettings(text: string, settings: WrittenSettings): string {
  const source = text.replace(/\r\n?/g, '\n');
  const before = dataOf(source);
  // Without the key there are no reports either, but without `install` one is detected.
  const isSame = (key: keyof WrittenSettings): boolean =>
    isDeepStrictEqual([before[key] ?? (key === 'test_reports' ? [] : undefined)].flat(), settings[key]);
  const changed = KEYS.filter((key) => !isSame(key));
  if (changed.length === 0) return text;

  const document = editableSettings(source);
  for (const key of changed) replace(document, key, settings[key]);
  const written = document.toString({ lineWidth: 0, flowCollectionPadding: false });
  const wanted = { ...before, ...Object.fromEntries(changed.map((key) => [key, settings[key]])) };
  if (!isDeepStrictEqual(dataOf(written), wanted))
    throw new UserError(`${SETTINGS_FILE} cannot be rewritten without changing its other keys. Edit it by hand.`);
  return text.includes('\r\n') ? written.replaceAll('\n', '\r\n') : written;
}
