import { expect, test } from '@jest/globals';
import { listen } from '../../src/demo/http.js';
import { attach, GIF, PNG } from '../support/images.js';
import { answer, apiError, closeLater, type Run, scenario } from '../support/index.js';
import { ownPull, threadEvent } from '../support/pulls.js';

function imagesSent({ model }: Run): unknown[] {
  return model.requests[0]?.messages[0]?.content.flatMap((block) => (block.type === 'image' ? block.source : [])) ?? [];
}

test("an issue's screenshot reaches the model, a bad one is named, and no other server is asked", async () => {
  const s = await scenario();
  const visits: string[] = [];
  const elsewhere = closeLater(
    await listen(async ({ url }) => {
      visits.push(url.href);
      return { status: 200, body: GIF };
    }),
  );
  const foreign = `${elsewhere.url}/user-attachments/assets/a`;
  const redirect = attach(s, 'redirect', { status: 302, headers: { location: foreign } });
  const addresses = [foreign, redirect, attach(s, 'bad', Buffer.from('No image.')), attach(s, 'good', PNG)];
  s.issue.body = addresses.map((address) => `![shot](${address})`).join('\n');

  const run = await s.run([answer('I see it.')]);

  expect(imagesSent(run)).toEqual([{ type: 'base64', media_type: 'image/png', data: PNG.toString('base64') }]);
  expect(visits).toEqual([]);
  expect(run.comment).toContain('leads away');
  expect(run.comment).toContain('not a PNG');
});

test("screenshots in a review's thread and in its text reach the model", async () => {
  const s = await scenario();
  const [body, inline] = [`![](${attach(s, 'a', GIF)})`, `/agent see\n![](${attach(s, 'b', PNG)})`];
  s.reviews.submit(ownPull(s), { body, threads: [inline] });

  const run = await s.run([answer('I see them.')], { event: threadEvent(s) });

  expect(imagesSent(run)).toMatchObject([{ media_type: 'image/png' }, { media_type: 'image/gif' }]);
});

test('an image that the model API rejects is dropped, and the run goes on', async () => {
  const s = await scenario();
  s.issue.body = `![shot](${attach(s, 'odd', PNG)})`;

  const run = await s.run([apiError(400, 'Could not process image'), answer('I go by the text.')]);

  const hadImage = run.model.requests.map((request) => JSON.stringify(request).includes('image/png'));
  expect(hadImage).toEqual([true, false]);
  expect(run.outputs).toMatchObject({ result: 'answered', stop_reason: 'finished' });
  expect(run.comment).toContain('rejected an image');
});
