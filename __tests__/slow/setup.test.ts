// `/agent setup` and `patchbay setup`: the model proposes, and only the harness's replay counts.
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { expect, test } from '@jest/globals';
import { parse } from 'yaml';
import type { Files } from '../../src/demo/github/repository.js';
import type { Script, Turn } from '../../src/demo/model/script.js';
import { loadProposal, saveProposal, type Proposal } from '../../src/proposal/proposal.js';
import { ci, suite } from '../support/ci.js';
import {
  answer,
  atOnce,
  bash,
  closeLater,
  FINISH,
  FIX,
  PROJECT,
  READ_TOKEN,
  requestText,
  scenario,
  settingsFile,
  SOURCE_PATH,
  TEST_PATH,
  use,
  writeFile,
  type Run,
  type RunOptions,
  type Scenario,
} from '../support/index.js';
import { Local } from '../support/local.js';
import { textFile } from '../support/proposals.js';
import { describeWith, SANDBOX } from '../support/requires.js';

const SETTINGS = '.github/agent.yml';
const TESTS = suite({ 'has no pages': 'pageCount(0, 10) === 0' });
const MAKE = 'mkdir made && touch made/table.js';
/** Its tests need a generated file, and only Docker knows that. */
const ODD: Files = {
  'package.json': '{}\n',
  '.gitignore': 'made\n',
  [TEST_PATH]: `require('../made/table.js');\n${TESTS}`,
  ...ci({ test: ['docker compose run app'] }),
};
const DONE = answer('The tests need a generated table.');

const propose = (more: object = {}): Turn =>
  use('propose_setup', { install: [MAKE], verify: ['node --test'], source_file: SOURCE_PATH, ...more });

const ask = (s: Scenario, script: Script, options: RunOptions = {}): Promise<Run> =>
  s.run(script, {
    ...options,
    event: options.event ?? s.events.comment('/agent setup'),
    inputs: { verify: '', ...options.inputs },
  });

const resultsOf = ({ model }: Run): string[] => model.results.map(({ text }) => text);

