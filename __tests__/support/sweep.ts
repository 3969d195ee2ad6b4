// The standard job, the faults that can strike it, and what must hold afterwards.
import { json, type Reply } from '../../src/demo/http.js';
import type { Failure, Turn } from '../../src/demo/model/script.js';
import { readMarker } from '../../src/github/markers.js';
import { CHECK, FINISH, FIX, FIXED_SOURCE, ISSUE_BRANCH, SOURCE_PATH } from './project.js';
import type { Run, RunOptions, Scenario } from './scenario.js';
import { BAD_GATEWAY, CONNECTION_RESET } from './traffic.js';
import { apiError, bash, readFile, search, writeFile } from './turns.js';
import { checkoutState } from './workspace.js';

const NOTE = { path: 'CHANGES.md', content: 'A partly filled page counts.\n' };
const WRITE_NOTE = writeFile(NOTE.path, NOTE.content);
const TURNS = [search('pageCount'), readFile(SOURCE_PATH), WRITE_NOTE, bash(CHECK), FIX, bash(CHECK), FINISH];
const EDITS = [
  { ...NOTE, turn: TURNS.indexOf(WRITE_NOTE) },
  { path: SOURCE_PATH, content: FIXED_SOURCE, turn: TURNS.indexOf(FIX) },
];
/** Kills by the clock fall where no request or log line marks a step, such as in the middle of a check. */
const INSTANTS = 24;

interface Hooks extends Pick<RunOptions, 'onCommand' | 'onLookup' | 'before'> {
  onTurn?: (turn: number, planned: Turn) => Turn | Failure;
}

export interface Blow {
  name: string;
  /** After a transient error the job must end as if there had been none. */
  kind: 'passing' | 'final' | 'signal';
  /** `strike` is true only the first time that it is called, and records that the fault was met. */
  arm(s: Scenario, strike: () => boolean): Hooks | void;
}

function blowsToRequest(route: string, nth: number): Blow[] {
  const blow = (what: string, kind: Blow['kind'], when: 'before' | 'after', reply: (s: Scenario) => Reply): Blow => ({
    name: `${route} (${nth}): ${what} ${when} it takes effect`,
    kind,
    arm(s, strike) {
      const count = (): number => s.traffic.requests.filter((request) => request.route === route).length;
      s.traffic.fail({
        on: (seen) => seen.route === route && count() === nth && strike(),
        when,
        reply: () => reply(s),
      });
    },
  });
  const kill = (s: Scenario): Reply => (s.job?.signal('SIGKILL'), CONNECTION_RESET);
  return [
    blow('a 502', 'passing', 'before', () => BAD_GATEWAY),
    blow('a reset', 'passing', 'after', () => CONNECTION_RESET),
    blow('a 403', 'final', 'before', () => json(403, { message: 'Resource not accessible by integration' })),
    blow('a kill', 'signal', 'before', kill),
    blow('a kill', 'signal', 'after', kill),
  ];
}

function blowsToTurn(at: number): Blow[] {
  const blow = (what: string, kind: Blow['kind'], reply: (planned: Turn, s: Scenario) => Turn | Failure): Blow => ({
    name: `model request ${at + 1}: ${what}`,
    kind,
    arm: (s, strike) => ({ onTurn: (turn, planned) => (turn === at && strike() ? reply(planned, s) : planned) }),
  });
  const signalling = (signal: NodeJS.Signals): Blow =>
    blow(signal, 'signal', (planned, s) => (s.job?.signal(signal), { ...planned, interruption: 'hang' }));
  return [
    blow('a 529', 'passing', () => apiError(529, 'Overloaded')),
    blow('a reset in mid-stream', 'passing', (planned) => ({ ...planned, interruption: 'drop' })),
    blow('a 401', 'final', () => apiError(401, 'invalid API key')),
    signalling('SIGINT'),
    signalling('SIGKILL'),
  ];
}

function killAtLogLine(at: number): Blow {
  return {
    name: `a kill at the log's group ${at + 1}`,
    kind: 'signal',
    arm(s, strike) {
      let groups = 0;
      return { onCommand: ({ name }) => name === 'group' && groups++ === at && strike() && s.job?.signal('SIGKILL') };
    },
  };
}

