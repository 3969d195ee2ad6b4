// CI's result, beside the verdict of the harness's own checks. It is put in and taken out again without the proposal.
import type { CiRecord, Standing } from '../github/markers.js';
import type { Proposal } from '../proposal/proposal.js';
import { oneLine } from '../text/clip.js';
import { defuseInline } from '../text/defuse.js';
import { paragraphs, shortSha } from '../text/format.js';
import { code, codeList } from '../text/markdown.js';
import { isTesting } from '../verify/verdict/runs.js';
import { verdictOf } from '../verify/verdict/verdict.js';

const CI_LINE = /^(?:❌|ℹ️) \*\*CI .*\n*|^ℹ️ This was pushed with `GITHUB_TOKEN`.*\n*/gmu;
const WITHOUT_TICK = "⚠️ In Patchbay's sandbox: ";
const FOR_A_DRAFT =
  /^(?:\*\*Not ready to merge\.\*\* To carry on|To have Patchbay find commands[^`\n]*), comment `[^`\n]*`\.\s*/gm;
/** Another service chooses its own address. */
const PLAIN_URL = /^https?:\/\/[\w.:/?=&%#~+-]{1,500}$/;

export const isRed = (ci: CiRecord | undefined): boolean => ci?.result === 'red' || ci?.result === 'red on the base';

export function linkTo({ name, url = '' }: CiRecord['links'][number]): string {
  const text = defuseInline(oneLine(name, 100)).replaceAll(']', '\\]');
  return PLAIN_URL.test(url) ? `[${text}](${url})` : text;
}

/** CI has judged what the checks could not. */
export function isJudgedByCi({ result, commit, missing = [] }: CiRecord, standing: Standing | undefined): boolean {
  return result === 'passed' && standing?.commit === commit && standing.awaits !== undefined && missing.length === 0;
}

function meaningOfPass(ci: CiRecord, standing: Standing): string {
  if (isJudgedByCi(ci, standing)) return ' It has judged what the checks below could not.';
  if (ci.missing?.length)
    return ` But ${codeList(ci.missing, 5)} was not seen to pass there, so the change is still not judged.`;
  return standing.hasFailed ? " The checks fail in Patchbay's sandbox, so the two disagree." : '';
}

export function ciLine(ci: CiRecord, ofAnyCommit?: Standing): string | undefined {
  const standing = ofAnyCommit?.commit === ci.commit ? ofAnyCommit : undefined;
  const where = `for ${shortSha(ci.commit)}: ${ci.links.map(linkTo).join(', ')}.`;
  switch (ci.result) {
    case 'red':
      return `❌ **CI failed** ${where}${standing?.hasPassed ? " The checks passed in Patchbay's sandbox, so the two disagree." : ''}`;
    case 'red on the base':
      return `❌ **CI failed** ${where} It fails in the same way on ${code(ci.base)} too, so no repair was tried.`;
    case 'passed':
      return `ℹ️ **CI passed** ${where}${standing ? meaningOfPass(ci, standing) : ''}`;
    case 'held':
      return `ℹ️ **CI waits** until someone with write access approves it, ${where}`;
    case 'unfinished':
      return undefined;
  }
}

/** The line as it is under the other result. */
export const otherForm = (line: string): string =>
  line.startsWith(WITHOUT_TICK) ? line.replace(WITHOUT_TICK, '✅ ') : line.replace(/^✅ /u, WITHOUT_TICK);

/** The text of a description's status, which may hold an earlier result. */
export function statusWithCi(status: string, ci: CiRecord, standing: Standing | undefined): string {
  const own = status.replace(CI_LINE, '').replace(WITHOUT_TICK, '✅ ').trim();
  const shown = isRed(ci) ? own.replace(/^✅ /mu, WITHOUT_TICK) : own;
  return paragraphs(ciLine(ci, standing), isJudgedByCi(ci, standing) ? shown.replace(FOR_A_DRAFT, '').trim() : shown);
}

/** The jobs that CI must be seen to pass, if only they stand between finished work and a review. */
function jobsAwaited(proposal: Proposal): string[] | undefined {
  const { evidence, setup } = proposal;
  const { verification, obstacles } = verdictOf(proposal);
  if (setup || verification !== 'inconclusive') return undefined;
  const unjudged = (evidence.steps ?? []).filter(({ mayCheck }) => mayCheck);
  const hindered = obstacles.flatMap((obstacle) =>
    'check' in obstacle ? obstacle.check : evidence.checks.filter(isTesting),
  );
  const tests = [...unjudged.filter(({ isTest }) => isTest), ...hindered].flatMap(({ source = '' }) =>
    source.startsWith('.github/workflows/') ? source : [],
  );
  const sources = tests.length > 0 ? tests : unjudged.map(({ source }) => source);
  return [...new Set(sources.map((source) => source.replace(/ \(.*/s, '')))];
}

/** `mustStayDraft` is for a reason that has nothing to do with the checks. */
export function standingOf(proposal: Proposal, commit: string, isReady: boolean, mustStayDraft: boolean): Standing {
  const { verification } = verdictOf(proposal);
  const staysDraft = mustStayDraft || proposal.stop.reason !== 'finished' || (!isReady && proposal.withheld.length > 0);
  return {
    commit,
    hasPassed: verification === 'passed' || verification === 'fail_then_pass',
    hasFailed: verification === 'failed',
    isReady: isReady && !mustStayDraft,
    isCancelled: proposal.stop.reason === 'cancelled',
    staysDraft,
    awaits: staysDraft ? undefined : jobsAwaited(proposal),
  };
}
