// The race sweep for CI's events: something else happens just before each write of the run that hears one.
import { expect, test } from '@jest/globals';
import type { WorkflowEvent } from '../../src/demo/github/resources.js';
import { header } from '../../src/demo/http.js';
import { ACTIONS_BOT, answer, FINISH, FIX, scenario, type Scenario } from '../support/index.js';

/** The same account under another token, so that the rival's requests can be told from ours. */
const RIVAL_TOKEN = 'stand-in-rival-token-5c1d77a2';
const MAX_WRITES = 8;
const GREEN = { conclusion: 'success' } as const;

/** What we hear, what then ends as well, and whether CI is red after both. */
const RACES: [string, (s: Scenario) => WorkflowEvent, (s: Scenario) => WorkflowEvent, boolean][] = [
  [
    'a pass, then a failure',
    (s) => s.events.workflowRun(s.pull, GREEN),
    (s) => s.events.workflowRun(s.pull, { name: 'Lint' }),
    true,
  ],
  [
    'a failure, then a pass of the same run',
    (s) => s.events.workflowRun(s.pull),
    (s) => s.events.workflowRun(s.pull, GREEN),
    false,
  ],
  [
    'a failure, and the same again',
    (s) => s.events.workflowRun(s.pull),
    (s) => s.events.status(s.pull, 'success'),
    true,
  ],
];

test.each(RACES)(
  '%s leave a true description, whichever write they meet at',
  async (_, ours, theirs, isRed) => {
    for (let write = 1, wasStruck = true; wasStruck && write <= MAX_WRITES; write++) {
      const s = await scenario();
      s.forge.grants.set(RIVAL_TOKEN, { login: ACTIONS_BOT, write: true });
      await s.run([FIX, FINISH]);
      const hear = (event: WorkflowEvent, token?: string) =>
        s.run([answer('A flake.')], { event, token, inputs: { verify: 'none' } });
      let [seen, rival] = [0, undefined as ReturnType<typeof hear> | undefined];
      s.github.interceptors.unshift(async (request, next) => {
        // The description and the draft state are all that two such runs share.
        const isShared = /\/pulls\/\d+$/.test(request.path)
          ? request.method === 'PATCH'
          : request.body.includes('mutation');
        if (isShared && !header(request, 'authorization').includes(RIVAL_TOKEN) && ++seen === write)
          await (rival = hear(theirs(s), RIVAL_TOKEN));
        return next();
      });

      const runs = [await hear(ours(s)), await rival];
      wasStruck = rival !== undefined;
      if (!wasStruck) expect(write).toBeGreaterThan(1);
      else {
        const { draft, body } = s.pull;
        expect({ write, draft, tick: body?.includes('✅'), red: body?.includes('CI failed') }).toEqual({
          write,
          draft: isRed,
          tick: !isRed,
          red: isRed,
        });
        expect(runs.filter((run) => run?.model.requests.length).length).toBe(isRed ? 1 : 0);
      }
    }
  },
  600_000,
);
