// The first release appended files, warnings and a cost for each run, and kept earlier checks. This takes them out.
import type { PullRun } from '../github/markers.js';
import { paragraphs } from '../text/format.js';
import { block, blockPattern, withEmptyBlocks } from './body-blocks.js';

const IN_A_BLOCK =
  /^(✅|❌|⚠️|ℹ️|\*\*Not ready to merge|>|- \[[ x]\] |- … and \d|```|### Checks$|Run by the harness|\||<\/?details>)/u;
const EARLIER_CHECKS =
  /^<details><summary>The checks on the commit before<\/summary>[^]*?^<\/details>\n*(?=### Worth|<sub>Patchbay)/gm;
const FILES = /^Files changed:\n\n(- (`.*`( \((new|deleted|mode changed|moved from .*)\))?|… and \d+ more)$\n*)+/gm;
const WARNINGS = /^### Worth a second look\n\n((?:- .*\n?)+)\n*/gm;
const FOOTER = /^<sub>Patchbay · Cost: \$(\d+(?:\.\d+)?).*<\/sub>\n*/gm;
const WORKED_OUT_AGAIN =
  /^- (\*\*(The tree published|Tests deleted|Tests removed|Check configuration)|(Symbolic links|Binary files) added)/;
const ABOUT_A_RUN = /^- (\*\*Withheld\*\*|\d+ more files? withheld|Commands and checks ran)/;

interface UpgradedBody {
  /** With empty blocks. */
  text: string;
  runs: PullRun[];
  warnings: string[];
}

/** `proposal` is the one that opened the pull request. Later runs are known only by their commits. */
export function upgradeBody(body: string, proposal: string): UpgradedBody {
  const commits = [...body.matchAll(/^### Added in ([\da-f]{7})$/gm)].map(([, commit]) => commit);
  const runs = [...body.matchAll(FOOTER)].map(([, cost], index): PullRun =>
    index === 0 ? { proposal, costUsd: Number(cost) } : { commit: commits[index - 1], costUsd: Number(cost) },
  );
  const warnings: string[] = [];
  const text = withEmptyBlocks(body, (piece) => IN_A_BLOCK.test(piece))
    .replace(blockPattern('checks'), '')
    .replace(EARLIER_CHECKS, '')
    .replace(FILES, '')
    .replace(FOOTER, '')
    .replace(WARNINGS, (_, list: string) => {
      const items = list.trim().split('\n');
      warnings.push(...items.filter((item) => ABOUT_A_RUN.test(item)).map((item) => item.slice(2)));
      // A run's notice cannot be told from a person's remark, so both stay.
      return `${items.filter((item) => !ABOUT_A_RUN.test(item) && !WORKED_OUT_AGAIN.test(item)).join('\n')}\n\n`;
    });
  return { text: paragraphs(text.trim(), block('checks', '')), runs, warnings };
}
