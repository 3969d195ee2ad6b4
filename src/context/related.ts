// What lies one step from the thread: the issue that a pull request closes, links, and other work on the same issue.
// None of it is needed to do the job, so nothing here fails the run.
import { quotation, type Section } from '../engine/prompt/prompt-context.js';
import { filesOfPull, getCommit, isOwnCommit, readRegularFile } from '../github/commits.js';
import { pullsClosing } from '../github/issues.js';
import { getPull, isFork } from '../github/pulls.js';
import type { Journal } from '../journal/journal.js';
import { otherPullIsOpen } from '../report/missing-context.js';
import type { RequestContext, Work } from '../task/assignment.js';
import { issueOfBranch } from '../task/branches.js';
import { belongsToRequest, isUnedited } from '../task/pull-assignment.js';
import { oneLine, takeWithin } from '../text/clip.js';
import { count, paragraphs } from '../text/format.js';
import { withoutInvisibleCharacters } from '../text/invisible.js';
import { linkedRun } from './failing-checks.js';
import { changesSection, linesSection } from './linked-code.js';
import { frozenIssue, titleAt, type FrozenIssue } from './linked-issue.js';
import { issuesClosedBy, linksIn, linkName, type Home, type Link } from './links.js';

/** A link, and the time at which someone vouched for the text that holds it. */
type Pointer = Link & { at: string };

const MAX_CLOSED = 3;
const MAX_LINKS = 8;
const MAX_OTHER_PULLS = 3;
const MAX_LINKED = 12_000;

const note = (text: string): Section => ({ weight: 1, render: () => text });
const isGuess = (link: Link): boolean => link.kind === 'commit' && link.isGuess === true;

/** The parts share the budget evenly, and what one does not use goes to the next. */
export function listSection(weight: number, heading: string, parts: Section[]): Section[] {
  const render: Section['render'] = (characters, mayShow) => {
    let left = characters - heading.length - 50;
    const texts = parts.map((part, index) => {
      const share = Math.floor(Math.min(MAX_LINKED, Math.max(400, left / (parts.length - index))));
      const text = part.render(share, mayShow);
      left -= text.length + 2;
      return text;
    });
    const kept = takeWithin(texts, characters, (text) => text.length + 2);
    const leftOut = texts.length - kept.length;
    return paragraphs(heading, ...kept, leftOut > 0 && `[Left out for length: ${leftOut} more.]`);
  };
  return parts.length > 0 ? [{ weight, render }] : [];
}

async function follow(context: RequestContext, work: Work, link: Pointer, journal: Journal): Promise<Section[]> {
  const { github, pinned } = context;
  const redact = (text: string): string => journal.redactor.redact(text);
  if (link.kind === 'run') return linkedRun(github, link, journal);
  if (link.kind === 'issue') {
    const { number } = link;
    const frozen = await frozenIssue(context, number, link.at);
    if (!frozen?.issue.isPull) return frozen ? [frozen.section] : [];
    const changes = async (): Promise<Section> => {
      const pull = await getPull(github, number);
      // Its author can push anything at any time, and commits carry no date that can be believed.
      if (isFork(pull) && !pull.merged_at) return note(`[Left out: the diff of #${number}, which is from a fork.]`);
      return changesSection(
        { pull_request: number },
        { message: '', files: await filesOfPull(github, number) },
        redact,
      );
    };
    return [frozen.section, await changes().catch(() => note(`[The diff of #${number} could not be read.]`))];
  }
  const { destination, task } = work;
  const tips = [pinned.commit, ...(destination.kind === 'fork' ? [] : [task.start])];
  if (link.sha && !(await isOwnCommit(github, link.sha, tips))) return [];
  const commit = link.sha ?? pinned.commit;
  if (link.kind === 'commit') return [changesSection({ commit }, await getCommit(github, commit), redact)];
  const bytes = await readRegularFile(github, commit, link.path);
  return bytes && !bytes.includes(0) ? [linesSection(link, commit, redact(new TextDecoder().decode(bytes)))] : [];
}