function signalAfter(ms: number, signal: NodeJS.Signals): Blow {
  const send = (s: Scenario, strike: () => boolean): unknown =>
    s.job?.running === 'action.js' && strike() && s.job.signal(signal);
  return {
    name: `${signal} after ${ms} ms`,
    kind: 'signal',
    arm: (s, strike) => ({ before: () => void setTimeout(send, ms, s, strike).unref() }),
  };
}

/** Every fault, found from a run that met none. */
export function blowsAgainst({ run: clean, ms }: Trial): Blow[] {
  const routes = clean.requests.map(({ route }) => route);
  const nth = (route: string, index: number): number => routes.slice(0, index + 1).filter((r) => r === route).length;
  const instants = Array.from({ length: INSTANTS }, (_, index) => Math.round((ms * (index + 1)) / (INSTANTS + 1)));
  const lookup: Blow = {
    name: "the model's limits: a 500",
    kind: 'passing',
    arm: (_, strike) => ({ onLookup: () => (strike() ? apiError(500, 'Internal error') : undefined) }),
  };
  return [
    ...routes.flatMap((route, index) => blowsToRequest(route, nth(route, index))),
    lookup,
    ...TURNS.flatMap((_, turn) => blowsToTurn(turn)),
    ...clean.main.commands.filter(({ name }) => name === 'group').map((_, index) => killAtLogLine(index)),
    ...instants.map((instant, index) => signalAfter(instant, index % 3 === 2 ? 'SIGINT' : 'SIGKILL')),
  ];
}

export interface Trial {
  run: Run;
  /** From the start of the action. */
  ms: number;
  wasStruck: boolean;
  breaches: string[];
}

function* breachesOf(s: Scenario, run: Run, kind: Blow['kind'], turnsDone: number): Generator<string> {
  for (const { path, content } of EDITS.filter(({ turn }) => turn < turnsDone)) {
    const isPushed =
      s.repository.branches().includes(ISSUE_BRANCH) && s.repository.text(ISSUE_BRANCH, path) === content;
    if (!isPushed && !run.comment.includes(`+${content}`)) yield `the edit of ${path} was lost`;
  }
  const commits = s.repository.branches().flatMap((branch) => s.repository.commits(branch));
  for (const [what, things] of Object.entries({ comments: run.comments, pulls: s.forge.pulls, commits })) {
    if (things.length > 1) yield `there are ${things.length} ${what}`;
  }
  // Until the actor is known to have permission, the thread is owed nothing.
  const wasAccepted = run.requests.some(({ route }) => /\/comments$/.test(route));
  const record = readMarker(run.comment);
  if (wasAccepted && (record?.kind !== 'run' || record.state === 'running')) yield 'no comment is in a final state';
  if (!wasAccepted && run.exitCode === 0) yield 'the step passed without a word';
  if (kind === 'passing' && (run.outputs.verification !== 'fail_then_pass' || s.forge.pulls[0]?.draft !== false)) {
    yield `a transient error changed the outcome to ${JSON.stringify(run.outputs)}`;
  }
}

/** `Scenario.run` itself looks for exposed secrets. */
export async function tryJob(s: Scenario, blow?: Blow): Promise<Trial> {
  let wasStruck = false;
  const hooks = blow?.arm(s, () => !wasStruck && (wasStruck = true)) ?? {};
  let turnsDone = 0;
  let [checkout, started] = ['', 0];
  const before: RunOptions['before'] = (job) => {
    [checkout, started] = [JSON.stringify(checkoutState(job)), performance.now()];
    hooks.before?.(job);
  };
  const run = await s.run(
    ({ messages }) => {
      turnsDone = messages.filter(({ role }) => role === 'assistant').length;
      const planned = TURNS[turnsDone] ?? FINISH;
      return hooks.onTurn?.(turnsDone, planned) ?? planned;
    },
    { ...hooks, before },
  );
  const ms = performance.now() - started;
  const breaches = [...breachesOf(s, run, blow?.kind ?? 'passing', turnsDone)];
  if (JSON.stringify(checkoutState(run.job)) !== checkout) breaches.push('the checkout was not restored');
  return { run, ms, wasStruck, breaches };
}
