// Pictures of one pixel, and a place for them on the stand-in GitHub.
import { json, type Reply } from '../../src/demo/http.js';
import type { Scenario } from './scenario.js';

export const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNkYPhfDwAChwGA60e6kgAAAABJRU5ErkJggg==',
  'base64',
);
export const GIF = Buffer.from('R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7', 'base64');

/** Returns the address. Bytes are served as a JPEG, whatever they are, and only to a request with no token. */
export function attach({ github, forge }: Scenario, name: string, content: Buffer | Reply): string {
  const address = `${forge.serverUrl}/user-attachments/assets/${name}`;
  const reply = Buffer.isBuffer(content)
    ? { status: 200, headers: { 'content-type': 'image/jpeg' }, body: content }
    : content;
  github.interceptors.push(async ({ url, headers }, next) => {
    if (url.href !== address) return next();
    return headers.authorization ? json(400, { message: 'A token was sent.' }) : reply;
  });
  return address;
}
