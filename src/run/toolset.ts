// Fills the registry from every source: built-ins, configured commands, plugins and MCP servers.
import path from 'node:path';
import { DIST_INSIDE } from '../sandbox/doors.js';
import { passedVariables, type Variables } from '../sandbox/environment.js';
import type { Launch, Launcher } from '../sandbox/launcher.js';
import { Peer } from '../sandbox/peer.js';
import type { Settings } from '../settings/schema.js';
import { VARIABLE, type ServerSettings } from '../settings/tool-settings.js';
import { oneLine } from '../text/clip.js';
import { messageOf, Problem } from '../text/problem.js';
import { BUILTIN_TOOLS } from '../tools/builtin/index.js';
import { Registry, type Registration } from '../tools/registry.js';
import { commandTool } from '../tools/sources/command.js';
import type { Endpoint } from '../tools/sources/mcp.js';
import type { AskHost } from '../tools/sources/plugin.js';
import { pinnedRoot } from './pinned-copy.js';
import type { Site, Workbench } from './workbench.js';

const SECRET_NAME = /token|key|secret|pass|auth|credential/i;

class Sources {
  /** Secrets given to servers. They are redacted only once all are known, as two servers may share one. */
  readonly secrets: string[] = [];

  constructor(
    private readonly site: Site,
    private readonly bench: Workbench,
  ) {}

  async plugin(file: string): Promise<Registration[]> {
    const { pluginTools } = await import('../tools/sources/plugin.js');
    const { launcher } = this.bench;
    const host = path.join(launcher.sandboxed ? DIST_INSIDE : this.site.distDir, 'plugin-host.js');
    const ask: AskHost = async (request, limits) =>
      (await this.#peer(launcher, { argv: [process.execPath, host] })).exchange(JSON.stringify(request), limits);
    return pluginTools(file, ask);
  }

  async server(name: string, settings: ServerSettings): Promise<Registration[]> {
    const { journal, cancelled } = this.site;
    const { connectServer } = await import('../tools/sources/mcp.js');
    try {
      const connection = await connectServer(
        name,
        await this.#endpoint(settings),
        settings.timeout_seconds * 1000,
        cancelled,
      );
      this.bench.onClose(() => connection.close());
      return connection.registrations;
    } catch (error) {
      const why = oneLine(journal.redactor.redact(messageOf(error)), 300);
      journal.emit({
        type: 'notice',
        text: `The MCP server ${name} did not start, so its tools were not offered: ${why}`,
      });
      return [];
    }
  }

  async #endpoint({ url, headers, command = [], network, pass_env }: ServerSettings): Promise<Endpoint> {
    const { env, journal, worktree, fetch } = this.site;
    const variables = (names: readonly string[]): Variables => passedVariables(names, env, journal.redactor);
    if (url) {
      const filled = (_: string, variable: string): string => {
        const value = variables([variable])[variable];
        if (!value) throw new Problem(`${variable} is not set. Add it to the step's env.`);
        this.secrets.push(value);
        return value;
      };
      return {
        url,
        fetch,
        headers: Object.fromEntries(
          Object.entries(headers).map(([key, text]) => [key, text.replace(VARIABLE, filled)]),
        ),
      };
    }
    const given = variables(pass_env);
    this.secrets.push(...Object.entries(given).flatMap(([name, value]) => (SECRET_NAME.test(name) ? value : [])));
    const argv = command.map((word) => word.replaceAll('{workspace}', worktree.root));
    if (!network && pass_env.length === 0) return { peer: await this.#peer(this.bench.launcher, { argv }) };
    // With the network or a secret, it must load nothing that the model's commands could have written.
    const hidden = [path.join(worktree.root, 'node_modules')];
    return { peer: await this.#peer(await this.bench.separateLauncher(), { argv, network, env: given, hidden }) };
  }

  async #peer(launcher: Launcher, launch: Omit<Launch, 'cwd'>): Promise<Peer> {
    const { worktree, journal } = this.site;
    const hidden = [...(launch.hidden ?? []), ...(await this.bench.shell.hiddenFromModel())];
    const env = { ...launch.env, PATCHBAY_WORKSPACE: worktree.root };
    return new Peer(launcher, { ...launch, cwd: pinnedRoot(this.site), env, hidden, readOnlyWorkspace: true }, (text) =>
      journal.redactor.redact(text),
    );
  }
}

/** A rule for a misspelt tool would silently allow what it was meant to deny. */
function refuseStrayRules(registry: Registry, { permissions, mcp_servers }: Settings): void {
  const isOfServer = (tool: string): boolean =>
    Object.keys(mcp_servers).some((server) => tool.startsWith(`mcp__${server}__`));
  const stray = permissions.find(({ tool }) => !tool.includes('*') && !registry.has(tool) && !isOfServer(tool));
  if (stray) {
    const names = registry.inForce('.').map(({ tool }) => tool.name);
    throw new Problem(`permissions: there is no tool named "${stray.tool}". The tools are: ${names.join(', ')}.`);
  }
}

export async function loadRegistry(site: Site, bench: Workbench, settings: Settings): Promise<Registry> {
  const registry = new Registry();
  for (const tool of BUILTIN_TOOLS) registry.add({ tool, source: 'Patchbay' });
  for (const tool of settings.tools)
    registry.add({ tool: commandTool(tool), source: 'the settings file', directory: tool.directory });

  const sources = new Sources(site, bench);
  const loaded = await Promise.allSettled([
    ...settings.plugins.map((file) => sources.plugin(file)),
    ...Object.entries(settings.mcp_servers).map(([name, server]) => sources.server(name, server)),
  ]);
  for (const secret of sources.secrets) site.journal.redactor.add(secret);
  for (const source of loaded) {
    if (source.status === 'rejected') throw source.reason;
    for (const registration of source.value) registry.add(registration);
  }
  refuseStrayRules(registry, settings);
  return registry;
}
