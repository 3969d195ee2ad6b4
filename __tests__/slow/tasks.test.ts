import { describe, expect, test } from '@jest/globals';
import type { WorkflowEvent } from '../../src/demo/github/resources.js';
import type { Script } from '../../src/demo/model/script.js';
import {
  bash,
  CHECK,
  FINISH,
  FIX,
  type Run,
  scenario,
  type Scenario,
  settingsFile,
  SOURCE_PATH,
  TITLE,
  writeFile,
} from '../support/index.js';

const PROMPT = 'Fix the page count.';
const withTask = (more = {}): Promise<Scenario> =>
  scenario({ files: settingsFile({ tasks: { pages: { prompt: PROMPT, ...more } } }) });

function scheduled(s: Scenario, script: Script, inputs: Record<string, string> = {}): Promise<Run> {
  return s.run(script, { event: s.events.schedule(), inputs: { task: 'pages', ...inputs } });
}

describe('what starts a task', () => {
  test.each<[string, (s: Scenario) => WorkflowEvent, Record<string, string>, RegExp]>([
    ['a schedule', (s) => s.events.schedule(), { task: 'pages' }, /^agent\/task-pages$/],
    ['a workflow dispatch', (s) => s.events.workflowDispatch(), { prompt: PROMPT }, /^agent\/task-[0-9a-f]{8}$/],
    ['a repository dispatch', (s) => s.events.repositoryDispatch(), { prompt: PROMPT, task: 'x' }, /^agent\/task-x$/],
  ])('%s opens a pull request, and the job summary is the report', async (_, eventIn, inputs, branch) => {
    const s = await withTask();

    const run = await s.run([FIX, FINISH], { event: eventIn(s), inputs });

    expect(run.outputs.result).toBe('opened');
    expect(run.model.prompt).toContain(PROMPT);
    expect(s.pull.head).toMatch(branch);
    expect(run.summary).toContain(TITLE);
    expect(run.comments).toEqual([]);
  });

  test("/agent run uses the task's settings and branch, reports in the thread, and closes no issue", async () => {
    const s = await withTask({ labels: ['chore'] });

    const run = await s.run([FIX, FINISH], { event: s.events.comment('/agent run `pages`') });

    expect(s.pull).toMatchObject({ head: 'agent/task-pages', labels: ['chore'] });
    expect(s.pull.body).not.toContain('Closes');
    expect(run.comment).toContain(`#${s.pull.number}`);
  });

  test('/agent run is an ordinary request with no such task, and a slip is answered with the names', async () => {
    const s = await withTask();

    const slip = await s.run([], { event: s.events.comment('/agent run pagse') });
    const request = await s.run([FINISH], { event: s.events.comment('/agent run tests') });

    expect([slip.outputs.result, request.outputs.result]).toEqual(['answered', 'answered']);
    expect(slip.comment).toContain('The tasks are: `pages`.');
    expect(request.model.prompt).toContain('run tests');
  });

  test('an unknown name fails, and the names are listed', async () => {
    const run = await scheduled(await withTask(), [], { task: 'pagse' });

    expect([run.outputs.result, run.model.requests]).toEqual(['failed', []]);
    expect(run.summary).toContain('The tasks are: pages.');
  });
});

describe("a task's own settings", () => {
  test('choose its checks, commands, directory, effort and limits', async () => {
    const own = { verify: 'node pages.test.js', working_directory: 'test', allowed_commands: 'node -p *' };
    const s = await withTask({ ...own, effort: 'low', max_turns: 2 });

    const run = await scheduled(s, [bash('node -p "process.cwd()"'), FIX, FINISH], { verify: '' });

    expect(run.model.results[0]?.text).toMatch(/\/test$/m);
    expect(run.model.requests[0]?.output_config?.effort).toBe('low');
    expect(run.outputs).toMatchObject({ stop_reason: 'max_turns', verification: 'fail_then_pass' });
    expect(s.pull).toMatchObject({ head: 'agent/task-pages', draft: true });
  });

  test('`unless` lets it run while there is work, and makes it free once its pull request has done that', async () => {
    const s = await withTask({ unless: `touch left-behind.txt && expr 4000 + 321 && ${CHECK}` });

    const [busy, idle] = [await scheduled(s, [FIX, FINISH]), await scheduled(s, [])];

    expect(busy.outputs.result).toBe('opened');
    expect(JSON.stringify(busy.model.requests[0]?.messages)).toMatch(/<log command=.*exit code 1.*4321/);
    expect(s.repository.changedPaths(s.pull.head)).toEqual([SOURCE_PATH]);
    expect([idle.outputs.result, idle.model.requests, idle.writes]).toEqual(['skipped', [], []]);
  });
});

describe('one pull request for a task', () => {
  test('is continued while it is open', async () => {
    const s = await withTask();
    await scheduled(s, [FIX, FINISH]);
    const pushed = s.repository.commit(s.pull.head, { 'by-hand.txt': 'By a person.\n' });

    const run = await scheduled(s, [writeFile('more.txt', 'More.\n'), FINISH]);

    expect(run.outputs.result).toBe('updated');
    expect(s.repository.git('log', '-1', '--format=%P', s.pull.head)).toBe(pushed);
  });

  test('is not opened again for a change that was turned down, but is for another', async () => {
    const s = await withTask();
    await scheduled(s, [FIX, FINISH]);
    const rejected = Object.assign(s.pull, { state: 'closed' });
    s.repository.commit('main', { 'later.txt': 'The base moves on.\n' });

    const same = await scheduled(s, [FIX, FINISH]);
    expect([same.outputs.result, same.writes]).toEqual(['skipped', []]);
    expect(same.summary).toContain(`turned down in #${rejected.number}`);

    const other = await scheduled(s, [FIX, writeFile('more.txt', 'More.\n'), FINISH]);
    expect(other.outputs).toMatchObject({ result: 'opened', branch: 'agent/task-pages' });
    expect(s.repository.commits('agent/task-pages')).toHaveLength(1);
  });

  test('and for each directory, when a matrix runs it in several at once', async () => {
    const directories = ['packages/api', 'packages-api'];
    const files = Object.fromEntries(directories.map((directory) => [`${directory}/index.js`, '\n']));
    const s = await scenario({ files: { ...files, ...settingsFile({ tasks: { pages: { prompt: PROMPT } } }) } });

    const runs = await Promise.all(
      directories.map((working_directory) =>
        scheduled(s, [writeFile(`${working_directory}/new.js`, '\n'), FINISH], { working_directory, verify: 'none' }),
      ),
    );

    expect(runs.map(({ outputs }) => [outputs.result, s.repository.changedPaths(outputs.branch ?? '')])).toEqual(
      directories.map((directory) => ['opened', [`${directory}/new.js`]]),
    );
  });
});

describe('a task that cannot deliver', () => {
  test.each([{}, { unless: CHECK }])('fails before it pays, where that can be known: %j', async (more) => {
    const s = await withTask(more);
    s.repository.commit('agent', {}, { from: 'main' });

    const run = await scheduled(s, []);

    expect([run.exitCode, run.outputs.result, run.model.requests]).toEqual([1, 'failed', []]);
    expect(run.summary).toContain('branch_prefix');
  });

  test.each([
    ['proposed', { pushRefusal: 'GH013: Repository rule violations found' }],
    ['pushed', { actionsMayOpenPulls: false }],
  ])('fails afterwards, and keeps what it %s', async (result, policy) => {
    const s = await withTask();
    Object.assign(s.forge.policy, policy);

    const run = await scheduled(s, [FIX, FINISH]);

    expect([run.exitCode, run.outputs.result]).toEqual([1, result]);
  });
});
