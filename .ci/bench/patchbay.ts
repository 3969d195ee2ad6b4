import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { Repository, type Files } from '../../src/demo/github/repository.js';
import { commentEvent } from '../../src/demo/github/resources.js';
import { startGitHub, WRITE_TOKEN } from '../../src/demo/github/server.js';
import { isolatedEnvironment } from '../../src/demo/host.js';
import type { ToolCall } from '../../src/demo/model/script.js';
import { Job } from '../../src/demo/runner/job.js';
import { ISSUE, PROJECT } from '../../src/demo/story.js';
import { observe, type Sample } from './probe.js';

export const DIST = path.resolve(process.env.PATCHBAY_DIST ?? 'dist');
export const TEST = 'node test/parts.js';
export const EDIT = { old_string: 'total = Number(amount)', new_string: 'total += Number(amount)' };

export const FILES: Files = {
  ...PROJECT,
  'test/parts.js':
    "import { parseDuration } from '../src/duration.js';\n" +
    "if (parseDuration('1h30m') !== 5_400_000) throw new Error('parts are dropped');\nconsole.log('parts add up');\n",
};

export const JOB: ToolCall[] = [
  { name: 'search', input: { pattern: 'parseDuration' } },
  { name: 'read_file', input: { path: 'src/duration.js' } },
  { name: 'bash', input: { command: TEST } },
  { name: 'edit_file', input: { path: 'src/duration.js', ...EDIT } },
  { name: 'bash', input: { command: TEST } },
];

export interface Setting {
  calls?: ToolCall[];
  files?: Files;
  inputs?: Record<string, string>;
  comment?: string;
  /** The run is no measurement unless it ends so. */
  result?: string;
  verification?: string;
  onLog?: (log: string) => void;
}

/** The built action, from its start to the end of its post step, against the demo's stand-in for GitHub. */
export async function runPatchbay({
  calls = JOB,
  files,
  inputs,
  comment = '/agent fix',
  result = 'opened',
  verification,
  onLog,
}: Setting = {}): Promise<Sample> {
  const root = fs.mkdtempSync(path.join(os.tmpdir(), 'run-'));
  const repository = new Repository(path.join(root, 'origin.git'), isolatedEnvironment(process.env, root), 'main');
  repository.commit('main', { ...FILES, ...files });
  const github = await startGitHub(repository);
  try {
    const { forge } = github;
    const event = commentEvent(forge, forge.openIssue(ISSUE), 'maintainer', comment);
    const job = new Job({ forge, event, token: WRITE_TOKEN, home: path.join(root, 'home'), host: process.env });
    // git reads again every file that is as new as its index, and by the time an action starts none is.
    await new Promise((resolve) => setTimeout(resolve, 1100));
    job.git('update-index', '--refresh');
    return await observe('action.js', calls, async (url) => {
      const { outputs, main } = await job.run({
        manifestPath: 'action.yml',
        distDir: DIST,
        inputs: { anthropic_api_key: 'benchmark-fake-key', verify: TEST, ...inputs },
        env: { ANTHROPIC_BASE_URL: url },
        timeoutMs: 600_000,
      });
      onLog?.(main.log);
      if (
        outputs.result !== result ||
        outputs.stop_reason !== 'finished' ||
        (verification && outputs.verification !== verification)
      )
        throw new Error(`The run went wrong:\n${main.log.slice(-3000)}`);
    });
  } finally {
    github.close();
    fs.rmSync(root, { recursive: true, force: true });
  }
}
