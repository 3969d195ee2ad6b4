import fs from 'node:fs';
import * as z from 'zod';
import { stopReasonSchema } from '../journal/events.js';
import { runSummarySchema } from '../journal/summary.js';
import { keepStart } from '../text/clip.js';
import { checksumOf } from '../text/digest.js';
import { UserError } from '../text/errors.js';
import { withBytesOf } from '../text/file-bytes.js';
import { writeJson } from '../text/json-file.js';
import { pullUpdateSchema } from '../tools/builtin/update-pull-request.js';
import { culpritSchema, evidenceSchema } from '../verify/evidence.js';
import { isGitFolder } from '../workspace/paths.js';
import { reviewSchema } from './review.js';
import { setupSchema } from './setup.js';
import { version1Evidence } from './version-1.js';

export const PROPOSAL_VERSION = 3;
export const MAX_FILES = 10_000;
const MAX_PROPOSAL_MB = 100;

const commit = z.string().regex(/^[\da-f]{40}$/);
const isSafeComponent = (part: string): boolean => !['', '.', '..'].includes(part) && !isGitFolder(part);

export function isPublishablePath(path: string): boolean {
  return (
    path.length <= 4096 && !/[\0\uFFFD]/.test(path) && path.isWellFormed() && path.split('/').every(isSafeComponent)
  );
}

const path = z.string().refine(isPublishablePath, 'is not a path inside a repository');
const mode = z.enum(['100644', '100755', '120000']);

const fileSchema = z.union([
  z.strictObject({ path, mode, text: z.string() }),
  z.strictObject({ path, mode, base64: z.string().regex(/^[\w+/=]*$/) }),
  z.strictObject({ path, deleted: z.literal(true) }),
]);
export type ProposedFile = z.infer<typeof fileSchema>;

const withheldSchema = z.object({ path: z.string(), reason: z.string() });
export type Withheld = z.infer<typeof withheldSchema>;

/** All that a run produced, as plain data. It is also the checkpoint, and what passes from one job to another. */
const proposalSchema = z.object({
  version: z.literal(PROPOSAL_VERSION),
  id: z.uuid(),
  request: z.string(),
  base: commit,
  /** If set, `files` are measured from git's own merge of this commit into `base`. */
  merge: commit.optional(),
  files: z
    .array(fileSchema)
    .max(MAX_FILES)
    .refine((files) => new Set(files.map(({ path }) => path)).size === files.length, 'names a file twice'),
  withheld: z.array(withheldSchema),
  title: z.string(),
  /** The request asked for a new title, so this one replaces that of the agent's pull request. */
  replacesTitle: z.boolean().optional(),
  /** The model gave the title, which is otherwise a stand-in. */
  isTitled: z.boolean().optional(),
  pullUpdate: pullUpdateSchema.optional(),
  summary: z.string(),
  /** The summary is the repository's pull request template, filled in. */
  followsTemplate: z.boolean().optional(),
  stop: z.object({ reason: stopReasonSchema, detail: z.string() }),
  evidence: evidenceSchema,
  review: reviewSchema.optional(),
  culprit: culpritSchema.optional(),
  /** The task's `unless` passes on the base, so its open pull request is to be closed. */
  isNeedless: z.boolean().optional(),
  /** Only from `setup`, whose proposal has no files: the publisher writes the settings file from this. */
  setup: setupSchema.optional(),
  notes: runSummarySchema,
  /** It was made under a daily cap, so whoever publishes it counts its cost, with a cap of its own or without. */
  hasDailyCap: z.boolean().optional(),
});
export type Proposal = z.infer<typeof proposalSchema>;

const upgraded = z.number().transform(() => PROPOSAL_VERSION as typeof PROPOSAL_VERSION);
const EARLIER_SCHEMAS = new Map<unknown, z.ZodType<Proposal>>([
  [1, proposalSchema.extend({ version: upgraded, evidence: version1Evidence })],
  // It has no `notes.heldUsd`.
  [2, proposalSchema.extend({ version: upgraded })],
]);

export function saveProposal(file: string, proposal: Proposal): void {
  writeJson(file, { ...proposal, sha256: checksumOf(proposal) });
}

/** Nothing if it is no JSON object, or is nested too deeply to be walked. */
function readWithChecksum(file: string): { content: Record<string, unknown>; isIntact: boolean } | undefined {
  const text = withBytesOf(file, (bytes) => bytes.toString()).replace(/^\uFEFF/, '');
  try {
    const { sha256: checksum, ...content } = z.looseObject({}).parse(JSON.parse(text));
    return { content, isIntact: checksum === checksumOf(content) };
  } catch {
    return undefined;
  }
}

/** The checksum finds damage and careless edits. It is no signature, so the content is never trusted either. */
export function loadProposal(file: string): Proposal {
  const refusal = (why: string, remedy = 'Run the propose job again.'): UserError =>
    new UserError(`The proposal at ${file} was refused: ${why}. ${remedy}`);
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile())
    throw refusal(
      'there is no such file',
      "If the propose job failed, its log says why. Otherwise download that job's artifact, and name its file in proposal_path.",
    );
  if (stats.size > MAX_PROPOSAL_MB * 2 ** 20)
    throw refusal(`it is larger than ${MAX_PROPOSAL_MB} MB`, 'Ask for a smaller change.');

  const read = readWithChecksum(file);
  if (!read) throw refusal('it is damaged, and is not a JSON object');
  const { content, isIntact } = read;
  if (typeof content.version === 'number' && content.version > PROPOSAL_VERSION) {
    throw refusal(`its format is version ${content.version}`, 'Use the same release of Patchbay in both jobs.');
  }
  if (!isIntact) throw refusal('it was damaged or altered, and no longer matches its checksum');
  const parsed = (EARLIER_SCHEMAS.get(content.version) ?? proposalSchema).safeParse(content);
  if (!parsed.success) throw refusal(`it is not valid (${keepStart(z.prettifyError(parsed.error), 500)})`);
  return parsed.data;
}
