import { expect, test } from '@jest/globals';
import { fileMap, outline } from '../../src/workspace/outline.js';

const numberedFiles = (name: (index: number) => string): string[] =>
  Array.from({ length: 500 }, (_, index) => name(index));

test('shows a small repository whole', () => {
  expect(outline(['src/a.js', 'README.md', 'src/b.js'], 100)).toBe('./: README.md\nsrc/: a.js b.js');
});

test('gives up file names before folders', () => {
  expect(outline([...numberedFiles((n) => `big/${n}.js`), 'src/a.js'], 50)).toBe(
    'big/: 0.js 1.js 2.js 3.js (+496)\nsrc/: a.js',
  );
});

test('gives up deep folders first, and says so', () => {
  expect(outline([...numberedFiles((n) => `a/${n}/x.js`), 'z/x.js'], 10)).toBe('z/: (+1)\n(500 more folders)');
});

test('the first map folds fixtures and generated files', () => {
  const files = [...numberedFiles((n) => `test/fixtures/${n}/a.json`), 'dist/a.js', 'src/distance/a.js'];
  expect(fileMap(files, 500)).toBe('src/distance/: a.js\ntest/fixtures/: (+500)\ndist/: (+1)');
});
