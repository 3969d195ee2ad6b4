import { describe, expect, test } from '@jest/globals';
import { reviewsAtRequest, reviewSection } from '../../src/context/pull-request.js';
import { diffSection } from '../../src/engine/prompt/diff-section.js';
import type { ReviewThread } from '../../src/github/review-threads.js';
import type { Request } from '../../src/task/request.js';
import type { Task } from '../../src/engine/task.js';

type Comment = ReviewThread['comments'][number];
const [BEFORE, AT, AFTER] = ['2026-01-01T00:00:00Z', '2026-01-02T00:00:00Z', '2026-01-03T00:00:00Z'];
const always = (): boolean => true;

function thread(id: number, ...comments: Partial<Comment>[]): ReviewThread {
  const place = { path: 'a.js', hunk: '@@ -1 +1 @@\n+line\n'.repeat(200), isResolved: false, isOutdated: false };
  const filled = comments.map((more) => ({ id, body: 'Text.', createdAt: BEFORE, isMinimized: false, ...more }));
  return { nodeId: `T${id}`, ...place, comments: filled };
}

const fileDiff = (name: string, added: string): string =>
  `diff --git a/${name} b/${name}\n--- a/${name}\n+++ b/${name}\n@@ -0,0 +1 @@\n+${added}\n`;

test("reviewsAtRequest drops what is later, edited or hidden, but not the request's own review", () => {
  const threads = [
    thread(1, { body: 'earlier' }, { body: 'later reply', createdAt: AFTER }),
    thread(2, { body: 'edited', editedAt: AFTER }),
    thread(3, { body: 'hidden', isMinimized: true }),
    thread(4, { body: 'same review', createdAt: AFTER, review: 9 }),
  ];
  const request = { at: AT, source: { kind: 'review_comment', id: 5, review: 9 } } as Request;

  const atRequest = reviewsAtRequest({ threads, summaries: [] }, request);

  expect(atRequest.threads.flatMap(({ comments }) => comments.flatMap(({ body }) => body || []))).toEqual([
    'earlier',
    'same review',
  ]);
});

test('reviewSection keeps to its budget, puts owed threads first and says what it left out', () => {
  const threads = Array.from({ length: 300 }, (_, id) => thread(id, { body: `ReviewComment ${id}.` }));
  const task = { threads: [{ id: 7, comments: [7], isOwed: true }] } as Task;

  const text = reviewSection({ threads, summaries: [] }, task).render(10_000, always);

  expect(text.length).toBeLessThan(10_300);
  expect(text.match(/ReviewComment \d+/g)?.slice(0, 2)).toEqual(['ReviewComment 7', 'ReviewComment 299']);
  expect(text).toMatch(/Left out for length: \d+ threads/);
});

describe('diffSection', () => {
  test('names every file, and leaves out the large and the generated', () => {
    const diff = fileDiff('huge.js', 'x'.repeat(9000)) + fileDiff('yarn.lock', 'locked') + fileDiff('small.js', 'kept');

    const text = diffSection(diff, []).render(2000, always);

    expect(text).toMatch(/huge\.js, yarn\.lock, small\.js[^]*\+kept[^]*2 files are left out/);
    expect(text).not.toMatch(/xxx|locked/);
  });

  test('shows nothing of a hidden file, even under a new name', () => {
    const moved = 'diff --git a/.env b/b\nrename from .env\nrename to b\n--- a/.env\n+++ b/b\n@@ -1 +1 @@\n+private\n';

    const text = diffSection(fileDiff('.env', 'private') + moved, []).render(2000, (path) => path !== '.env');

    expect(text).not.toMatch(/private|\.env/);
  });

  test('lists the files when GitHub makes no diff', () => {
    expect(diffSection(undefined, ['a.js', 'b.js']).render(2000, always)).toContain('a.js, b.js');
  });
});

test('a thread on several lines comes with its range and all of those lines', () => {
  const hunk = Array.from({ length: 29 }, (_, index) => `-was\n+line ${index + 1}`).join('\n');
  const threads = [{ ...thread(1, {}), hunk, startLine: 17, line: 29 }];

  const text = reviewSection({ threads, summaries: [] }, {} as Task).render(10_000, always);

  expect(text).toContain('lines="17-29"');
  expect(text).toContain('<diff>\n+line 17\n');
});
