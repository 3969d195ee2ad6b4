import { readMarker, writeMarker } from '../github/markers.js';
import type { ChangedFile } from '../git/changed-files.js';
import type { Proposal } from '../proposal/proposal.js';
import { quoted } from '../text/defuse.js';
import { paragraphs, shortSha } from '../text/format.js';
import { details, section } from '../text/markdown.js';
import { fileList, reviewWarnings } from './changed-files.js';
import { checksTable, isReady, verdict } from './checks.js';
import { checklist, CI_WAITS, footer, LONGEST_BODY, whyStopped } from './run-status.js';

export interface BodyFacts {
  proposal: Proposal;
  files: readonly ChangedFile[];
  commit: string;
  /** Names the change, so that it is known again if it is turned down. */
  fingerprint: string;
  wasRebased: boolean;
  /** Why it is here, such as `Closes #1`. */
  purpose?: string;
  ciWaits: boolean;
  triggerPhrase: string;
  runUrl?: string;
}

const LONGEST_SUMMARY = 8000;
const REMEMBERED_CHANGES = 20;

/** A part of the body that each run replaces. Whatever is outside these, a person's edits too, is kept. */
const block = (name: string, content: string): string =>
  `<!-- patchbay-${name} -->\n\n${content}\n\n<!-- /patchbay-${name} -->`;

const blockPattern = (name: string): RegExp =>
  new RegExp(`^<!-- patchbay-${name} -->([^]*?)^<!-- /patchbay-${name} -->`, 'm');

/** Passing checks stay on record, folded, when a later commit's take their place: they may be the proof of the fix. */
function earlierChecks(body: string): string | undefined {
  const hasPassed = /^✅/m.test(blockPattern('status').exec(body)?.[1] ?? '');
  const results = blockPattern('checks').exec(body)?.[1]?.replace('### Checks', '').trim();
  return hasPassed && results ? details('The checks on the commit before', results) : undefined;
}

function withBlock(body: string, name: string, content: string): string {
  const pattern = blockPattern(name);
  return pattern.test(body)
    ? body.replace(pattern, () => block(name, content))
    : paragraphs(body, block(name, content));
}

function status({ proposal, wasRebased, ciWaits, triggerPhrase }: BodyFacts): string {
  const isUnfinished = proposal.stop.reason !== 'finished';
  return paragraphs(
    !isReady(proposal) && `**Not ready to merge.** To carry on, comment \`${triggerPhrase} continue\`.`,
    whyStopped(proposal),
    isUnfinished && checklist(proposal.notes.todos),
    verdict(proposal, wasRebased),
    ciWaits && `ℹ️ ${CI_WAITS}`,
  );
}

function checks({ proposal, commit }: BodyFacts): string {
  const results = checksTable(proposal.evidence);
  return section('Checks', results && `Run by the harness, for ${shortSha(commit)}.\n\n${results}`) ?? '';
}

function changeDescription({ proposal, files }: BodyFacts, limit: number): string {
  const summary = quoted(proposal.summary, limit);
  return paragraphs(
    summary && `In the agent's words:\n\n${summary}`,
    files.length > 0 && `Files changed:\n\n${fileList(files)}`,
  );
}

function warningsAndFooter({ proposal, files, wasRebased, runUrl }: BodyFacts): string {
  return paragraphs(
    section('Worth a second look', reviewWarnings(proposal, files, wasRebased)),
    footer(proposal.notes, runUrl),
  );
}

export function newPullBody(facts: BodyFacts): string {
  const marker = writeMarker({ kind: 'pull', proposal: facts.proposal.id, changes: [facts.fingerprint] });
  const bodyWith = (limit: number): string =>
    paragraphs(
      marker,
      facts.purpose,
      block('status', status(facts)),
      section('What changed and why', changeDescription(facts, limit)),
      block('checks', checks(facts)),
      warningsAndFooter(facts),
    );
  const body = bodyWith(LONGEST_SUMMARY);
  return body.length <= LONGEST_BODY ? body : bodyWith(500).slice(0, LONGEST_BODY).toWellFormed();
}

/** Nothing if the body has no room left: the run's comment says the same. */
export function updatedPullBody(existing: string, facts: BodyFacts): string | undefined {
  const earlier = readMarker(existing);
  const known = earlier?.kind === 'pull' ? earlier : { proposal: '', changes: [] };
  const changes = [...new Set([...known.changes, facts.fingerprint])].slice(-REMEMBERED_CHANGES);
  const text = earlier ? existing.replace(/^.*?-->\s*/, '') : existing;
  const current = paragraphs(
    writeMarker({ kind: 'pull', proposal: known.proposal, changes }),
    withBlock(withBlock(text, 'status', status(facts)), 'checks', checks(facts)),
  );
  const heading = `Added in ${shortSha(facts.commit)}`;
  const isNews =
    facts.files.length > 0 &&
    !existing.includes(`### ${heading}`) &&
    !existing.includes(`for ${shortSha(facts.commit)}.`);
  const longer = isNews
    ? paragraphs(
        current,
        section(heading, changeDescription(facts, LONGEST_SUMMARY / 2)),
        earlierChecks(existing),
        warningsAndFooter(facts),
      )
    : current;
  return [longer, current].find((body) => body.length <= LONGEST_BODY);
}
