// What a text points to in this repository.
import { shortSha } from '../text/format.js';
import { rewrite, spansOf } from '../text/markdown-tree.js';
import { visibleText } from '../text/visible.js';

export type Link =
  | { kind: 'issue'; number: number }
  | { kind: 'run'; run: number; job?: number }
  /** `isGuess`: a bare word that only looks like a hash. */
  | { kind: 'commit'; sha: string; isGuess?: boolean }
  /** Without a `sha`, the file is on the default branch. */
  | { kind: 'file'; sha?: string; path: string; from?: number; to?: number };

export interface Home {
  webUrl: string;
  fullName: string;
  defaultBranch: string;
}

const ADDRESS = /https?:\/\/(?:[^\s<>()[\]`"]|\([^\s<>()]{0,100}\))+/g;
const NUMBER = /(?<![\w&/#.-])(?:([\w.-]+\/[\w.-]+)#|#|GH-)([1-9]\d{0,8})(?![\w-])/gi;
const HASH = /(?<![\w/#@.:=-])(?=\d*[a-f])(?=[a-f]*\d)[\da-f]{7,40}(?![\w/-]|\.\w)/g;
const CLOSING = /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?[ \t]+(\S+)/gi;

function fileLink(rest: string, fragment: string, { defaultBranch }: Home): Link[] {
  const sha = /^[\da-f]{7,40}(?=\/)/i.exec(rest)?.[0];
  const ref = sha ?? defaultBranch;
  if (!rest.startsWith(`${ref}/`)) return [];
  const path = rest.slice(ref.length + 1);
  // The rules on paths are matched against this very spelling.
  if (/[\\\p{Cc}]/u.test(path) || path.split('/').some((part) => /^\.{0,2}$/.test(part))) return [];
  const [, first, last = first] = /^#L([1-9]\d*)(?:C\d+)?(?:-L([1-9]\d*))?/.exec(fragment) ?? [];
  const ends = [Number(first), Number(last)];
  return [{ kind: 'file', sha, path, ...(first && { from: Math.min(...ends), to: Math.max(...ends) }) }];
}

function linkAt(address: string, home: Home): Link[] {
  try {
    const url = new URL(address.replace(/[.,;:!?*_']{1,10}$/, ''));
    const whole = url.origin + decodeURIComponent(url.pathname);
    if (!whole.toLowerCase().startsWith(`${home.webUrl.toLowerCase()}/`)) return [];
    const rest = whole.slice(home.webUrl.length + 1);
    const sha = /^(?:commit|pull\/\d+\/commits)\/([\da-f]{7,40})\/?$/i.exec(rest)?.[1];
    if (sha) return [{ kind: 'commit', sha }];
    const [, run, job] =
      /^actions\/runs\/(\d{1,15})(?:\/attempts\/\d+)?(?:\/job\/(\d{1,15}))?(?:\/|$)/.exec(rest) ?? [];
    if (run) return [{ kind: 'run', run: Number(run), ...(job && { job: Number(job) }) }];
    const number = /^(?:issues|pull)\/([1-9]\d{0,8})(?:\/|$)/.exec(rest)?.[1];
    if (number) return [{ kind: 'issue', number: Number(number) }];
    return rest.startsWith('blob/') ? fileLink(rest.slice('blob/'.length), url.hash, home) : [];
  } catch {
    return [];
  }
}

function explicitLinks(prose: string, home: Home): Link[] {
  const numbers = [...prose.replace(ADDRESS, ' ').matchAll(NUMBER)].filter(
    ([, name = home.fullName]) => name.toLowerCase() === home.fullName.toLowerCase(),
  );
  return [
    ...(prose.match(ADDRESS) ?? []).flatMap((address) => linkAt(address, home)),
    ...numbers.map(([, , number]): Link => ({ kind: 'issue', number: Number(number) })),
  ];
}

/** As on GitHub, code refers to nothing, and a link only to its address. A hash is often written as code, and stays. */
function proseOf(markdown: string): string {
  const text = visibleText(markdown);
  if (!/[[`]|~~~|\t| {4}/.test(text)) return text;
  return rewrite(text, spansOf(text, ['code', 'inlineCode', 'link']), (_source, node) => {
    if (node.type === 'link') return ` ${node.url} `;
    return node.type === 'inlineCode' && /^[\da-f]{7,40}$/.test(node.value) ? ` ${node.value} ` : '\n';
  });
}

/** Only what a reader saw counts. */
export function linksIn(markdown: string, home: Home): Link[] {
  const prose = proseOf(markdown);
  const hashes = prose.replace(ADDRESS, ' ').match(HASH) ?? [];
  return [...explicitLinks(prose, home), ...hashes.map((sha): Link => ({ kind: 'commit', sha, isGuess: true }))];
}

/** The issues that a pull request's description says it closes. */
export function issuesClosedBy(markdown: string, home: Home): number[] {
  return [...proseOf(markdown).matchAll(CLOSING)]
    .flatMap(([, target = '']) => explicitLinks(target, home))
    .flatMap((link) => (link.kind === 'issue' ? [link.number] : []));
}

export function linkName(link: Link): string {
  if (link.kind === 'issue') return `#${link.number}`;
  if (link.kind === 'run') return link.job ? `job ${link.job}` : `run ${link.run}`;
  if (link.kind === 'commit') return `commit ${shortSha(link.sha)}`;
  return `${link.sha ?? ''}:${link.path}:${link.from ?? ''}-${link.to ?? ''}`;
}
