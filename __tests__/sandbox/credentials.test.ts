// What a command sees in place of a covered settings file: enough to build with, and no secret.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from '@jest/globals';
import { sanitizedNpmrc, sanitizedContent } from '../../src/sandbox/credentials.js';
import { temporaryFolder } from '../support/scenario.js';

function fileOf(name: string, ...lines: string[]): string {
  const file = path.join(temporaryFolder(), name);
  fs.writeFileSync(file, lines.join('\n'));
  return file;
}

test('.npmrc keeps its registries, without their logins', () => {
  const file = fileOf(
    '.npmrc',
    'registry=https://user:se@cret@mirror.example/npm/',
    '@acme:registry=https://acme.example/',
    '@other:registry=https://other.example/?token=secret',
    '//acme.example/:_authToken=secret',
    '_auth=secret',
  );

  expect(sanitizedContent(file)).toBe('registry=https://mirror.example/npm/\n@acme:registry=https://acme.example/\n');
});

test('a reference to a token is kept only where its variable is set', () => {
  const file = fileOf('.npmrc', '//a.example/:_authToken=${A}', '//b.example/:_authToken=${B}');

  expect(sanitizedNpmrc(file, ['A'])).toBe('//a.example/:_authToken=${A}\n');
  expect(sanitizedContent(file)).toBe('');
});

test('.gitconfig keeps the identity, and nothing from other sections', () => {
  const file = fileOf(
    '.gitconfig',
    '[user]',
    '\tname = Test Suite',
    '\tsigningkey = secret',
    '[github]',
    '\tname = secret',
    '[url "https://secret@example.com/"]',
    '\tinsteadOf = https://example.com/',
    '[protocol "file"]',
    '\tallow = always',
  );

  expect(sanitizedContent(file)).toBe('[user]\n\tname = Test Suite\n[protocol "file"]\n\tallow = always\n');
});

test('settings.xml keeps its mirrors, without logins, servers or comments', () => {
  const file = fileOf(
    'settings.xml',
    '<settings><servers><server><password>secret</password></server></servers>',
    '<mirrors><!-- secret --><mirror><url>https://user:secret@mirror.example/</url></mirror></mirrors></settings>',
  );

  expect(sanitizedContent(file)).toBe(
    '<settings><mirrors><mirror><url>https://mirror.example/</url></mirror></mirrors></settings>\n',
  );
});

test('any other file is empty', () => {
  expect(sanitizedContent(fileOf('.netrc', 'registry=https://secret.example/'))).toBe('');
});
