// The files of a change, and what a reviewer should know about them.
import type { ChangedFile } from '../proposal/inspect.js';
import type { Proposal } from '../proposal/proposal.js';
import { oneLine } from '../text/clip.js';
import { defuseInline, withoutClosingKeywords } from '../text/defuse.js';
import { count } from '../text/format.js';
import { bullets, code, codeList } from '../text/markdown.js';
import { dropsTests, isCheckConfiguration, isTestFile } from '../verify/file-kinds.js';

export function fileList(files: readonly ChangedFile[]): string {
  const describe = ({ path, before, after, renamedFrom }: ChangedFile): string => {
    if (renamedFrom) return `${code(path, 120)} (moved from ${code(renamedFrom, 120)})`;
    const kind = !before ? 'new' : !after ? 'deleted' : before.mode !== after.mode ? 'mode changed' : '';
    return code(path, 120) + (kind && ` (${kind})`);
  };
  return withoutClosingKeywords(bullets(files.filter(({ renamedTo }) => !renamedTo).map(describe), 20));
}

/** What a reviewer might miss in the diff, or could not know from it. */
export function reviewWarnings(proposal: Proposal, files: readonly ChangedFile[], wasRebased: boolean): string {
  const { evidence, withheld, notes: summary } = proposal;
  const checks = evidence.checks.map(({ head }) => head.command);
  const about = (text: string, test: (file: ChangedFile) => unknown): string[] => {
    const paths = files.filter(test).map(({ path }) => path);
    return paths.length > 0 ? [`${text}: ${codeList(paths, 6)}.`] : [];
  };
  const cause = wasRebased
    ? 'the branch moved and the change was rebased onto it'
    : withheld.length > 0 && 'files were withheld';
  const isDifferent = cause && checks.length > 0 && files.length > 0;
  const items = [
    ...withheld
      .slice(0, 12)
      .map(({ path, reason }) => `**Withheld** ${code(path, 120)}: ${defuseInline(oneLine(reason, 150))}.`),
    ...(withheld.length > 12 ? [`${count(withheld.length - 12, 'more file')} withheld.`] : []),
    ...(isDifferent
      ? [`**The tree published is not the tree checked**, because ${cause}. The checks were not run again.`]
      : []),
    ...about('**Tests deleted**', (file) => isTestFile(file.path) && !file.after && !isTestFile(file.renamedTo ?? '')),
    ...about(
      '**Tests removed or skipped** in',
      (file) => file.before && file.after && dropsTests(file.oldText, file.newText),
    ),
    ...about('**Check configuration changed**', (file) => isCheckConfiguration(file.path, checks)),
    ...about('Symbolic links added or changed', (file) => file.after?.mode === '120000'),
    ...about('Binary files added or changed', (file) => file.newText.slice(0, 8000).includes('\0')),
    ...summary.notices.slice(0, 8).map((notice) => defuseInline(oneLine(notice, 400))),
    ...(summary.sandboxed ? [] : ['Commands and checks ran **unsandboxed** (`sandbox: none`).']),
  ];
  return withoutClosingKeywords(bullets(items));
}
