// The commit message, and the title that it shares with the pull request.
import type { Identity } from '../git/store.js';
import type { Proposal } from '../proposal/proposal.js';
import type { Settings } from '../settings/schema.js';
import { keepStart, oneLine } from '../text/clip.js';
import { defusePlain, withoutClosingKeywords } from '../text/defuse.js';
import { paragraphs } from '../text/format.js';
import { withoutInvisibleCharacters } from '../text/invisible.js';
import { summaryOf } from './agent-words.js';

export type TrailerSettings = Pick<Settings, 'sign_off' | 'commit_trailers'>;

/** Git looks for trailers only above a patch divider or a scissors line. */
const ENDS_MESSAGE = /^(?=---(?:\s|$)|# -+ >8)/gm;

/** Git's habit, and commitlint's limit for any line. Defusing may add a few characters. */
const WIDTH = 72;
const MAX_LINE = 100;

export function titleOf({ title }: Pick<Proposal, 'title'>): string {
  return oneLine(defusePlain(oneLine(title, 200)), 240) || 'Changes by Patchbay';
}

export const pullTitleOf = ({ title, pullUpdate }: Proposal): string => titleOf({ title: pullUpdate?.title ?? title });

/** At spaces, with the lines of a list's item indented. Code is left as it is, if it fits. */
function wrapped(text: string): string {
  let isCode = false;
  const lines = text.split('\n').flatMap((line) => {
    if (/^\s*(```|~~~)/.test(line)) isCode = !isCode;
    if (line.length <= (isCode || /^( {4}|\t|\|)/.test(line) ? MAX_LINE - 10 : WIDTH)) return line;
    const [start = ''] = /^ {0,8}(?:[-*] |\d{1,3}\. )?/.exec(line) ?? [];
    const parts =
      line
        .slice(start.length)
        .match(new RegExp(`\\S.{0,${WIDTH - start.length - 1}}(?=\\s|$)|\\S{1,${MAX_LINE - 20}}`, 'gu')) ?? [];
    return parts.map((part, index) => (index === 0 ? start : ' '.repeat(start.length)) + part.trimEnd());
  });
  return lines.join('\n');
}

export function commitMessage(proposal: Proposal, settings: TrailerSettings, author: Identity): string {
  const title = proposal.isTitled ? titleOf(proposal) : pullTitleOf(proposal);
  const subject = keepStart(title.replace(/(?<!\.)\.$/, ''), MAX_LINE);
  const words = paragraphs(title.length > MAX_LINE && title, withoutInvisibleCharacters(summaryOf(proposal)).trim());
  // Wrapping comes first, since it decides what begins a line. It is done again where defusing made one too long.
  const body = defusePlain(wrapped(withoutClosingKeywords(keepStart(words, 4000)))).replace(
    new RegExp(`^.{${MAX_LINE + 1},}`, 'gm'),
    (line) => line.match(/.{1,45}/gu)?.join('\n\u200B') ?? line,
  );
  // A subject that ends in `Fixes` must not join a body that begins with `#1`.
  const gap = withoutClosingKeywords(`${subject} ${body}`) === `${subject} ${body}` ? '' : '\u200B';
  const trailers = [
    `Patchbay-Proposal: 1 ${proposal.id}`,
    ...settings.commit_trailers,
    ...(settings.sign_off ? [`Signed-off-by: ${author.name} <${author.email}>`] : []),
  ];
  return `${paragraphs(subject, gap + body).replace(ENDS_MESSAGE, ' ')}\n\n${trailers.join('\n')}\n`;
}

/** The id of the proposal that a commit of the harness's came from. */
export function proposalOf(message: string): string | undefined {
  return /^Patchbay-Proposal: 1 (\S+)$/m.exec(message)?.[1];
}
