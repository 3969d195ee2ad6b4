// A rule that can never match would silently allow what it was meant to deny.
import { UserError } from '../text/errors.js';
import { matchesWildcard } from '../text/wildcard.js';
import { DEPENDENCIES } from './builtin/dependencies.js';
import { PROPOSE_SETUP } from './builtin/propose-setup.js';
import { REPORT_FINDING } from './builtin/report-finding.js';
import { REPORT_FLAKY_TEST } from './builtin/report-flaky-test.js';
import { UPDATE_PULL_REQUEST } from './builtin/update-pull-request.js';
import type { Rule } from './permissions.js';
import type { Tool } from './tool.js';

/** They are not in the registry. */
const OF_SOME_JOBS = [REPORT_FINDING, PROPOSE_SETUP, DEPENDENCIES, REPORT_FLAKY_TEST, UPDATE_PULL_REQUEST];

/** Throws for a mistake in the settings. Returns warnings for what may only be a server's change of its tools. */
export function auditRules(rules: readonly Rule[], tools: readonly Tool[], servers: readonly string[]): string[] {
  const names = [...new Set(tools.map(({ name }) => name))];
  return rules.flatMap(({ tool, match = '*' }) => {
    const covered = tools.filter(({ name }) => matchesWildcard(tool, name));
    if (OF_SOME_JOBS.includes(tool)) return [];
    const server = /^mcp__([^*]+?)__/.exec(tool)?.[1];
    if (server && !servers.includes(server))
      throw new UserError(
        `permissions: "${tool}" names no server in mcp_servers. Fix its spelling, or remove the rule.`,
      );
    if (!server && !tool.includes('*') && covered.length === 0)
      throw new UserError(`permissions: there is no tool named "${tool}". The tools are: ${names.join(', ')}.`);
    if (match !== '*' && (server || covered.length > 0) && !covered.some((one) => 'subjects' in one)) {
      throw new UserError(
        `permissions: a call of "${tool}" has no command or path to match "${match}" against. Remove match, to rule on every call.`,
      );
    }
    const isUp = server && names.some((name) => name.startsWith(`mcp__${server}__`));
    return isUp && covered.length === 0 ? `The rule for ${tool} matches no tool of the MCP server ${server}.` : [];
  });
}
