import { expect, test } from '@jest/globals';
import { changesSection, linesSection } from '../../src/context/linked-code.js';
import { issueAt } from '../../src/context/linked-issue.js';
import { issuesClosedBy, linksIn, linkName } from '../../src/context/links.js';

const WEB = 'https://github.example/acme/widgets';
const HOME = { webUrl: WEB, fullName: 'acme/widgets', defaultBranch: 'main' };
const [BEFORE, AT, AFTER] = ['2026-01-01T00:00:00Z', '2026-01-02T00:00:00Z', '2026-01-03T00:00:00Z'];
const mayShow = (path: string): boolean => !path.startsWith('private/');

test.each<[string, string[]]>([
  ['See #2, GH-3 and Acme/Widgets#4.', ['#2', '#3', '#4']],
  [`(${WEB}/pull/5/files) and [this](${WEB}/issues/6#issuecomment-1).`, ['#5', '#6']],
  [`other/repo#2 ${WEB}-fork/issues/3 [#4](https://example.invalid/#5)`, []],
  ['A <!-- #2 --> `#3` ![#4](a.png) &#35;\n\n```\n#5 abc1234\n```', []],
  [`${WEB}/commit/abc1234, \`def5678\`, not defaced or 1234567`, ['commit abc1234', 'commit def5678']],
  [`${WEB}/blob/abc1234/a%20b.js#L9C2-L3.`, ['abc1234:a b.js:3-9']],
  [`${WEB}/blob/main/app/(shop)/a.js?plain=1#L2`, [':app/(shop)/a.js:2-2']],
  [`${WEB}/blob/refs/pull/1/head/a.js ${WEB}/blob/main/a%2F..%2Fb ${WEB}/blob/main/%E0`, []],
])('linksIn(%j)', (text, names) => {
  expect(linksIn(text, HOME).map(linkName)).toEqual(names);
});

test('issuesClosedBy takes only visible closing keywords of this repository', () => {
  const text = `Fixes #1, closes: ${WEB}/issues/2. See #3. Fixes a/b#4 <!-- fixes #5 --> \`fixes #6\``;

  expect(issuesClosedBy(text, HOME)).toEqual([1, 2]);
});

test('issueAt gives the title of the time, and no text that was edited since', () => {
  const renames = [{ createdAt: AFTER, previousTitle: 'Old' }];
  const record = { number: 1, title: 'New', body: 'Text', isPull: false, createdAt: BEFORE, editedAt: AFTER, renames };

  expect(issueAt(record, AT)).toMatchObject({ title: 'Old', body: expect.stringContaining('Left out') });
  expect(issueAt(record, AFTER)).toMatchObject({ title: 'New', body: 'Text' });
});

test('a linked change shows no path that may not be read, under either of its names', () => {
  const files = [
    { filename: 'a.js', patch: '+kept' },
    { filename: 'private/b', patch: '+UNSEEN' },
    { filename: 'c.js', previous_filename: 'private/c', patch: '+UNSEEN' },
  ];

  const text = changesSection({ commit: 'abc' }, { message: 'Why', files }, (same) => same).render(2000, mayShow);

  expect(text).toContain('+kept');
  expect(text).not.toMatch(/UNSEEN|private/);
});

test('a permalink gives its lines, unless the path may not be read', () => {
  const render = (path: string): string =>
    linesSection({ kind: 'file', path, from: 2, to: 3 }, 'abc', 'a\r\nb\r\nc\r\nd\r\n').render(2000, mayShow);

  expect(render('a.js')).toContain('>\n2| b\n3| c\n</file>');
  expect(render('private/a')).toBe('[Left out: a link to a path that may not be read.]');
});
