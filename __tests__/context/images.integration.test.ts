import { describe, expect, test } from '@jest/globals';
import { imagesIn, isAttachment } from '../../src/context/images.js';
import { json, type Reply } from '../../src/demo/http.js';
import { attach, GIF, PNG } from '../support/images.js';
import { scenario, type Scenario } from '../support/index.js';
import { clientFor } from '../support/pulls.js';

const embed = (...addresses: string[]): string => addresses.map((address) => `![](${address})`).join('\n');
const padded = (size: number): Buffer => Buffer.concat([PNG], size);

async function fetched(s: Scenario, body: string): Promise<{ types: string[]; skipped: string[] }> {
  const skipped: string[] = [];
  const images = await imagesIn(clientFor(s), [{ body, apiPath: 'issues/1' }], (why) => skipped.push(why));
  return { types: images.map(({ mediaType }) => mediaType), skipped };
}

test.each([
  ['https://github.com/user-attachments/assets/0a-1b', true],
  ['https://github.com/owner/repo/assets/12/0a-1b', true],
  ['https://private-user-images.githubusercontent.com/1/2.png?jwt=x', true],
  ['http://user-images.githubusercontent.com/1/2.png', false],
  ['https://github.com/user-attachments/assets/../../login', false],
  ['https://github.com.example.invalid/user-attachments/assets/0a', false],
  ['https://github.com@example.invalid/user-attachments/assets/0a', false],
  ['https://github.com:8443/user-attachments/assets/0a', false],
  ['shot.png', false],
])('isAttachment(%s) is %s', (address, expected) => {
  expect(isAttachment(address, 'https://github.com')).toBe(expected);
});

describe('imagesIn', () => {
  test('takes the type from the bytes, in Markdown and in HTML, once for each address', async () => {
    const s = await scenario();
    const [png, gif] = [attach(s, 'a.jpg', PNG), attach(s, 'b.jpg', GIF)];

    const found = await fetched(s, `${embed(png, png)}\n\n<img width="9" src="${gif}">`);

    expect(found).toEqual({ types: ['image/png', 'image/gif'], skipped: [] });
  });

  test.each<[string, Buffer | Reply]>([
    ['not a PNG', Buffer.from('<svg xmlns="http://www.w3.org/2000/svg"></svg>')],
    ['answered 404', { status: 404 }],
    ['larger than', padded(4_000_000)],
    ['65537×1 pixels', Buffer.from(PNG).fill(1, 17, 18)],
  ])('skips a bad one (%s) and keeps the rest', async (why, content) => {
    const s = await scenario();

    const found = await fetched(s, embed(attach(s, 'bad', content), attach(s, 'good', PNG)));

    expect(found).toEqual({ types: ['image/png'], skipped: [expect.stringContaining(why)] });
  });

  test('does not fetch an image that is hidden or only shown as code', async () => {
    const s = await scenario();
    const address = attach(s, 'a', PNG);

    await fetched(s, `<!-- <img src="${address}"> -->\n\n\`${embed(address)}\``);

    expect(s.traffic.requests).toEqual([]);
  });

  test('follows a redirect to another attachment', async () => {
    const s = await scenario();
    const moved = attach(s, 'a', { status: 302, headers: { location: attach(s, 'b', PNG) } });

    expect((await fetched(s, embed(moved))).types).toEqual(['image/png']);
  });

  test.each<[string, Reply]>([
    ['a 404', { status: 404 }],
    ['a sign-in page', { status: 200, body: '<html><body>Sign in to continue.</body></html>' }],
  ])('uses the signed link after %s, and no image that was edited in', async (_, refusal) => {
    const s = await scenario();
    const body_html = `<img src="${attach(s, 'other', GIF)}"><img src="${attach(s, 'shot?jwt=1&v=2', PNG).replace('&', '&amp;')}">`;
    s.github.routes['GET ~/issues/{number}'] = () => json(200, { body_html });

    expect(await fetched(s, embed(attach(s, 'shot', refusal)))).toEqual({ types: ['image/png'], skipped: [] });
  });

  test.each([
    ['number', 9, PNG, 8],
    ['size', 5, padded(3_500_000), 3],
  ])('limits their %s, and says so', async (_, count, bytes, kept) => {
    const s = await scenario();

    const { types, skipped } = await fetched(
      s,
      embed(...Array.from({ length: count }, (_, n) => attach(s, `${n}`, bytes))),
    );

    expect([types.length, skipped.length]).toEqual([kept, 1]);
  });
});