async function linkSections(context: RequestContext, work: Work, all: Pointer[], journal: Journal): Promise<Section[]> {
  const byName = new Map<string, Pointer>();
  for (const link of [...all.filter((each) => !isGuess(each)), ...all.filter(isGuess)]) {
    if (!byName.has(linkName(link))) byName.set(linkName(link), link);
  }
  const links = [...byName.values()];
  const followed = await Promise.all(
    links.slice(0, MAX_LINKS).map(async (link) => {
      const parts = await follow(context, work, link, journal).catch(() => []);
      if (parts.length > 0 || isGuess(link)) return parts;
      const name = link.kind === 'file' ? 'a linked file' : linkName(link);
      return [note(`[Left out: ${name}, which could not be read or is not known to be this repository's.]`)];
    }),
  );
  const unfollowed = links.slice(MAX_LINKS).filter((link) => !isGuess(link)).length;
  const more = unfollowed > 0 ? [note(`[Not followed: ${count(unfollowed, 'more link')}.]`)] : [];
  return listSection(2, 'What the request or the issue points to, as background:', [...followed.flat(), ...more]);
}

async function otherPulls({ github, request }: RequestContext, work: Work, journal: Journal): Promise<Section[]> {
  const { issue, at } = request;
  if (!issue || issue.isPull) return [];
  const pulls = (await pullsClosing(github, issue.number, at).catch(() => []))
    .filter(({ number }) => number !== work.destination.pull)
    .slice(0, MAX_OTHER_PULLS)
    .map((pull) => ({ number: pull.number, title: oneLine(withoutInvisibleCharacters(titleAt(pull, at)), 200) }));
  for (const pull of pulls) journal.emit({ type: 'notice', text: otherPullIsOpen(pull) });
  const parts = pulls.map(({ number, title }) => note(quotation('pull_request', { number }, title)));
  return listSection(1, 'Already open, and meant to close this issue:', parts);
}

/** `mentions` is the text of the closed issues, in which the names of files are looked for. */
export async function related(
  context: RequestContext,
  work: Work,
  journal: Journal,
): Promise<{ sections: Section[]; mentions: string[] }> {
  const { github, request, settings, pinned } = context;
  const { issue, at } = request;
  const { destination } = work;
  const home: Home = { webUrl: github.webUrl, fullName: github.fullName, defaultBranch: pinned.branch };
  const isOwn = destination.kind === 'agent' && destination.pull === issue?.number;
  // The model wrote its own pull request's description, and a failed CI run has no asker.
  const isVouched = !isOwn && request.source.kind !== 'ci';
  const fromBranch = isOwn ? issueOfBranch(destination.branch, settings) : undefined;
  const closes = issue?.isPull ? [...(fromBranch ? [fromBranch] : []), ...issuesClosedBy(issue.body, home)] : [];
  const numbers = [...new Set(closes)].filter((number) => number !== issue?.number).slice(0, MAX_CLOSED);
  const closed = await Promise.all(
    numbers.map((number) => frozenIssue(context, number, isVouched ? at : undefined).catch(() => undefined)),
  );
  const found = closed.filter((each): each is FrozenIssue => each !== undefined);

  const pointers = (text: string, time: string): Pointer[] =>
    linksIn(text, home).map((link) => ({ ...link, at: time }));
  const asked = request.source.kind === 'task' ? work.task.instruction : request.text;
  const inline = (work.reviews?.threads ?? []).flatMap(({ comments }) => comments);
  const links = [
    ...pointers(asked, at),
    ...inline
      .filter((comment) => belongsToRequest(request, comment) && isUnedited(request, comment))
      .flatMap(({ body }) => pointers(body, at)),
    ...(issue && isVouched ? [issue.title, issue.body].flatMap((text) => pointers(text, at)) : []),
    ...found.flatMap((each) => pointers(each.issue.body, each.moment.at)),
  ].filter((link) => link.kind !== 'issue' || ![issue?.number, destination.pull, ...numbers].includes(link.number));
  const [linked, others] = await Promise.all([
    linkSections(context, work, links, journal),
    otherPulls(context, work, journal),
  ]);

  const when = isVouched ? 'the request' : 'the last request that a maintainer made there';
  const parts = numbers.map((number, index) => closed[index]?.section ?? note(`[#${number} could not be read.]`));
  return {
    sections: [
      ...others,
      ...listSection(3, `What this pull request closes, as it stood at ${when}:`, parts),
      ...linked,
    ],
    mentions: found.flatMap((each) => [each.issue.title, each.issue.body]),
  };
}
