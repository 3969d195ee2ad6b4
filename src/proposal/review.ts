// What a review found, as plain data.
import * as z from 'zod';
import { sha256 } from '../text/digest.js';

/** With these, a finding and the hidden copy of its test fit in one comment. */
export const MAX_FINDING_SIZE = { quote: 1500, body: 4000, suggestion: 6000, command: 1000, patchBytes: 12_000 };
export const MAX_FINDINGS = 50;
export const MAX_FILED = 3;
export const MAX_POSTED = { reproduced: 12, others: 3 };

/** A test that was seen to fail, in a form that a later run can repeat. */
export const storedTestSchema = z.object({
  command: z.string(),
  /** Adds the test to the commit. Empty if the command needs nothing new. */
  patch: z.string().max(MAX_FINDING_SIZE.patchBytes),
  /** Those that failed, where the runner names them. */
  tests: z.array(z.object({ id: z.string(), name: z.string() })),
});
export type StoredTest = z.infer<typeof storedTestSchema>;

/** What later runs must know of a finding that was posted. */
export const raisedSchema = z.object({ path: z.string(), quote: z.string().min(1), test: storedTestSchema.optional() });
export type Raised = z.infer<typeof raisedSchema>;

const findingSchema = z.object({
  path: z.string(),
  /** Occurs once in the file, and so gives the lines. */
  quote: z.string().min(1),
  body: z.string(),
  /** Replaces the quote. If there is a proof, it passed with this. */
  suggestion: z.string().optional(),
  /** A hunt has no base. */
  proof: storedTestSchema
    .extend({ output: z.string(), onBase: z.enum(['passes', 'fails', 'unknown']).optional() })
    .optional(),
});
export type ReviewFinding = z.infer<typeof findingSchema>;

export const reviewSchema = z.object({
  /** The last commit that was reviewed, if only what changed since was looked at. */
  since: z.string().optional(),
  findings: z.array(findingSchema).max(MAX_FINDINGS),
  /** The ids of earlier findings whose proofs now pass. */
  fixed: z.array(z.string()),
});
type ProposedReview = z.infer<typeof reviewSchema>;

export const NO_FINDINGS: ProposedReview = { findings: [], fixed: [] };

export function findingId({ path, quote }: Pick<Raised, 'path' | 'quote'>): string {
  return sha256(`${path}\0${quote}`).slice(0, 12);
}

/** The reproduced ones first, each kind in the order in which it was reported. */
export function toPost<Found extends Pick<ReviewFinding, 'proof'>>(findings: readonly Found[]): Found[] {
  return [
    ...findings.filter(({ proof }) => proof).slice(0, MAX_POSTED.reproduced),
    ...findings.filter(({ proof }) => !proof).slice(0, MAX_POSTED.others),
  ];
}

/** A bug may be quoted at another place each time that it is found. The test that shows it then tells. */
export function isSameTest(one: StoredTest | undefined, other: StoredTest | undefined): boolean {
  if (!one || !other) return false;
  if (one.tests.length + other.tests.length === 0) return one.command === other.command && one.patch === other.patch;
  // The same name alone may be chance, as with a scratch test that is always called `test_bug`.
  const added = ({ patch }: StoredTest): string => (patch.match(/^\+(?!\+\+).*/gm) ?? []).join('').replace(/\s+/g, '');
  return added(one) === added(other) && one.tests.some(({ name }) => other.tests.some((test) => test.name === name));
}
