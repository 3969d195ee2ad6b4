// The sweep's second dimension: somebody else acts just before one of a run's writes.
import { ACTIONS_BOT } from '../../src/demo/github/forge.js';
import type { GitHubRequest } from '../../src/demo/github/server.js';
import { header } from '../../src/demo/http.js';
import { answer } from '../../src/demo/model/script.js';
import { basicCredential } from '../../src/demo/runner/checkout.js';
import { readMarker } from '../../src/github/markers.js';
import { CHECK, FIXED_SOURCE, ISSUE_BRANCH, SOURCE_PATH, TEST_PATH } from './project.js';
import { scenario, type Run, type Scenario } from './scenario.js';
import { writeFile } from './turns.js';

/** Each run adds a part. The check loads them all, so one broken part fails it. */
const FILES = {
  [SOURCE_PATH]: FIXED_SOURCE,
  'src/parts/first.js': '',
  [TEST_PATH]: `for (const part of require('fs').readdirSync('src/parts')) require('../src/parts/' + part);\n`,
};
/** The same account under another token, so that the rival's requests can be told from ours. */
const RIVAL_TOKEN = 'stand-in-rival-token-3b7e19d4';

interface Work {
  path: string;
  content: string;
  fails: boolean;
  /** The `request` of its comment's marker. */
  request: string;
}

/** One issue, and all that has been done about it. */
class Story {
  readonly works: Work[] = [];
  /** Every commit that a branch has pointed at, but for those that a person replaced. */
  readonly tips = new Set<string>();

  constructor(readonly s: Scenario) {
    s.forge.grants.set(RIVAL_TOKEN, { login: ACTIONS_BOT, write: true });
    s.github.interceptors.push(async (request, next) => {
      const reply = await next();
      if (request.writes) this.noteTips();
      return reply;
    });
  }

  noteTips(): void {
    for (const tip of this.s.repository.git('rev-parse', '--branches').split('\n')) this.tips.add(tip);
  }

  run(name: string, fails: boolean, token?: string): Promise<Run> {
    const { s } = this;
    const event = s.events.comment(`/agent add ${name}`);
    const path = `src/parts/${name}.js`;
    const content = fails ? `throw new Error('${name} is broken');\n` : `exports.${name} = true;\n`;
    this.works.push({ path, content, fails, request: `comment:${s.issue.comments.at(-1)?.id}` });
    const [write, finish] = [writeFile(path, content), answer(`# Add ${name}\n\nAdded.`)];
    return s.run(({ messages }) => (messages.length === 1 ? write : finish), {
      event,
      token,
      inputs: { verify: CHECK },
    });
  }

  /** A person's push. `git commit --amend` keeps the author and the message, with its trailer. */
  push(isAmend: boolean): void {
    const { repository, forge } = this.s;
    const before = repository.sha(ISSUE_BRANCH) ?? '';
    const added = repository.commit(ISSUE_BRANCH, { 'mine.txt': 'An hour of my work.\n' });
    if (isAmend) {
      const amended = repository
        .raw(['cat-file', 'commit', before])
        .toString()
        .replace(/^tree .*/, `tree ${repository.git('rev-parse', `${added}^{tree}`)}`)
        .replace(/^committer .*>/m, 'committer maintainer <maintainer@example.invalid>');
      const sha = repository.raw(['hash-object', '-t', 'commit', '-w', '--stdin'], amended).toString().trim();
      repository.git('update-ref', `refs/heads/${ISSUE_BRANCH}`, sha);
      this.tips.delete(before);
    }
    forge.updatePullRefs();
    this.noteTips();
  }

