// Screenshots, fetched only from GitHub's own attachment addresses: any other would let an issue send the runner to any server.
import { GIF } from 'image-size/types/gif';
import { JPG } from 'image-size/types/jpg';
import { PNG } from 'image-size/types/png';
import { WEBP } from 'image-size/types/webp';
import type { GitHub } from '../github/client.js';
import { renderedBody } from '../github/comments.js';
import type { Image } from '../model/messages.js';
import { takeWithin } from '../text/clip.js';
import { messageOf } from '../text/errors.js';
import { ParseAllowance } from '../text/markdown-cost.js';
import { spansOf } from '../text/markdown-tree.js';

export interface Post {
  body: string;
  /** The REST path, beneath the repository, whose rendered form has signed links to a private repository's images. */
  apiPath: string;
}

const MAX_IMAGES = 8;
/** As base64 this is just under the 5 MB that every provider takes. */
const MAX_BYTES = 3_700_000;
/** Every request carries them all, and a provider may refuse one of 20 MB. */
const MAX_BASE64 = 15_000_000;
const MAX_SIDE = 8000;
const DOWNLOAD_LIMIT_MS = 15_000;
const FORMATS = [
  ['image/png', PNG],
  ['image/jpeg', JPG],
  ['image/gif', GIF],
  ['image/webp', WEBP],
] as const;

function imageUrlsIn(markdown: string, allowance: ParseAllowance): string[] {
  if (!/!\[|<img/i.test(markdown)) return [];
  return spansOf(markdown, ['image', 'html'], { allowance }).flatMap(({ node }) => {
    if (node.type === 'image') return node.url;
    const html = node.type === 'html' ? node.value.replace(/<!--[^]*?(-->|$)/g, '') : '';
    return [...html.matchAll(/<img\b[^>]{0,1000}?\ssrc=["']([^"']+)/gi)].map(([, url = '']) =>
      url.replaceAll('&amp;', '&'),
    );
  });
}

export function isAttachment(address: string, serverUrl: string): boolean {
  if (!URL.canParse(address)) return false;
  const [url, server] = [new URL(address), new URL(serverUrl)];
  if (url.username || url.password) return false;
  if (url.origin === server.origin)
    return /^\/(user-attachments\/assets|storage\/user|[\w.-]+\/[\w.-]+\/assets\/\d+)\/[\w/.-]+$/.test(url.pathname);
  const hosts = [
    'user-images.githubusercontent.com',
    'private-user-images.githubusercontent.com',
    `media.${server.host}`,
  ];
  return url.protocol === 'https:' && hosts.includes(url.host);
}

const isStorage = (address: string): boolean =>
  /^https:\/\/github-production-user-asset-6210df\.s3\.amazonaws\.com\//.test(address);

async function download(github: GitHub, address: string, redirects = 3): Promise<Buffer> {
  const response = await github.fetch(address, { redirect: 'manual', signal: AbortSignal.timeout(DOWNLOAD_LIMIT_MS) });
  const location = response.headers.get('location');
  if (location && !response.ok) {
    const next = new URL(location, address).href;
    if (redirects > 0 && (isAttachment(next, github.repository.serverUrl) || isStorage(next)))
      return download(github, next, redirects - 1);
    throw new Error("it leads away from GitHub's attachments");
  }
  if (!response.ok || !response.body) throw new Error(`GitHub answered ${response.status}`);
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body as AsyncIterable<Uint8Array>) {
    if ((size += chunk.length) > MAX_BYTES) throw new Error('it is larger than 3.7 MB');
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** The rendered post is read as it is now, but only for the link to an image that the text named at the time of the request. */
async function signedLink(github: GitHub, post: Post, address: string): Promise<string | undefined> {
  const name = new URL(address).pathname.split('/').findLast(Boolean) ?? address;
  const html = await renderedBody(github, post.apiPath);
  const links = [...html.matchAll(/\ssrc="([^"]+)"/g)].map(([, url = '']) => url.replaceAll('&amp;', '&'));
  return links.find(
    (link) => link !== address && link.includes(name) && isAttachment(link, github.repository.serverUrl),
  );
}

/** The type comes from the bytes, since names and headers lie and the API rejects a mislabelled image. */
function blockOf(bytes: Buffer): Image {
  const [mediaType, format] = FORMATS.find(([, candidate]) => bytes.length > 24 && candidate.validate(bytes)) ?? [];
  if (!mediaType || !format) throw new Error('it is not a PNG, JPEG, GIF or WebP image');
  const { width, height } = format.calculate(bytes);
  if (!(Math.min(width, height) > 0 && Math.max(width, height) <= MAX_SIDE))
    throw new Error(`it measures ${width}×${height} pixels`);
  return { type: 'image', mediaType, base64: bytes.toString('base64') };
}

async function imageAt(github: GitHub, post: Post, address: string): Promise<Image> {
  try {
    return blockOf(await download(github, address));
  } catch (error) {
    // A private attachment answers with a 404, a redirect or a sign-in page.
    const signed = await signedLink(github, post, address).catch(() => undefined);
    if (!signed) throw error;
    return blockOf(await download(github, signed));
  }
}

export async function imagesIn(github: GitHub, posts: Post[], onSkipped: (why: string) => void): Promise<Image[]> {
  const allowance = new ParseAllowance();
  const found = new Map(
    posts.flatMap((post) => imageUrlsIn(post.body, allowance).map((address) => [address, post] as const)),
  );
  const wanted = [...found].filter(([address]) => isAttachment(address, github.repository.serverUrl));
  if (wanted.length > MAX_IMAGES) onSkipped(`only the first ${MAX_IMAGES} are sent`);
  const images = wanted.slice(0, MAX_IMAGES).map(async ([address, post]) => {
    try {
      return [await imageAt(github, post, address)];
    } catch (error) {
      onSkipped(messageOf(error));
      return [];
    }
  });
  const fetched = (await Promise.all(images)).flat();
  const fitting = takeWithin(fetched, MAX_BASE64, ({ base64 }) => base64.length);
  if (fitting.length < fetched.length) onSkipped('together they are too large for one request');
  return fitting;
}
