import { expect, test } from '@jest/globals';
import { registriesIn, registriesOf } from '../../src/project/registries.js';
import { filesOf } from '../support/repository-files.js';

test.each([
  ['registry=https://npm.example/\n@acme:registry=http://acme.example:4873', ['npm.example:443', 'acme.example:4873']],
  ['npmRegistryServer: "https://yarn.example"\r\n', ['yarn.example:443']],
  ['[global]\nextra-index-url =\n  https://a.example/simple\n  http://b.example', ['a.example:443', 'b.example:80']],
  ['-i https://user:word@pip.example/simple\npytest', ['pip.example:443']],
  ['[registries.acme]\nindex = "sparse+https://crates.example/"', ['crates.example:443']],
  ["source 'https://gems.example'", ['gems.example:443']],
  ['GOPROXY=https://a.example,https://b.example|direct', ['a.example:443', 'b.example:443']],
  ['maven { url = uri("https://maven.example/releases") }', ['maven.example:443']],
  [
    '<project><url>https://home.example</url><repository><url>https://maven.example</url></repository></project>',
    ['maven.example:443'],
  ],
  [
    '<configuration><packageSources><add value="https://nuget.example/v3" /></packageSources></configuration>',
    ['nuget.example:443'],
  ],
  ['# registry=https://old.example\n; registry=https://older.example', []],
  ['homepage = "https://home.example"', []],
  ['registry=https://a.example:port/', []],
])('the registries in %j', (text, expected) => {
  expect(registriesIn(text)).toEqual(expected);
});

test('only settings name registries, and not those of a fixture', async () => {
  const files = filesOf({
    'web/.npmrc': 'registry=https://a.example',
    'test/fixtures/.npmrc': 'registry=https://b.example',
    'README.md': 'registry=https://c.example',
  });
  expect(await registriesOf(files)).toEqual(['a.example:443']);
});
