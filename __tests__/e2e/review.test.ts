import { describe, expect, test } from '@jest/globals';
import { LAST_PATH, lastOf, PROOF_PATH, PROVEN, RIGHT, underReview } from '../support/findings.js';
import { answer, FINISH, FIX, FIXED_SOURCE, pageTest, scenario, SOURCE_PATH, writeFile } from '../support/index.js';

describe('/agent review', () => {
  test('posts a reproduced finding with its test, its failure and a suggestion that passed, and pushes nothing', async () => {
    const { s, pull, review } = await underReview();
    const head = s.repository.sha(pull.head);

    const run = await review(PROVEN);

    expect(run.outputs.result).toBe('reviewed');
    expect(run.model.prompt).toContain('Mind the empty list.');
    expect(run.writes.filter(({ route }) => route.includes('git:'))).toEqual([]);
    expect(s.reviews.all).toMatchObject([{ state: 'COMMENTED', commit: head }]);
    expect(s.reviews.threads).toMatchObject([{ path: LAST_PATH, line: 2 }]);
    const [, line] = lastOf(RIGHT).split('\n');
    for (const part of ['**Reproduced.**', 'passes on the base', `suggestion\n${line}\n`, PROOF_PATH, 'not the last'])
      expect(s.reviews.comments[0]?.body).toContain(part);
  });
});

describe('/agent reproduce', () => {
  test('shows a test that fails, undoes a fix, and a later fix starts from the test', async () => {
    const s = await scenario({ files: { 'test/pages.test.js': pageTest(20, 10, 2) } });
    const failing = writeFile('test/pages.test.js', pageTest(21, 10, 3));
    const read = { calls: [{ name: 'read_file', input: { path: 'test/pages.test.js' } }] };

    const run = await s.run([read, failing, FIX, answer('It rounds down.')], {
      event: s.events.comment('/agent reproduce'),
    });

    expect([run.outputs.result, s.forge.pulls]).toEqual(['answered', []]);
    expect(run.comment).toMatch(/\*\*Reproduced at [^]*pageCount\(21, 10\)[^]*wrong count/);

    const fix = await s.run([FIX, FINISH]);
    expect(fix.outputs).toMatchObject({ result: 'opened', verification: 'fail_then_pass' });
    expect(s.repository.text(s.pull.head, 'test/pages.test.js')).toBe(pageTest(21, 10, 3));
    expect(s.repository.text(s.pull.head, SOURCE_PATH)).toBe(FIXED_SOURCE);
  });
});
