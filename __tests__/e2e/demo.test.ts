import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from '@jest/globals';
import { isolatedEnvironment } from '../../src/demo/host.js';
import { startModel } from '../../src/demo/model/server.js';
import { ISSUE } from '../../src/demo/story.js';
import { answer, apiError, closeLater, DIST, editFile, MODEL_KEY, ROOT, temporaryFolder } from '../support/index.js';

/** Runs the command from a copy of only what a user installs. */
async function demo(args: string[], variables: Record<string, string> = {}) {
  const [installed, temp] = [temporaryFolder(), temporaryFolder()];
  fs.cpSync(DIST, path.join(installed, 'dist'), { recursive: true });
  for (const file of ['action.yml', 'package.json']) fs.copyFileSync(path.join(ROOT, file), path.join(installed, file));
  const env = { ...isolatedEnvironment(process.env, temporaryFolder()), TMPDIR: temp, ...variables };

  const { code, stdout, stderr } = await promisify(execFile)(
    process.execPath,
    [path.join(installed, 'dist', 'cli.js'), 'demo', ...args],
    { cwd: temp, env },
  ).then(
    (output) => ({ code: 0, ...output }),
    (failure: { code: number; stdout: string; stderr: string }) => failure,
  );
  return { code, output: stdout + stderr, leftovers: fs.readdirSync(temp) };
}

test('the demo takes its issue to a proven pull request, says that the model is scripted, and tidies up', async () => {
  const { code, output, leftovers } = await demo([]);

  const inOrder = [
    /scripted/i,
    ISSUE.title,
    'npm test',
    'Pull request #2',
    'Comment on',
    '+    total +=',
    'fail_then_pass',
  ];
  let rest = output;
  for (const part of inOrder) {
    expect(rest).toMatch(part);
    rest = rest.slice(typeof part === 'string' ? rest.indexOf(part) : rest.search(part));
  }
  expect(output).toMatch(/ran (in the sandbox|unsandboxed)/);
  expect({ code, leftovers }).toEqual({ code: 0, leftovers: [] });
});

test('--live takes its key and endpoint from the environment, and shows what that model did', async () => {
  const script = [editFile('src/duration.js', 'total = Number', 'total = total + Number'), answer('# Sum the parts')];
  const model = closeLater(await startModel(script));

  const { code, output } = await demo(['--live'], { ANTHROPIC_API_KEY: MODEL_KEY, ANTHROPIC_BASE_URL: model.url });

  expect(output).toContain('Sum the parts');
  expect(output).toContain('+    total = total + Number');
  expect(output).not.toMatch(/scripted/i);
  expect(output).not.toContain(MODEL_KEY);
  expect(code).toBe(0);
});

test('--live fails, and says why, when the API turns the key down', async () => {
  const model = closeLater(await startModel(() => apiError(401, 'This key was revoked.')));

  const { code, output } = await demo(['--live'], { ANTHROPIC_API_KEY: MODEL_KEY, ANTHROPIC_BASE_URL: model.url });

  expect(output).toMatch(/revoked|anthropic_api_key`/);
  expect(code).toBe(1);
});

test('--live without a key names the variable to set', async () => {
  const { code, output } = await demo(['--live']);

  expect(output).toContain('ANTHROPIC_API_KEY');
  expect(code).toBe(1);
});
