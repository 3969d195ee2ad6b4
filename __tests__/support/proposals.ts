// Proposals that no run made, with a checksum that fits: what a propose job could send once it had been taken over.
import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { EMPTY_SUMMARY } from '../../src/journal/summary.js';
import { type Proposal, PROPOSAL_VERSION, saveProposal } from '../../src/proposal/proposal.js';
import { NO_EVIDENCE } from '../../src/verify/evidence.js';
import { temporaryFolder } from './scenario.js';

export function proposalWith(fields: Partial<Proposal>): Proposal {
  return {
    version: PROPOSAL_VERSION,
    id: randomUUID(),
    request: 'comment:1',
    base: 'a'.repeat(40),
    files: [],
    withheld: [],
    title: 'A change',
    summary: '',
    stop: { reason: 'finished', detail: '' },
    evidence: NO_EVIDENCE,
    notes: EMPTY_SUMMARY,
    ...fields,
  };
}

/** Returns the file. The fields need not be valid. */
export function savedProposal(fields: Record<string, unknown>): string {
  const file = path.join(temporaryFolder(), 'proposal.json');
  saveProposal(file, proposalWith(fields));
  return file;
}

export function textFile(file: string, text = 'text\n'): Proposal['files'][number] {
  return { path: file, mode: '100644', text };
}
