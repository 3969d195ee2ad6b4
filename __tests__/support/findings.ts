// A pull request that brings in a defect, and the model's ways of reporting it.
import type { Pull } from '../../src/demo/github/forge.js';
import { answer, type Script, type Turn, use } from '../../src/demo/model/script.js';
import { FIXED_SOURCE, SOURCE_PATH } from './project.js';
import { type Run, type RunOptions, type Scenario, scenario } from './scenario.js';
import { writeFile } from './turns.js';

export const LAST_PATH = 'src/last.js';
export const RIGHT = 'items[items.length - 1]';
export const WRONG = 'items[items.length - 2]';
export const lastOf = (expression: string): string => `// The last item.\nexports.last = (items) => ${expression};\n`;

export const PROOF_PATH = 'test/last.test.js';
export const PROOF = `node ${PROOF_PATH}`;
export const WRITE_PROOF = writeFile(
  PROOF_PATH,
  "require('node:assert').equal(require('../src/last.js').last([1, 2]), 2, 'not the ' + 'last');\n",
);
export const DONE = answer('I read the change.');

export const finding = (more?: Record<string, string>): Turn =>
  use('report_finding', { path: LAST_PATH, quote: WRONG, body: 'It gives the one before.', ...more });
export const PROVEN: Turn[] = [WRITE_PROOF, finding({ proof: PROOF, suggestion: RIGHT }), DONE];

export interface UnderReview {
  s: Scenario;
  pull: Pull;
  review: (script: Script, options?: RunOptions) => Promise<Run>;
}

export async function underReview(fields: Partial<Pull> = {}): Promise<UnderReview> {
  const files = { [SOURCE_PATH]: FIXED_SOURCE, [LAST_PATH]: lastOf(RIGHT), 'REVIEW.md': 'Mind the empty list.\n' };
  const s = await scenario({ files });
  const pull = s.openPull({ [LAST_PATH]: lastOf(WRONG) }, fields);
  const review: UnderReview['review'] = (script, options) =>
    s.run(script, { event: options?.event ?? s.events.comment('/agent review', { on: pull }), ...options });
  return { s, pull, review };
}
