// The text of the run's comment, which is also its job summary.
import type { RunSummary } from '../journal/summary.js';
import type { Inspected } from '../proposal/inspect.js';
import type { Delivery } from '../publish/publish.js';
import * as wording from './wording.js';
import { oneLine } from '../text/clip.js';
import { defuseInline, quoted, withoutClosingKeywords } from '../text/defuse.js';
import { count, paragraphs, shortSha } from '../text/format.js';
import { bullets, code, details, fenced, section } from '../text/markdown.js';

export interface ReportContext {
  triggerPhrase: string;
  hasThread: boolean;
  runUrl?: string;
}

export function progressReport(phase: string, notes: RunSummary, { runUrl }: ReportContext): string {
  return paragraphs(
    `⏳ **Working on it.** ${defuseInline(oneLine(phase, 200))}`,
    wording.checklist(notes.todos),
    wording.footer(notes, runUrl),
  );
}

export function failureReport(message: string, notes: RunSummary, { runUrl }: ReportContext): string {
  return paragraphs(
    '❌ **The run failed.**',
    wording.outputBlock(message, 6000),
    refusals(notes),
    wording.footer(notes, runUrl),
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
    `${list}\n\nTo allow a command, add it to \`allowed_commands\`.`,
  );
}

function approvals({ approvals }: RunSummary, { triggerPhrase, hasThread }: ReportContext): string | undefined {
  const requests = approvals.map(({ id, tool, input }) => {
    const how = hasThread
      ? `To allow it once, comment ${code(`${triggerPhrase} approve ${id}`)}.`
      : 'A run without a thread cannot be approved: allow the call in `permissions`.';
    // Escapes show the characters that would otherwise be invisible to whoever approves.
    const shown = input.replace(
      /[\p{Cf}\p{Default_Ignorable_Code_Point}]/gu,
      (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`,
    );
    return `The agent wants to call ${code(tool)}. ${how}\n\n${fenced(shown, 'json')}`;
  });
  return section('Waiting for approval', paragraphs(...requests));
}

function headline({ result, pull, branch = '', commit = '' }: Delivery, { proposal }: Inspected): string {
  const link = pull ? `[#${pull.number}](${pull.url})` : '';
  switch (result) {
    case 'opened':
      return `**Opened ${link}${pull?.draft ? ' as a draft' : ''}:** ${defuseInline(oneLine(proposal.title, 200))}`;
    case 'updated':
      return `**Pushed ${shortSha(commit)} to ${link}**${pull?.draft ? ', which is a draft' : ''}.`;
    case 'pushed':
      return `**Pushed ${shortSha(commit)} to ${code(branch)}.**`;
    case 'proposed':
      return '**The change is ready as a patch.** Nothing was pushed.';
    case 'answered':
    case 'skipped':
      return `**No change was published.**${pull ? ` ${link} is ${pull.draft ? 'a draft' : 'ready for review'}.` : ''}`;
  }
}

function patchSection(patch: string | undefined, room: number): string | undefined {
  if (!patch) return undefined;
  const inline = `Save this as \`change.patch\`, and run \`git apply change.patch\`.\n\n${fenced(patch, 'diff')}`;
  const elsewhere =
    "The patch does not fit in a comment. The step's `proposal_path` output names a file that holds the whole change, with " +
    '`change.patch` beside it. Upload that folder as an artifact in a later step.';
  return section('Patch', inline.length <= room && !patch.includes('\uFFFD') ? inline : elsewhere);
}

/** `room` is how long the text may be. The model's words and the patch give way, never the harness's findings. */
export function finalReport(
  delivery: Delivery,
  change: Inspected,
  patch: string | undefined,
  frame: ReportContext,
  room: number,
): string {
  const { proposal, files } = change;
  const { notes } = proposal;
  const isJudged = files.length > 0 || proposal.evidence.after.length > 0;
  // A pull request that this run opened shows the evidence itself. Without a thread, this is the only report.
  const isElsewhere = delivery.result === 'opened' && frame.hasThread;
  const canContinue = !wording.isReady(proposal) && proposal.stop.reason !== 'error';
  const opening = paragraphs(
    (files.length > 0 || proposal.stop.reason !== 'error') && headline(delivery, change),
    wording.whyStopped(proposal),
    isJudged && wording.verdict(proposal, delivery.wasRebased),
    ...delivery.remarks,
    (canContinue || (!wording.isReady(proposal) && files.length > 0)) &&
      `To carry on, comment \`${frame.triggerPhrase} continue\`.`,
  );
  const findings = paragraphs(
    approvals(notes, frame),
    wording.checklist(notes.todos),
    !isElsewhere && section('Files', wording.fileList(files)),
    !isElsewhere && section('Checks', wording.checksTable(proposal.evidence)),
    section('Worth a second look', wording.secondLook(proposal, files, delivery.wasRebased ?? false)),
    refusals(notes),
    delivery.ciWaits && `ℹ️ ${wording.CI_WAITS}`,
  );
  const footer = wording.footer(notes, frame.runUrl);
  const left = room - opening.length - findings.length - footer.length - 500;
  const limits = files.length > 0 ? [4000, 500] : [left - 3000, left / 3, left / 8];
  const summary =
    limits.map((limit) => quoted(proposal.summary, Math.max(0, limit))).find((text) => text.length <= left) ?? '';
  return paragraphs(opening, summary, findings, patchSection(patch, left - summary.length), footer);
}
