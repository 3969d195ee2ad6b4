import { expect, test } from '@jest/globals';
import { redactorFor } from '../../src/engine/run/secrets.js';

const isRedacted = (line: string): boolean =>
  redactorFor({ setup_env: line }, {}).findKnown(line.slice(line.indexOf('=') + 1)).length > 0;

test.each([
  'SKIP_DOWNLOAD=true',
  'NPM_CONFIG_ALWAYS_AUTH="false"',
  'NODE_ENV=production',
  'PORT=5432',
  'VERSION=v20.11.1-rc.1',
  'LANG=en_US.UTF-8',
  'NODE_OPTIONS=--max-old-space-size=4096',
  'JAVA_HOME=/usr/lib/jvm/java-17',
  'PIP_INDEX_URL=https://packages.example.com/whl/cu118',
  'GOPRIVATE=example.com/team/*',
  'TOKEN_URL=https://example.com/token',
])('%s is no secret', (line) => {
  expect(isRedacted(line)).toBe(false);
});

test.each([
  'NPM_TOKEN=production',
  'DB_PASSWORD=1234',
  'GH_PAT=swordfish',
  'X=hunter2',
  'X=correct-horse-battery-staple',
  'X=9f86d081884c7d65',
  'X=kQzXvBnMwErT',
  'INDEX_URL=https://me:word@example.com/simple',
  'INDEX_URL=https://example.com/simple?t=word',
  'INDEX_URL=https://example.com/aB3dE5fG7h/simple',
  'FLAGS=-Dpassword=word',
])('%s is a secret', (line) => {
  expect(isRedacted(line)).toBe(true);
});

test("another vendor's key is redacted however it is given, but not a placeholder for a local server", () => {
  const env = { OPENAI_API_KEY: 'fake-4b1d', OPENAI_CUSTOM_HEADERS: 'api-key: fake-77c0' };

  expect(redactorFor({ openai_api_key: 'fake-9e2a' }, env).redact('fake-9e2a fake-4b1d fake-77c0')).not.toContain(
    'fake',
  );
  expect(redactorFor({ openai_api_key: 'ollama' }, {}).redact('import ollama')).toBe('import ollama');
});

test.each(['AWS_SECRET_ACCESS_KEY', 'AWS_SESSION_TOKEN'])("%s is redacted, unless it is an emulator's", (name) => {
  const isKept = (value: string): boolean => redactorFor({}, { [name]: value }).redact(value) === value;

  expect(['test', 'minio123', 'local-secret', 'fake-5c1e-90ab-7'].filter(isKept)).toEqual([
    'test',
    'minio123',
    'local-secret',
  ]);
});
