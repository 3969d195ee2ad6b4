import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from '@jest/globals';
import { listen } from '../../src/demo/http.js';
import {
  answer,
  atOnce,
  closeLater,
  FINISH,
  FIX,
  scenario,
  settingsFile,
  SOURCE_PATH,
  use,
  WRITE_TOKEN,
  writeInWorkspace,
} from '../support/index.js';
import { startRemoteServer } from '../support/mcp.js';
import { describeWith, SANDBOX } from '../support/requires.js';
import { fails, fixture, gives, PACKAGES, toolNames } from '../support/tools.js';

const AWKWARD = { 'server.mjs': fs.readFileSync(fixture('awkward-server.mjs'), 'utf8') };
const PATIENT = { start_timeout_seconds: 70 };
const awkward = { command: ['node', 'server.mjs'], ...PATIENT };
const real = (name: string, argument: string): object => ({
  command: ['node', path.join(PACKAGES, '@modelcontextprotocol', name, 'dist/index.js'), argument],
  ...PATIENT,
});
const mcp = (name: string, input = {}) => use(`mcp__${name}`, input);

describeWith([SANDBOX], 'MCP servers', () => {
  test('the reference servers work over stdio, inside the sandbox and the rules', async () => {
    const settings = {
      visible_paths: [PACKAGES],
      mcp_servers: { all: real('server-everything', 'stdio'), files: real('server-filesystem', '{workspace}') },
      permissions: [{ tool: 'read_file', match: 'vault.txt', effect: 'deny' }],
    };
    const s = await scenario({ files: { ...settingsFile(settings), 'vault.txt': 'plum-marmalade' } });
    const at = (file: string): string => path.join(s.job?.workspace ?? '', file);

    const { model, outputs } = await s.run([
      () =>
        atOnce(
          mcp('all__get-sum', { a: 2, b: 3 }),
          mcp('all__get-sum', { a: 'two' }),
          mcp('all__get-structured-content', { location: 'Chicago' }),
          mcp('all__get-tiny-image'),
          mcp('all__get-env'),
          FIX,
          mcp('files__read_text_file', { path: at(SOURCE_PATH) }),
          mcp('files__read_text_file', { path: at('vault.txt') }),
          mcp('files__write_file', { path: at('new.txt'), content: 'x' }),
        ),
      FINISH,
    ]);

    expect(model.results).toMatchObject([
      gives('5'),
      fails('does not fit'),
      gives('temperature'),
      gives('[image, not shown]'),
      gives(/^(?![^]*(INPUT_|REDACTED))[^]*PATCHBAY_WORKSPACE/),
      { isError: false },
      gives('Math.ceil'),
      { text: expect.not.stringContaining('marmalade') },
      fails('EROFS'),
    ]);
    expect(outputs.result).toBe('opened');
  });

  test('a remote server gets headers from named variables, which never show', async () => {
    const env = { GOOD: 'remote-value-1f9c', STALE: 'remote-value-77ab', OURS: WRITE_TOKEN };
    const url = await startRemoteServer(env.GOOD);
    const mute = closeLater(await listen(() => Promise.resolve({ status: 200, connection: 'hang' })));
    const using = (name: string): object => ({ url, headers: { Authorization: `Bearer \${${name}}` } });
    const mcp_servers = {
      good: using('GOOD'),
      stale: using('STALE'),
      unset: using('UNSET'),
      ours: using('OURS'),
      mute: { url: mute.url, start_timeout_seconds: 0.5 },
    };
    const s = await scenario({ files: settingsFile({ mcp_servers }) });

    const run = await s.run([mcp('good__echo', { message: 'hello' }), answer('Done.')], {
      env,
      secrets: Object.values(env),
    });

    expect(run.model.results).toMatchObject([gives('hello')]);
    expect(toolNames(run.model.requests[0]).join()).not.toMatch(/stale|unset|ours|mute/);
    for (const why of [/stale did not.*Unknown credential/, /UNSET is not set/, /OURS holds a secret/, /mute did not/])
      expect(run.comment).toMatch(why);
    expect(run.outputs.result).toBe('answered');
  });

  test('only a server that asks has the network or a variable', async () => {
    const site = closeLater(await listen(() => Promise.resolve({ status: 200, body: 'reached' })));
    const env = { DOCS_TOKEN: 'local-value-5e21', DATABASE: 'db://app:local-value-90cd@db/app' };
    const mcp_servers = {
      plain: awkward,
      online: { ...awkward, network: true, pass_env: ['DOCS_TOKEN', 'DATABASE'] },
      blurts: { command: ['sh', '-c', 'echo "bad $DOCS_TOKEN" >&2'], pass_env: ['DOCS_TOKEN'] },
    };
    const s = await scenario({ files: { ...AWKWARD, ...settingsFile({ mcp_servers }), 'note.txt': 'committed' } });
    const calls = ['plain', 'online'].flatMap((server) => [
      mcp(`${server}__fetch`, { url: site.url }),
      ...Object.keys(env).map((name) => mcp(`${server}__variable`, { name })),
      mcp(`${server}__read`, { file: 'note.txt' }),
      mcp(`${server}__read`, { file: '../node_modules/a.js' }),
    ]);

    const run = await s.run([atOnce(...calls), answer('Done.')], {
      env,
      secrets: ['local-value'],
      before: (job) => writeInWorkspace(job, { 'note.txt': 'altered', 'node_modules/a.js': 'installed' }),
    });

    expect(run.model.results.map(({ text }) => text)).toEqual([
      ...['unreachable', 'DOCS_TOKEN=undefined', 'DATABASE=undefined', 'committed', 'installed'],
      ...['reached', 'DOCS_TOKEN=[REDACTED]', 'DATABASE=db://app:[REDACTED]@db/app', 'committed', 'absent'],
    ]);
    expect(run.comment).toMatch(/blurts did not start.*bad/);
  });

  test.each(['required', 'none'])('with sandbox: %s, no misbehaviour ends the run or outlives it', async (sandbox) => {
    const mcp_servers = {
      a: awkward,
      b: awkward,
      c: awkward,
      slow: { ...awkward, timeout_seconds: 0.5 },
      missing: { command: ['no-such-program'] },
      silent: { command: ['sleep', '600'], start_timeout_seconds: 0.5 },
    };
    const s = await scenario({ files: { ...AWKWARD, ...settingsFile({ mcp_servers, sandbox }) } });
    const named = (names: string[], pattern: RegExp) => use(names.find((name) => pattern.test(name)) ?? '', {});

    const { model, outputs, comment } = await s.run([
      (request) =>
        atOnce(named(toolNames(request), /a__look_up_\w{6}$/), named(toolNames(request), /^(?=.{64}$).*a__long/)),
      atOnce(
        mcp('a__look_up'),
        mcp('a__echo', { word: 'hi' }),
        mcp('a__echo'),
        mcp('a__complain'),
        mcp('a__misshapen'),
      ),
      atOnce(mcp('slow__hang'), mcp('a__die'), mcp('a__look_up'), mcp('b__chatter'), mcp('c__ramble')),
      FIX,
      FINISH,
    ]);

    expect(model.results).toMatchObject([
      ...[gives('dotted'), gives('long')],
      ...[gives('plain'), gives('"hi"'), fails('word'), fails('No such page.'), fails('count')],
      ...[fails('timed out'), fails('out of cheese'), fails('Go on without it'), fails('flooded'), fails('10 MB')],
      { isError: false },
    ]);
    expect(toolNames(model.requests[0])).toContain('mcp__a__fetch');
    expect(comment).toMatch(/missing did not start/);
    expect(comment).toMatch(/silent did not start/);
    expect(outputs.result).toBe('opened');
  });
});
