// The text of the run's comment, which is also its job summary.
import type { RunSummary } from '../journal/summary.js';
import type { Inspected } from '../proposal/inspect.js';
import type { Proposal } from '../proposal/proposal.js';
import { oneLine } from '../text/clip.js';
import { defuseInline, withoutClosingKeywords } from '../text/defuse.js';
import { count, dollars, paragraphs, shortSha } from '../text/format.js';
import { bullets, code, details, fenced, section } from '../text/markdown.js';
import { agentReply, summaryOf } from './agent-words.js';
import { fileList, reviewWarnings } from './changed-files.js';
import { checksTable } from './checks-table.js';
import { markerlessSection } from './markerless.js';
import { outputBlock } from './output-block.js';
import { patchSection, type ReportedPatch } from './patch.js';
import type { PublishResult } from './publish-result.js';
import { runAccount } from './review.js';
import { checklist, footer, whyStopped } from './run-status.js';
import { offerOfSetup } from './setup-offer.js';
import { SETTINGS_UNCHANGED } from './setup.js';
import { isReady, verdictHeadline, verdictText } from './verdict-text.js';

interface ReportContext {
  triggerPhrase: string;
  /** The request came from an issue or pull request, where people can answer. */
  hasIssue: boolean;
  runUrl?: string;
}

export const STARTING = 'Starting.';

export function progressReport(phase: string, runSummary: RunSummary, runUrl: string): string {
  return paragraphs(
    `⏳ **Working on it.** ${defuseInline(oneLine(phase, 200))}`,
    checklist(runSummary.todos),
    footer(runSummary, runUrl),
  );
}

export function failureReport(message: string, runSummary: RunSummary, runUrl: string): string {
  return paragraphs(
    '❌ **The run failed.**',
    outputBlock(message, 6000),
    refusals(runSummary),
    footer(runSummary, runUrl),
  );
}

function refusals({ refused }: RunSummary): string | undefined {
  if (refused.length === 0) return undefined;
  const list = withoutClosingKeywords(
    bullets(
      refused.map((call) => code(call, 200)),
      20,
    ),
  );
  return details(
    `${count(refused.length, 'call')} refused`,
    `${list}\n\nIf the work needs one of these programs, add it to \`allowed_commands\`. Shell syntax cannot be allowed.`,
  );
}