describeWith([SANDBOX], '/agent setup', () => {
  test('opens a pull request to the settings alone, and asking again replaces its commands', async () => {
    const s = await scenario({ files: { ...ODD, [SETTINGS]: '# Ours.\nmax_turns: 40\n' } });
    const run = await ask(s, [atOnce(FIX, writeFile('notes.txt', 'mine\n')), propose(), DONE]);
    expect(run.outputs.result).toBe('opened');
    expect(s.pull).toMatchObject({ head: 'agent/setup', draft: false });
    expect(s.repository.changedPaths('agent/setup')).toEqual([SETTINGS]);
    expect(s.pull.body).toMatch(/1 test passed[^]*broke `src\/pages.js`[^]*not covered[^]*docker compose run app/);
    expect(s.pull.body).not.toContain('Closes');

    const again = await ask(s, [propose({ verify: [`node --test ${TEST_PATH}`] }), DONE]);
    expect(again.outputs.result).toBe('updated');
    expect(s.pull.draft).toBe(false);
    expect(s.repository.text('agent/setup', SETTINGS)).toBe(
      `# Ours.\nmax_turns: 40\ninstall:\n  - ${MAKE}\nverify:\n  - node --test ${TEST_PATH}\n`,
    );
  });

  test('refuses what proves nothing, and says which step failed', async () => {
    const copy = `${MAKE} && mkdir node_modules && cp -r src node_modules/`;
    const ofCopy = TESTS.replace('../src/pages.js', 'src/pages.js');
    const s = await scenario({ files: { ...ODD, 'other/copy.js': ofCopy } });
    const run = await ask(s, [
      bash(MAKE),
      propose({ install: [] }),
      propose({ install: ['echo no such package; false'] }),
      propose({ verify: ['true'] }),
      propose({ verify: ['node --test --test-name-pattern=nothing'] }),
      propose({ install: [copy], verify: ['node --test other/copy.js'] }),
      propose({ source_file: TEST_PATH }),
      answer('I found no way.'),
    ]);
    expect(resultsOf(run).slice(1)).toEqual([
      expect.stringMatching(/verify failed[^]*made\/table.js/),
      expect.stringMatching(/install failed[^]*no such package/),
      expect.stringContaining('no test was seen to pass'),
      expect.stringContaining('no test was seen to pass'),
      expect.stringContaining('still passed with src/pages.js broken'),
      expect.stringContaining('is a test'),
    ]);
    expect([run.outputs.result, s.forge.pulls]).toEqual(['answered', []]);
    expect(run.comment).toMatch(/What was tried[^]*verify `true`[^]*I found no way/);
  });

  test("gives the model and install the network, and no secret or stranger's word", async () => {
    const asked: string[] = [];
    const registry = http.createServer(({ url = '' }, response) => (asked.push(url), response.end()));
    await once(closeLater(registry).listen(0, '127.0.0.1'), 'listening');
    const url = `http://127.0.0.1:${(registry.address() as AddressInfo).port}`;
    const token = 'a1b2c3d4e5f6a7b8c9d0';
    const s = await scenario({ files: { ...ODD, ...settingsFile({ setup: 'echo $KEY > from-setup' }) } });
    const pull = s.openPull({ 'fork.txt': 'stranger\n' }, { fork: 'mallory', title: 'stranger', body: 'stranger' });
    // Reversed, so that redaction could not hide what a command was able to read.
    const look = `sh -c 'env; cat .npmrc .env from-setup fork.txt ~/.npmrc' 2>&1 | rev`;
    const get = (name: string): string => `node -e "fetch('${url}/${name}')"`;
    const run = await ask(
      s,
      [
        atOnce(bash(look), bash(get('model'))),
        propose({ install: [`${look}; false`] }),
        propose({ install: [MAKE, get('install')], verify: [`${get('verify')} || true`, 'node --test'] }),
        DONE,
      ],
      {
        event: s.events.comment('/agent setup\nSee the Dockerfile.', { on: pull }),
        env: { npm_config_registry: `${url}/${token}/` },
        inputs: { setup_env: 'KEY=left-behind-for-setup' },
        before: ({ workspace }) => {
          fs.writeFileSync(path.join(workspace, '.npmrc'), '//registry.test/:_authToken=left-behind\n');
          fs.writeFileSync(path.join(workspace, '.env'), 'KEY=left-behind\n');
        },
      },
    );
    const seen = resultsOf(run).map((text) => [...text].reverse().join(''));
    expect([seen[0], seen[2]]).toEqual([expect.stringContaining(url), expect.stringContaining(url)]);
    expect(seen.join()).not.toMatch(new RegExp(`left-behind|stranger|${token}`));
    const told = run.model.requests.map(requestText).join();
    expect(told).toContain('See the Dockerfile.');
    expect(told).not.toContain('stranger');
    expect(asked).toEqual(['/model', '/install']);
    expect(s.forge.pulls.at(-1)).toMatchObject({ head: 'agent/setup', base: 'main' });
  });

  test('with two jobs, publishes only these keys, and only for this command', async () => {
    const s = await scenario({ files: ODD });
    const event = s.events.comment('/agent setup');
    const proposed = await ask(s, [propose(), DONE], { event, token: READ_TOKEN, inputs: { mode: 'propose' } });
    expect(proposed.outputs.result).toBe('proposed');
    const proposal = loadProposal(proposed.outputs.proposal_path ?? '');
    const publish = (changes: object, on = event): Promise<Run> => {
      const file = path.join(s.root, 'proposal.json');
      saveProposal(file, { ...proposal, ...changes });
      return ask(s, [], { event: on, inputs: { mode: 'publish', proposal_path: file, anthropic_api_key: '' } });
    };

    const { accepted } = proposal.setup as Required<Proposal>['setup'];
    const more = { refused: [], accepted: { ...accepted, settings: { ...accepted?.settings, sandbox: 'none' } } };
    expect((await publish({ setup: more })).comment).toContain('it is not valid');
    expect((await publish({ files: [textFile(SETTINGS, 'sandbox: none\n')] })).comment).toContain('a change to files');
    const fix = s.events.comment();
    const request = `comment:${s.issue.comments.at(-1)?.id}`;
    expect((await publish({ request }, fix)).comment).toContain('that was not asked for');
    expect(s.forge.pulls).toEqual([]);

    expect((await publish({})).outputs.result).toBe('opened');
    expect(parse(s.repository.text('agent/setup', SETTINGS) ?? '')).toEqual({
      install: [MAKE],
      verify: ['node --test'],
    });
  });

  test('is offered where the checks cannot judge, and stays a search when it is continued', async () => {
    const s = await scenario({ files: ODD });
    const inputs = { verify: '', max_turns: '1' };
    const stopped = await ask(s, [propose({ verify: ['true'] })], { inputs });
    expect(stopped.outputs).toMatchObject({ result: 'answered', stop_reason: 'max_turns' });
    const resumed = await ask(s, [propose(), DONE], { event: s.events.comment('/agent continue') });
    expect(resumed.outputs).toMatchObject({ result: 'opened', branch: 'agent/setup' });
    expect(resumed.model.prompt).not.toContain(s.issue.title);

    await s.run([FIX, FINISH], { inputs: { verify: '' } });
    expect(s.forge.pulls.at(-1)?.body).toContain('comment `/agent setup`');
  });

  test('patchbay setup leaves the settings on a new branch', async () => {
    const local = new Local({ ...PROJECT, ...ODD });
    const { code, out, model } = await local.patchbay(['setup', 'see', 'Docker'], { script: [propose(), DONE] });
    expect([code, local.git('diff', '--name-only', 'main', 'agent/setup')]).toEqual([0, SETTINGS]);
    expect(out).toContain('1 test passed');
    expect(model.requests.map(requestText).join()).toContain('see Docker');
  });
});

describeWith([SANDBOX], 'the setting install', () => {
  test('runs once, on the base, and keeps all that it leaves but its edits to tracked files', async () => {
    const install = [`grep -q floor ${SOURCE_PATH} && test -z "$KEY" && ${MAKE}`, `echo >> ${SOURCE_PATH}`];
    const s = await scenario({ files: { ...ODD, ...settingsFile({ install, verify: 'node --test' }) } });
    const added = writeFile('test/last.test.js', suite({ 'counts the last page': 'pageCount(21, 10) === 3' }));
    const run = await s.run([atOnce(added, FIX), FINISH], { inputs: { verify: '', setup_env: 'KEY=1' } });
    expect(run.outputs.verification).toBe('fail_then_pass');
    expect(run.transcript.match(/"command":"grep -q floor/g)).toHaveLength(1);
    expect(s.pull.body).not.toContain('/agent setup');
  });
});
