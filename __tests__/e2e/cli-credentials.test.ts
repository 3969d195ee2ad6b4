// Credentials that only the provider knows: the secret in a Google key file, and the token that it is exchanged for.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from '@jest/globals';
import { startModel } from '../../src/demo/model/server.js';
import {
  Cloud,
  CLOUD_TOKEN,
  externalAccount,
  googleExchange,
  IdentityService,
  KEY_FILE_SECRET,
  VERTEX,
} from '../support/clouds.js';
import { conversationOf } from '../support/conversation.js';
import { answer, readFile } from '../support/index.js';
import { Local, localSettings } from '../support/local.js';
import { closeLater } from '../support/scenario.js';

const testOf = (value: number): string => `require('assert').equal(require('../value.js'), ${value});\n`;

test.each([
  ['run', 'Read the log'],
  ['eval', '--commits=1'],
])("`patchbay %s` redacts Vertex's credentials", async (...command) => {
  const local = new Local({
    'debug.log': `sent ${KEY_FILE_SECRET}\nsent ${CLOUD_TOKEN}\n`,
    'value.js': 'module.exports = 1;\n',
    'test/value.js': testOf(1),
    ...localSettings({ verify: 'node test/value.js' }),
  });
  local.commit('Raise the value', { 'value.js': 'module.exports = 2;\n', 'test/value.js': testOf(2) });
  const model = closeLater(await startModel([readFile('debug.log'), answer('Read.')]));
  const cloud = new Cloud(VERTEX);
  cloud.routes['/sts'] = googleExchange;
  const cloudUrl = await cloud.start(model.url);
  const keyFile = path.join(local.home, 'key.json');
  fs.writeFileSync(keyFile, externalAccount(await new IdentityService().start(), cloudUrl));

  const { out, err } = await local.patchbay([...command, '--provider=vertex'], {
    env: { ...VERTEX.variables(cloudUrl), GOOGLE_APPLICATION_CREDENTIALS: keyFile },
  });

  const seen = conversationOf(model.exchanges).results[0]?.text;
  expect(seen?.match(/sent \S+/g) ?? out + err).toEqual(['sent [REDACTED]', 'sent [REDACTED]']);
});

test("a provider's missing variable shows before any work is done", async () => {
  const { code, err } = await new Local().patchbay(['run', 'Fix it', '--provider=vertex']);

  expect(code).not.toBe(0);
  expect(err).toContain('ANTHROPIC_VERTEX_PROJECT_ID is not set');
  expect(err).not.toContain('Working on a copy');
});