function approvals({ approvals }: RunSummary, { triggerPhrase, hasIssue }: ReportContext): string | undefined {
  const requests = approvals.map(({ id, tool, input }) => {
    const how = hasIssue
      ? `To allow it once, comment ${code(`${triggerPhrase} approve ${id}`)}.`
      : 'A run without an issue or pull request cannot be approved: allow the call in `permissions`.';
    // Escapes show the characters that would otherwise be invisible to whoever approves.
    const shown = input.replace(
      /[\p{Cf}\p{Default_Ignorable_Code_Point}]/gu,
      (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`,
    );
    return `The agent wants to call ${code(tool)}. ${how}\n\n${fenced(shown, 'json')}`;
  });
  return section('Waiting for approval', paragraphs(...requests));
}

function headline(
  { result, pull, branch = '', commit = '', updated = [] }: PublishResult,
  { proposal }: Inspected,
): string {
  const link = pull ? `[#${pull.number}](${pull.url})` : '';
  switch (result) {
    case 'opened':
      return `**Opened ${link}${pull?.draft ? ' as a draft' : ''}:** ${defuseInline(oneLine(proposal.title, 200))}`;
    case 'updated':
      return `**Pushed ${shortSha(commit)} to ${link}**${pull?.draft ? ', which is a draft' : ''}.`;
    case 'pushed':
      return `**Pushed ${shortSha(commit)} to ${code(branch)}.**`;
    case 'proposed':
      return '**The change is a patch.** Nothing was pushed.';
    case 'answered':
    case 'skipped':
      if (updated.length > 0) return `**Updated ${updated.join(' and ')}.** No file was changed.`;
      return `**No change was published.**${pull ? ` ${link} is ${pull.draft ? 'a draft' : 'ready for review'}.` : ''}`;
  }
}

/** A tick stays a tick when another test joins its proof. */
function isSameVerdict(now: string, before = ''): boolean {
  return now === before || (now.startsWith('✅') && before.startsWith('✅'));
}

/** For a later round on the agent's own pull request. Nothing if there is more to say than its description has. */
export function roundReport(published: PublishResult, change: Inspected, context: ReportContext): string | undefined {
  const { verdict, explanations, updated = [], commit } = published;
  const { proposal } = change;
  const { notes, stop, title } = proposal;
  // Only a commit's summary goes into the description.
  const words = commit ? defuseInline(oneLine(title, 80)) : agentReply(summaryOf(proposal), Infinity);
  if (
    !verdict?.now ||
    explanations.length + notes.approvals.length > 0 ||
    words.length > 160 ||
    change.markerless?.length
  )
    return undefined;
  return paragraphs(
    `${headline(published, change)}${commit ? ` ${words}` : ''}`,
    !commit && words,
    commit && updated.length > 0 && `Updated ${updated.join(' and ')} too.`,
    `The verdict ${isSameVerdict(verdict.now, verdict.before) ? 'is the same' : 'has changed'}: ${verdict.now.length > 160 ? `${verdict.now.split(' ')[0]} See the description.` : verdict.now}`,
    stop.reason !== 'finished' && '**The run stopped early.** The description says why.',
    !isReady(proposal) && `To carry on, comment \`${context.triggerPhrase} continue\`.`,
    `<sub>Patchbay · Cost: ${dollars(notes.costUsd)}${context.runUrl ? ` · [job log](${context.runUrl})` : ''}</sub>`,
  );
}

/** For a job that publishes no change. */
export function briefReport(
  proposal: Proposal,
  { intro, rest }: { intro?: string; rest?: string },
  context: ReportContext,
): string {
  const { notes } = proposal;
  return paragraphs(
    intro,
    whyStopped(proposal),
    runAccount(proposal),
    approvals(notes, context),
    rest,
    refusals(notes),
    footer(notes, context.runUrl),
  );
}

/** `room` is how long the text may be. The model's words and the patch give way, never the harness's findings. */
export function finalReport(
  published: PublishResult,
  change: Inspected,
  patch: ReportedPatch | undefined,
  context: ReportContext,
  room: number,
): string {
  const { proposal, files } = change;
  const runSummary = proposal.notes;
  const isJudged = files.length > 0 || proposal.evidence.checks.length > 0;
  // A pull request that this run opened shows the evidence itself. Without an issue, this is the only report.
  const isElsewhere = published.result === 'opened' && context.hasIssue;
  const failedOutright = files.length === 0 && proposal.stop.reason === 'error';
  const { setup, stop, withheld } = proposal;
  // A search that ended by itself has nothing to carry on with.
  const mayContinue = !failedOutright && (setup ? stop.reason !== 'finished' : !isReady(proposal));
  const intro = paragraphs(
    !failedOutright && headline(published, change),
    whyStopped(proposal),
    setup?.accepted && files.length + withheld.length === 0 && SETTINGS_UNCHANGED,
    setup && !failedOutright && (isElsewhere ? verdictHeadline : verdictText)(proposal),
    !setup && isJudged && verdictText(proposal, published.wasRebased),
    isJudged && offerOfSetup(proposal, `comment \`${context.triggerPhrase} setup\``),
    ...published.explanations,
    mayContinue && `To carry on, comment \`${context.triggerPhrase} continue\`.`,
    markerlessSection(change.markerless ?? []),
    section('Worth a second look', reviewWarnings(proposal, files, published.wasRebased ?? false)),
  );
  const findings = paragraphs(
    approvals(runSummary, context),
    checklist(runSummary.todos),
    !isElsewhere && section('Files', fileList(files)),
    !isElsewhere && section('Checks', checksTable(proposal.evidence)),
    refusals(runSummary),
    published.ciNote && `ℹ️ ${published.ciNote}`,
  );
  const lastLine = footer(runSummary, context.runUrl);
  const left = room - intro.length - findings.length - lastLine.length - 500;
  const limits = files.length > 0 ? [4000, 500] : [left - 3000, left / 3, left / 8];
  const words = summaryOf(proposal);
  const summary =
    limits.map((limit) => agentReply(words, Math.max(0, limit))).find((text) => text.length <= left) ?? '';
  return paragraphs(
    intro,
    summary,
    findings,
    patch && patchSection(patch, proposal.merge, left - summary.length),
    lastLine,
  );
}
