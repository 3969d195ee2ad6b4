import { expect, test } from '@jest/globals';
import { defusePlain, quoted } from '../../src/text/defuse.js';
import { withoutInvisibleCharacters } from '../../src/text/invisible.js';
import { visibleText } from '../../src/text/visible.js';

const flag = (code: string): string =>
  String.fromCodePoint(0x1f3f4, ...[...code].map((letter) => 0xe0000 + letter.charCodeAt(0)), 0xe007f);

test.each([
  ['Persian', 'می\u200Cشود'],
  ['Hindi', 'क्\u200Dष'],
  ['the end of a Malayalam word', 'അവന്\u200D a'],
  ['a profession with a skin tone', '👩🏽\u200D💻'],
  ['the rainbow flag', '🏳\uFE0F\u200D🌈'],
  ['a keycap', '1\uFE0F\u20E3'],
  ['a Japanese name', '葛\u{E0100}城'],
  ['the flag of Scotland', flag('gbsct')],
])('%s reaches the model, the commit and the reader', (_name, text) => {
  expect([visibleText(text), defusePlain(text), quoted(text, 100)]).toEqual([text, text, `> ${text}`]);
});

test.each([
  ['pass\u200Dwo\u200Crd\uFE0F 1\uFE0F', 'password 1'],
  ['می\u200C\u200D\u200Cشود', 'میشود'],
  ['👩\u200D\u200D💻', '👩💻'],
  ['😀\uFE0F\uFE01\u{E0155}', '😀'],
  ['葛\u{E0158}城\u{E0159}', '葛城'],
  [flag('obey'), '🏴'],
  [`${flag('gbwls')}\u{E0041}`, flag('gbwls')],
])('what could hide a message goes: %#', (text, shown) => {
  expect(withoutInvisibleCharacters(text)).toBe(shown);
});
