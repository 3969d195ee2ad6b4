// Fills the registry from every source: built-ins, configured commands, plugins and MCP servers.
import path from 'node:path';
import { DIST_INSIDE } from '../../sandbox/linux/port-forward.js';
import { namedVariables, type Variables } from '../../sandbox/environment.js';
import type { Launch, Launcher } from '../../sandbox/launcher.js';
import { StdioProcess } from '../../sandbox/stdio-process.js';
import type { Settings } from '../../settings/schema.js';
import { VARIABLE, type ServerSettings } from '../../settings/tool-settings.js';
import { oneLine } from '../../text/clip.js';
import { messageOf, UserError } from '../../text/errors.js';
import { BUILTIN_TOOLS } from '../../tools/builtin/index.js';
import { Registry, type Registration } from '../../tools/registry.js';
import { auditRules } from '../../tools/rule-audit.js';
import { commandTool } from '../../tools/sources/command.js';
import type { Endpoint } from '../../tools/sources/mcp.js';
import type { AskHost } from '../../tools/sources/plugin.js';
import type { Defer } from '../run/cleanup.js';
import { needsPinnedCopy, pinnedRoot } from './pinned-copy.js';
import type { Runtime } from '../run/runtime.js';
import { openSandbox } from './sandbox-setup.js';
import type { Job } from '../task.js';
import type { Workspace } from './workspace.js';

const SECRET_NAME = /token|key|secret|pass|auth|credential|cookie|dsn/i;
const URL_PASSWORD = /:\/\/[^/@:]*:([^/@]+)@/;

/** Throws if the step does not set a variable that a header names, or if one holds a secret of the run itself. */
function variablesFor({ headers, pass_env }: ServerSettings, { env, journal }: Runtime): Variables {
  const inHeaders = Object.values(headers).flatMap((text) => [...text.matchAll(VARIABLE)].map(([, name = '']) => name));
  const unset = inHeaders.find((name) => !env[name]);
  if (unset) throw new UserError(`${unset} is not set. Add it to the step's env.`);
  const variables = namedVariables([...inHeaders, ...pass_env], env);
  const [forbidden] = Object.entries(variables).find(([, value]) => journal.redactor.findKnown(value).length > 0) ?? [];
  if (forbidden)
    throw new UserError(
      `${forbidden} holds a secret of this run, which no server may have. Give it a token of its own.`,
    );
  return variables;
}

function secretsAmong(variables: Variables, { url }: ServerSettings): string[] {
  return Object.entries(variables).flatMap(([name, value]) =>
    url || SECRET_NAME.test(name) ? value : (URL_PASSWORD.exec(value)?.[1] ?? []),
  );
}

class ToolSources {
  constructor(
    private readonly runtime: Runtime,
    private readonly job: Job,
    private readonly workspace: Workspace,
    private readonly defer: Defer,
  ) {}

  async plugin(file: string): Promise<Registration[]> {
    const { pluginTools } = await import('../../tools/sources/plugin.js');
    const { launcher } = this.workspace.commands;
    const host = path.join(launcher.sandboxed ? DIST_INSIDE : this.runtime.distDir, 'plugin-host.js');
    const ask: AskHost = async (request, limits) =>
      (await this.#start(launcher, { argv: [process.execPath, host] })).exchange(JSON.stringify(request), limits);
    return pluginTools(file, ask);
  }

  /** Secrets are redacted before any server can print one, but only once all are known, as two may share one. */
  servers(all: Settings['mcp_servers']): Promise<Registration[]>[] {
    const ready = Object.entries(all).flatMap(([name, settings]) => {
      try {
        return { name, settings, variables: variablesFor(settings, this.runtime) };
      } catch (error) {
        return this.#without(name, error);
      }
    });
    for (const secret of ready.flatMap(({ variables, settings }) => secretsAmong(variables, settings)))
      this.runtime.journal.redactor.add(secret);
    return ready.map(({ name, settings, variables }) =>
      this.#server(name, settings, variables).catch((error: unknown) => this.#without(name, error)),
    );
  }

  #without(server: string, error: unknown): never[] {
    const { journal } = this.runtime;
    const why = oneLine(journal.redactor.redact(messageOf(error)), 300);
    journal.emit({
      type: 'notice',
      text: `The MCP server ${server} did not start, so its tools were not offered: ${why}`,
    });
    return [];
  }

  async #server(name: string, settings: ServerSettings, variables: Variables): Promise<Registration[]> {
    const { connectServer } = await import('../../tools/sources/mcp.js');
    const connection = await connectServer(
      name,
      await this.#endpoint(settings, variables),
      settings.timeout_seconds * 1000,
      this.runtime.cancelled,
      settings.start_timeout_seconds * 1000,
    );
    this.defer(() => connection.close());
    return connection.registrations;
  }

  async #endpoint(
    { url, headers, command = [], network, pass_env }: ServerSettings,
    given: Variables,
  ): Promise<Endpoint> {
    const { worktree, fetch } = this.runtime;
    if (url) {
      const filled = (text: string): string => text.replace(VARIABLE, (_, name: string) => given[name]?.trim() ?? '');
      return {
        url,
        fetch,
        headers: Object.fromEntries(Object.entries(headers).map(([key, text]) => [key, filled(text)])),
      };
    }
    const argv = command.map((word) => word.replaceAll('{workspace}', worktree.root));
    if (!network && pass_env.length === 0)
      return { child: await this.#start(this.workspace.commands.launcher, { argv }) };
    // With the network or a secret, it must load nothing that the model's commands could have written.
    const hidden = [path.join(worktree.root, 'node_modules')];
    // So it gets a sandbox that shares no home layer and no loopback with them.
    const settings = { ...this.job.settings, services: [], allowed_domains: [], pass_env: [] };
    const { launcher } = await openSandbox(this.runtime, { ...this.job, settings }, this.defer);
    return { child: await this.#start(launcher, { argv, network, env: given, hidden }) };
  }

  async #start(launcher: Launcher, launch: Omit<Launch, 'cwd'>): Promise<StdioProcess> {
    const { worktree, journal } = this.runtime;
    const hidden = [...(launch.hidden ?? []), ...(await this.workspace.shell.hiddenFromModel())];
    const env = { ...launch.env, PATCHBAY_WORKSPACE: worktree.root };
    return new StdioProcess(
      launcher,
      { ...launch, cwd: pinnedRoot(this.runtime), env, hidden, readOnlyWorkspace: true },
      (text) => journal.redactor.redact(text),
    );
  }
}

export async function loadRegistry(runtime: Runtime, job: Job, workspace: Workspace, defer: Defer): Promise<Registry> {
  const { settings } = job;
  const registry = new Registry();
  for (const tool of BUILTIN_TOOLS) registry.add({ tool, source: 'Patchbay' });
  for (const tool of settings.tools)
    registry.add({ tool: commandTool(tool), source: 'the settings file', directory: tool.directory });

  // They may load the project's packages.
  if (needsPinnedCopy(settings)) await workspace.installed();
  const sources = new ToolSources(runtime, job, workspace, defer);
  const loaded = await Promise.allSettled([
    ...settings.plugins.map((file) => sources.plugin(file)),
    ...sources.servers(job.modelHasNetwork ? {} : settings.mcp_servers),
  ]);
  for (const source of loaded) {
    if (source.status === 'rejected') throw source.reason;
    for (const registration of source.value) registry.add(registration);
  }
  for (const text of auditRules(settings.permissions, registry.tools, Object.keys(settings.mcp_servers)))
    runtime.journal.emit({ type: 'notice', text });
  return registry;
}