  *breaches(): Generator<string> {
    const { repository, forge } = this.s;
    const branches = repository.branches();
    const reachable = new Set(repository.git('rev-list', '--branches').split('\n'));
    for (const tip of this.tips) {
      if (!reachable.has(tip)) yield `the commit "${repository.git('log', '-1', '--format=%s', tip)}" was lost`;
    }

    const open = forge.pulls.filter(({ state }) => state === 'open');
    if (open.length !== 1) yield `there are ${open.length} open pull requests`;
    const reports = forge.comments.flatMap(({ body }) => {
      const record = readMarker(body);
      return body && record?.kind === 'run' ? { body, record } : [];
    });
    const openers = reports.filter(({ body }) => body.includes('**Opened '));
    if (openers.length > 1) yield `${openers.length} runs say "Opened"`;

    for (const { path, content, fails, request } of this.works) {
      const holds = (branch: string): boolean => repository.text(branch, path) === content;
      const [report, ...more] = reports.filter(({ record }) => record.request === request);
      if (!report || report.record.state === 'running' || more.length > 0) yield `${path} has no one final comment`;
      if (!branches.some(holds) && !report?.body.includes(`+${content}`)) yield `${path} was lost`;
      if (fails && open.some(({ head, draft, body }) => holds(head) && !draft && body?.includes('✅')))
        yield `${path} fails, in a ready pull request with ✅`;
    }
  }
}

/** What our run finds, and whether its own work fails the check. */
export interface Start {
  name: string;
  fails: boolean;
  earlier?: 'pull' | 'branch';
}

export const STARTS: Start[] = [
  { name: 'passing work on a new issue', fails: false },
  { name: 'failing work on a new issue', fails: true },
  { name: 'passing work on a pull request', fails: false, earlier: 'pull' },
  { name: 'failing work on a pull request', fails: true, earlier: 'pull' },
  { name: 'passing work after a run that could only push', fails: false, earlier: 'branch' },
];

const RIVALS = {
  'a run that passes': (story: Story) => story.run('theirs', false, RIVAL_TOKEN),
  'a run that fails': (story: Story) => story.run('theirs', true, RIVAL_TOKEN),
  "a person's commit": (story: Story) => story.push(false),
  "a person's amend": (story: Story) => story.push(true),
};

interface Write {
  /** Such as `POST ~/pulls (1)`. Git's first request of a push, for the remote's refs, counts too. */
  name: string;
  /** Without one there is nothing to amend. */
  hasBranch: boolean;
}

export interface Race {
  name: string;
  start: Start;
  write: string;
  rival: keyof typeof RIVALS;
}

export interface RaceTrial {
  s: Scenario;
  run: Run;
  writes: Write[];
  wasStruck: boolean;
  breaches: string[];
}

function isRivals(request: GitHubRequest): boolean {
  const credential = header(request, 'authorization').split(' ')[1];
  return credential === RIVAL_TOKEN || credential === basicCredential(RIVAL_TOKEN);
}

export async function tryRace(start: Start, race?: Race): Promise<RaceTrial> {
  const s = await scenario({ files: FILES });
  const story = new Story(s);
  s.forge.policy.actionsMayOpenPulls = start.earlier !== 'branch';
  if (start.earlier) await story.run('earlier', false);
  s.forge.policy.actionsMayOpenPulls = true;

  const writes: Write[] = [];
  let rival: Promise<unknown> | undefined;
  s.github.interceptors.unshift(async (request, next) => {
    if (isRivals(request)) return next();
    if (request.writes) {
      const route = `${request.method} ${request.path.replace(/\d+/g, 'N')}`;
      const name = `${route} (${writes.filter((write) => write.name.startsWith(`${route} (`)).length + 1})`;
      writes.push({ name, hasBranch: s.repository.branches().includes(ISSUE_BRANCH) });
      if (name === race?.write) rival = Promise.resolve(RIVALS[race.rival](story));
    }
    // Not this write alone: a run does not wait for its progress comment, and would go on meanwhile.
    await rival?.catch(() => undefined);
    return next();
  });
  const run = await story.run('ours', start.fails);
  await rival;
  return { s, run, writes, wasStruck: rival !== undefined, breaches: [...story.breaches()] };
}

/** Every race, found from a run that met none. */
export function racesAgainst(start: Start, { writes }: RaceTrial): Race[] {
  const rivals = Object.keys(RIVALS) as Race['rival'][];
  return writes.flatMap(({ name: write, hasBranch }) =>
    rivals
      .filter((rival) => hasBranch || rival !== "a person's amend")
      .map((rival) => ({ name: `${start.name}: ${rival} before ${write}`, start, write, rival })),
  );
}
