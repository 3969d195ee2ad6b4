// Reads XML piece by piece, since a report that holds its tests' output can be far larger than what is wanted from it.
export type Attributes = Partial<Record<string, string>>;
export type XmlSource = string | AsyncIterable<string>;

interface XmlHandlers {
  /** True if the text directly inside is wanted. It may throw to refuse the document. */
  open(tag: string, attributes: Attributes): boolean;
  close(): void;
  text(text: string): void;
}

const MAX_DEPTH = 100;
/** No sequence of FORBIDDEN_CHARACTERS is longer in practice. */
const MAX_SEQUENCE = 100;
/** Runners copy colour codes into their reports, though XML forbids them. */
const FORBIDDEN_CHARACTERS = /(?![\t\n\r])\p{Cc}(\[[\d;]*m)?|&#(x0*1b|0*27);(\[[\d;]*m)?|&#(x0*[0-8bcef]|0*[0-8]);/giu;

/** The same text, never cut inside a sequence that has to be removed. */
async function* wholeSequences(source: XmlSource): AsyncGenerator<string> {
  let held = '';
  for await (const piece of typeof source === 'string' ? [source] : source) {
    const text = held + piece;
    held = /[&\p{Cc}][^&\p{Cc}]*$/u.exec(text.slice(-MAX_SEQUENCE))?.[0] ?? '';
    yield text.slice(0, text.length - held.length);
  }
  yield held;
}

/** False if it is not a whole document, or was refused. Entities that a document declares are never expanded. */
export async function readXml(source: XmlSource, handlers: XmlHandlers): Promise<boolean> {
  const { SaxesParser } = await import('saxes');
  const parser = new SaxesParser();
  const wantsText: boolean[] = [];
  const onText = (text: string): void => void (wantsText.at(-1) && handlers.text(text));
  // Without a handler, the parser does not gather the text at all.
  const listen = (): void => (wantsText.at(-1) ? parser.on('text', onText) : parser.off('text'));

  parser.on('opentag', ({ name, attributes }: { name: string; attributes: Attributes }) => {
    if (wantsText.length > MAX_DEPTH) throw new Error('Nested too deeply');
    wantsText.push(handlers.open(name, attributes));
    listen();
  });
  parser.on('closetag', () => {
    wantsText.pop();
    handlers.close();
    listen();
  });
  parser.on('cdata', onText);
  try {
    let hasBegun = false;
    for await (const piece of wholeSequences(source)) {
      const allowed = piece.replace(FORBIDDEN_CHARACTERS, '');
      const text: string = hasBegun ? allowed : allowed.trimStart();
      hasBegun ||= text !== '';
      parser.write(text);
    }
    parser.close();
    return true;
  } catch {
    return false;
  }
}
