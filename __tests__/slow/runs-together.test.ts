import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from '@jest/globals';
import type { WorkflowEvent } from '../../src/demo/github/resources.js';
import { json } from '../../src/demo/http.js';
import {
  answer,
  bash,
  DIST,
  FINISH,
  FIX,
  READ_TOKEN,
  scenario,
  settingsFile,
  temporaryFolder,
  type Run,
  type RunOptions,
  type Scenario,
} from '../support/index.js';
import { describeWith, SANDBOX } from '../support/requires.js';

const CALL = bash('echo migrate');

async function waitingForApproval(): Promise<{ s: Scenario; command: string }> {
  const s = await scenario({
    files: settingsFile({ permissions: [{ tool: 'bash', match: 'echo *', effect: 'ask' }] }),
  });
  const { comment } = await s.run([CALL, answer('I need approval.')]);
  return { s, command: /\/agent approve \w{8}/.exec(comment)?.[0] ?? '' };
}

const approve = (s: Scenario, event: WorkflowEvent, options: RunOptions = {}): Promise<Run> =>
  s.run([CALL, FIX, FINISH], { event, ...options });
const madeTheCall = ({ model }: Run): boolean => model.results[0]?.text.includes('migrate') ?? false;

/** No comment is taken until two runs have read the thread and want to write theirs. */
function holdFirstComment(s: Scenario): void {
  const waiting: (() => void)[] = [];
  s.github.interceptors.unshift(async ({ method, path: route }, next) => {
    if (method === 'POST' && /^~\/issues\/\d+\/comments$/.test(route))
      await new Promise<void>((resolve) => waiting.push(resolve) >= 2 && waiting.forEach((go) => go()));
    return next();
  });
}

describeWith([SANDBOX], 'one approval', () => {
  test.each(['two comments', 'one comment delivered twice'])('makes one call, for %s at once', async (kind) => {
    const { s, command } = await waitingForApproval();
    const first = s.events.comment(command);
    const events = [first, kind === 'two comments' ? s.events.comment(command) : first];
    holdFirstComment(s);

    const runs = await Promise.all(events.map((event) => approve(s, event)));

    expect(runs.filter(madeTheCall)).toHaveLength(1);
    expect(runs.map(({ outputs }) => outputs.result).sort()).toEqual(['opened', 'refused']);
  });

  test('is not used, nor used up, by a run that cannot claim it', async () => {
    const { s, command } = await waitingForApproval();
    const reply = json(403, { message: 'Resource not accessible by integration' });
    s.traffic.fail({ on: 'POST ~/issues/1/comments', reply, times: 2 });

    const failed = await approve(s, s.events.comment(command));

    expect([failed.outputs.result, failed.model.requests.length]).toEqual(['failed', 0]);
    expect(madeTheCall(await approve(s, s.events.comment(command)))).toBe(true);
  });

  test("between two jobs is the earliest writer's comment, whose proposal can be published again", async () => {
    const { s, command } = await waitingForApproval();
    s.events.comment(command, { by: 'passer-by' });
    const [first, second] = [s.events.comment(command), s.events.comment(command)];
    const proposing = { token: READ_TOKEN, inputs: { mode: 'propose' } };

    const late = await approve(s, second, proposing);
    const early = await approve(s, first, proposing);

    expect([late.outputs.result, madeTheCall(late), madeTheCall(early)]).toEqual(['refused', false, true]);
    const inputs = { mode: 'publish', proposal_path: early.outputs.proposal_path ?? '' };
    for (let time = 0; time < 2; time++)
      expect((await s.run([], { event: first, inputs })).outputs.pull_request_number).toBe(String(s.pull.number));
  });
});

describeWith([SANDBOX], 'the post step', () => {
  test('waits for a main step that outlived its cancellation, and the work is published once', async () => {
    const s = await scenario();
    // As `docker exec` does, this starts the step, and leaves it running when it is killed itself.
    const distDir = temporaryFolder();
    const entry = (name: string): string => JSON.stringify(path.join(DIST, name));
    const client = `require('child_process').spawn(process.execPath, [${entry('action.js')}], { stdio: 'ignore' });`;
    fs.writeFileSync(path.join(distDir, 'action.js'), client);
    fs.writeFileSync(path.join(distDir, 'post.js'), `import(${entry('post.js')});`);

    const run = await s.run([FIX, () => (s.job?.signal('SIGKILL'), { ...FINISH, interruption: 'hang' })], { distDir });

    expect(run.comments).toEqual([expect.stringContaining('Opened')]);
    expect(s.repository.commits(s.pull.head)).toHaveLength(1);
    // The main step published, so the post step had no result of its own to give.
    expect(run.post.log).not.toContain('Result:');
  });
});
