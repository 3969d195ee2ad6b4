import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import * as z from 'zod';
import { loadSettings } from '../../src/settings/load.js';
import { BUILTIN_TOOLS } from '../../src/tools/builtin/index.js';
import { Permissions, type Rule } from '../../src/tools/permissions.js';
import { policyFor } from '../../src/tools/policy.js';
import { auditRules } from '../../src/tools/rule-audit.js';
import { defineTool } from '../../src/tools/tool.js';
import { permissionsOf } from '../support/tools.js';

const bare = (rules: Rule[]): Permissions => new Permissions({ rules, reader: 'a', isHidden: () => false });
const withDefaults = (permissions: Rule[]): Permissions =>
  new Permissions(
    policyFor(
      { checks: ['npm test'], commands: ['git *'] },
      { permissions, tools: [], working_directory: '.' },
      () => false,
    ),
  );

describe('the matcher, on random rules', () => {
  const SEEDED = { seed: 20_260_105, numRuns: 2000 };
  const word = (letters: string) => fc.string({ unit: fc.constantFrom(...letters), minLength: 1, maxLength: 4 });
  const rules = (letters: string) =>
    fc.array(
      fc.record({
        tool: fc.constantFrom('a', 'b', 'a*', '*'),
        match: fc.option(word(letters), { nil: undefined }),
        effect: fc.constantFrom('allow', 'ask', 'deny'),
      }),
      { maxLength: 6 },
    );
  const tool = fc.constantFrom('a', 'ab', 'b');

  test('agrees with the last rule whose regular expression matches, and denies if none does', () => {
    const fits = (pattern: string, text: string): boolean =>
      new RegExp(`^${pattern.replace(/[.+]/g, '\\$&').replaceAll('*', '.*')}$`).test(text);
    fc.assert(
      fc.property(rules('xy.+*'), tool, word('xy.+'), (list, name, subject) => {
        const last = list.findLast((rule) => fits(rule.tool, name) && fits(rule.match ?? '*', subject));
        expect(bare(list).decide(name, subject)).toBe(last?.effect ?? 'deny');
      }),
      SEEDED,
    );
  });

  test('a further denial never allows more, and a tool that is not offered allows nothing', () => {
    fc.assert(
      fc.property(rules('x./ *'), word('x./ *'), tool, word('x./ '), (list, match, name, subject) => {
        const before = bare(list).decide(name, subject);
        const after = bare([...list, { tool: '*', match, effect: 'deny' }]).decide(name, subject);
        expect([before, 'deny']).toContain(after);
        expect(bare(list).isOffered(name) || before === 'deny').toBe(true);
      }),
      SEEDED,
    );
  });

  test('a glob is denied if any expansion of it would be', () => {
    fc.assert(
      fc.property(word('xy'), word('xy*'), word('xy'), word('xy'), (start, rest, certain, expansion) => {
        const permissions = permissionsOf([{ tool: 'a', match: start + rest, effect: 'deny' }]);
        const ofGlob = permissions.decide('a', `${certain}*`, certain);
        expect([permissions.decide('a', certain + expansion), 'deny']).toContain(ofGlob);
      }),
      SEEDED,
    );
  });
});

describe('rules', () => {
  test.each(['vault', 'vault/', './vault', '/vault/*', 'vault/**', '**/vault', '**/key'])(
    '%s denies vault/key',
    (match) => {
      const permissions = permissionsOf([{ tool: 'read_file', match, effect: 'deny' }]);
      expect([permissions.mayRead('vault/key'), permissions.mayRead('vaults/keys')]).toEqual([false, true]);
    },
  );

  test('taking read_file away hides no path from other tools', () => {
    expect(permissionsOf([{ tool: 'read_file', effect: 'deny' }]).mayRead('a')).toBe(true);
  });

  test("a command's rule holds however it is quoted or spaced, and leaves the checks", () => {
    const permissions = withDefaults([
      { tool: 'bash', match: 'git  "push" *', effect: 'deny' },
      { tool: 'bash', match: 'npm *', effect: 'deny' },
    ]);
    const verdicts = ['git push', 'git push -f', 'git pushy', 'npm test', 'rm x'].map((c) =>
      permissions.decide('bash', c),
    );
    expect(verdicts).toEqual(['deny', 'deny', 'allow', 'allow', 'deny']);
  });

  test('a chain, which could never match, is an error', () => {
    expect(() => withDefaults([{ tool: 'bash', match: 'curl * | sh', effect: 'deny' }])).toThrow('several commands');
  });

  test.each([
    'permissions: {tool: bash, effect: deny}',
    'permissions: [{tool: bash}]',
    'permissions: [{tool: bash, effect: block}]',
    'permissions: [{tool: bash, matches: x, effect: allow}]',
    'permissions: [{tool: bash, match: "", effect: allow}]',
    'permissions: [{tool: bash, match: null, effect: allow}]',
    'permissions: [{tool: "bash(rm *)", effect: deny}]',
    'tools: [{name: a, description: a, command: [x]}, {name: a, description: a, command: [y]}]',
    'tools: [{name: a, description: a, command: [x, "{missing}"]}]',
    'tools: [{name: a, description: a, parameters: {p: {}}, command: ["{p}"]}]',
    'mcp_servers: {a: {command: [x], url: "https://example.com"}}',
    'mcp_servers: {a: {command: [x], headers: {A: b}}}',
    'mcp_servers: {a: {url: "https://example.com", pass_env: [A]}}',
  ])('%s is refused by its key', (file) => {
    expect(() => loadSettings(file)).toThrow(`agent.yml: ${file.split(':')[0]}`);
  });
});

describe('the audit of rules', () => {
  const any = z.unknown();
  const remote = defineTool({
    name: 'mcp__up__find',
    description: 'd',
    effect: 'reads',
    input: any,
    output: any,
    run: () => '',
    render: String,
  });
  const audit = (tool: string, match?: string): string[] =>
    auditRules([{ tool, match, effect: 'deny' }], [...BUILTIN_TOOLS, remote], ['up', 'down']);

  test.each([
    ['read_files', undefined, 'no tool named'],
    ['mcp__pu__*', undefined, 'no server'],
    ['mcp__up__find', 'vault/*', 'Remove match'],
    ['mcp__down__*', 'vault/*', 'Remove match'],
    ['explore', 'vault/*', 'Remove match'],
  ])('refuses %s with match %s', (tool, match, message) => {
    expect(() => audit(tool, match)).toThrow(message);
  });

  test('warns only of a tool that a running server lacks', () => {
    expect(audit('mcp__up__fnid')).toEqual([expect.stringContaining('mcp__up__fnid')]);
    expect([audit('mcp__down__find'), audit('mcp__*'), audit('*', 'vault/*')].flat()).toEqual([]);
  });
});
