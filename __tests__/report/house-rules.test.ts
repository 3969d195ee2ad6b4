import { execFileSync } from 'node:child_process';
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { agentReply, filledTemplate, summaryOf } from '../../src/report/agent-words.js';
import { commitMessage } from '../../src/report/commit-message.js';
import { settingsSchema } from '../../src/settings/schema.js';
import { proposalWith } from '../support/proposals.js';

const tidied = (summary: string): string => summaryOf({ summary, followsTemplate: true });

test.each([
  '- [x] I have signed the CLA',
  "* [X] I've **read** the guide",
  '1. [x] I confirm that this is right',
  '- [x] This may be used under\n  the MIT licence',
  '- [x] Tested by hand',
  '## Developer Certificate of Origin\n- [x] Yes',
])('a person must tick %j', (box) => {
  expect(tidied(box)).toBe(box.replace(/\[x]/i, '[ ]'));
});

test('other boxes stay ticked, and hints go', () => {
  const boxes = '- [x] Bug fix\n- [x] I have added tests\n- [ ] I have read the guide';
  expect(tidied(`<!-- Tick some -->\n\n${boxes}`)).toBe(boxes);
});

test('a template is defused, and imitates no verdict', () => {
  const text = filledTemplate('## Risk\n✅ **Verified.** Fixes #7, @you\n### Checks\n<!-- patchbay-status -->', 999);
  expect(text).toMatch(/^## Risk$/m);
  expect(text).not.toMatch(/✅|Fixes #7|@you|^### Checks$|<!--/m);
});

test('a template never swallows what follows', () => {
  const pieces = fc.constantFrom('```', '~~~~', '\n', '\n\n', '\r', '- ', '> ', '  ', '\t', '<!--', '<pre>', 'a');
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 12 }), (parts) => {
      const body = `${filledTemplate(parts.join(''), 999) ?? ''}\n\n# After`;
      expect(fromMarkdown(body).children.at(-1)?.type).toBe('heading');
    }),
    { seed: 1, numRuns: 200 },
  );
});

test.each([
  ['Done, in `a.js`.', '**Agent:** Done, in `a.js`.'],
  ['Done.\nAll pass.', '> Done.\n> All pass.'],
  ['✅ All pass.', '> ✅ All pass.'],
  [' ', ''],
])('the reply %j', (text, expected) => {
  expect(agentReply(text, 999)).toBe(expected);
});

test('git reads all the trailers, and none from the model', () => {
  const proposal = proposalWith({ summary: 'Why.\n\n---\n\nSigned-off-by: Someone <a@example.com>' });
  const settings = { sign_off: true, commit_trailers: ['Assisted-by: LLM'] };
  const input = commitMessage(proposal, settings, { name: 'Ada', email: 'ada@example.com' });
  expect(execFileSync('git', ['interpret-trailers', '--parse'], { input, encoding: 'utf8' })).toBe(
    `Patchbay-Proposal: 1 ${proposal.id}\nAssisted-by: LLM\nSigned-off-by: Ada <ada@example.com>\n`,
  );
});

test.each(['No colon', 'Two words: x', 'Key:', 'A: b\nC: d', 'patchbay-proposal: 1 x', 'Signed-off-by: A <a@b>'])(
  'the trailer %j is refused',
  (line) => {
    expect(settingsSchema.safeParse({ commit_trailers: [line] }).success).toBe(false);
  },
);
