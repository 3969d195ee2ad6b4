import { stripVTControlCharacters } from 'node:util';

const UNSEEN = String.raw`[\p{Default_Ignorable_Code_Point}\p{Cf}]`;
const INVISIBLE = String.raw`${UNSEEN}|(?![\n\t])\p{Cc}`;
const NUMERIC_ENTITY = /&#(?:x([\da-f]{1,6})|(\d{1,7}));/gi;

const JOINING_SCRIPTS = 'Arab Syrc Nkoo Mong Deva Beng Guru Gujr Orya Taml Telu Knda Mlym Sinh Mymr Khmr Tibt';
const JOINING_LETTER = `(?!${UNSEEN})[${JOINING_SCRIPTS.replace(/(\w+) ?/g, String.raw`\p{sc=$1}`)}]`;
const PICTURE = String.raw`\p{Extended_Pictographic}`;
const inTagCharacters = (code: string): string =>
  String.fromCodePoint(...[...code].map((letter) => 0xe0000 + letter.charCodeAt(0)));

/** Where an invisible character changes how its neighbours look. Each stands alone, so no run can spell a message. */
const PART_OF_SPELLING = [
  String.raw`(?<=${JOINING_LETTER}\p{M}{0,3})[\u200C\u200D](?!${UNSEEN}|\p{sc=Latin})`,
  String.raw`(?<=${PICTURE}[\uFE0F\p{Emoji_Modifier}]?)\u200D(?=${PICTURE})`,
  String.raw`(?<=${PICTURE})[\uFE0E\uFE0F](?!\p{Variation_Selector})`,
  String.raw`(?<=[\d#*])\uFE0F(?=\u20E3)`,
  // Only the first selectors: with all 256, each ideograph could carry a hidden byte.
  String.raw`(?<=\p{sc=Han})[\uFE00-\uFE02\u{E0100}-\u{E010F}](?!${UNSEEN})`,
  String.raw`(?<=(?!\p{ASCII})\p{Sm})\uFE00(?!${UNSEEN})`,
  String.raw`(?<=(?=\p{L})\p{sc=Mong})[\u180B-\u180F](?!${UNSEEN})`,
  // Tag characters mirror ASCII, so only the three flags that are drawn keep theirs.
  String.raw`(?<=\u{1F3F4})(?:${['gbeng', 'gbsct', 'gbwls'].map(inTagCharacters).join('|')})\u{E007F}`,
];

let spellingOrInvisible: RegExp | undefined;
const ANY_INVISIBLE = new RegExp(INVISIBLE, 'u');

/** Takes out what a reader cannot see, except where a word or an emoji is spelled with it. */
export function withoutInvisibleCharacters(text: string): string {
  const withoutEntities = stripVTControlCharacters(text).replace(
    NUMERIC_ENTITY,
    (entity, hex?: string, decimal?: string) => {
      const point = hex ? parseInt(hex, 16) : Number(decimal);
      return point > 0x10ffff || ANY_INVISIBLE.test(String.fromCodePoint(point)) ? '' : entity;
    },
  );
  const plain = withoutEntities.replace(/\r\n?/g, '\n');
  // Most text has none, and is spared the compiling of so many scripts.
  if (!ANY_INVISIBLE.test(plain)) return plain.toWellFormed();
  spellingOrInvisible ??= new RegExp(`(?=${INVISIBLE})(?:(${PART_OF_SPELLING.join('|')})|[^])`, 'gu');
  return plain.replace(spellingOrInvisible, '$1').toWellFormed();
}
