// The direct packages that a pull request changes.
import type { PackageChange } from '../project/packages/changes.js';
import { withoutClosingKeywords } from '../text/defuse.js';
import { bullets, code } from '../text/markdown.js';

const MAX_LISTED = 50;

export function packageList(changes: readonly PackageChange[]): string {
  const hasSeveral = new Set(changes.map(({ manifest }) => manifest)).size > 1;
  const describe = ({ name, manifest, before, after }: PackageChange): string => {
    const [was, is] = [before, after].map((version) => version && code(version, 60));
    const what = was && is ? `${was} → ${is}` : is ? `added, ${is}` : `removed, was ${was}`;
    return `${code(name, 120)}: ${what}${hasSeveral ? ` (${code(manifest, 120)})` : ''}`;
  };
  return withoutClosingKeywords(bullets(changes.map(describe), MAX_LISTED));
}
