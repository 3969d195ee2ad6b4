// Each of these waits for the parser's real time limit.
import { expect, test } from '@jest/globals';
import { quoted } from '../../src/text/defuse.js';
import { visibleText } from '../../src/text/visible.js';

test('defuses Markdown that is built to stall the parser', () => {
  expect(quoted(`${'*a_ '.repeat(16_000)}@user`, 65_536)).toMatch(/^```text\n|@\u200Buser$/);
});

test('hides text in Markdown that is built to stall the parser', () => {
  expect(visibleText(`${'*a_ '.repeat(16_000)}<!-- SECRET -->`)).not.toContain('SECRET');
});
