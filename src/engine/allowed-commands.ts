// Puts together what the model may run. It comes after set-up, so that installed programs exist.
import fs from 'node:fs';
import path from 'node:path';
import type { Project } from '../project/project.js';
import type { PathTest } from '../settings/protected-paths.js';
import type { Settings } from '../settings/schema.js';
import { adviceOn, describeAllowed } from '../tools/allowlist/advice.js';
import { allowsCommand, type Installation, type AllowlistContext } from '../tools/allowlist/decide.js';
import { withoutVersion } from '../programs/table.js';
import { bash } from '../tools/builtin/bash.js';
import { Permissions } from '../tools/permissions.js';
import { commandsAllowedBy, describeCommands, policyFor, staysNarrow } from '../tools/policy.js';
import { expandScript, NO_FILES } from '../shell/expand.js';
import type { CommandRunner } from '../workspace/command-runner.js';
import { filesOnDisk } from '../shell/disk-files.js';
import { extendedPath, userProgramFolders } from '../workspace/search-path.js';
import { programName } from '../shell/words.js';

const PROBE_LIMIT_MS = 60_000;

interface AllowedOptions {
  settings: Settings;
  project: Project;
  checks: readonly string[];
  /** Where commands start, from the root. */
  directory: string;
  isHidden: PathTest;
  /** The model's. */
  commands: CommandRunner;
  /** Whether set-up ran in a sandbox, and so may have left programs in a home folder that only commands see. */
  wasSetUp: boolean;
}

interface AllowedCommands {
  permissions: Permissions;
  /** The line for the first message. */
  fact: string;
}

async function userPrograms({ launcher }: CommandRunner): Promise<string[]> {
  const argv = ['ls', '-1', ...userProgramFolders(launcher.variablesFor({}))];
  const { output } = await launcher.run({ argv, cwd: '/', readOnlyWorkspace: true }, { timeoutMs: PROBE_LIMIT_MS });
  return output.split('\n');
}

async function installationOf(options: AllowedOptions, narrow: Permissions): Promise<Installation> {
  const { settings, project, checks, commands } = options;
  const { root, launcher } = commands;
  const inLayer = new Set(options.wasSetUp ? await userPrograms(commands) : []);
  const folders = extendedPath(launcher.variablesFor({}), []).split(':');
  const fromCi = [...project.checks, ...project.leftOut.filter(({ role }) => role)].map(({ command }) => command);
  return {
    root,
    toolchains: project.toolchains,
    checkPrograms: [...checks, ...fromCi]
      .flatMap((check) => expandScript(check, '.', NO_FILES))
      .flatMap(({ written, words }) => [written[0], words[0]].map((word) => withoutVersion(programName(word)))),
    canInstall: settings.allowed_domains.length > 0,
    isOnPath: (name) =>
      /^\w[\w.+-]*$/.test(name) && (inLayer.has(name) || folders.some((at) => fs.existsSync(path.join(at, name)))),
    exists: (file) => commands.sees(file),
    files: filesOnDisk(root),
    isListed: (command) => narrow.verdict(bash.name, command) === 'allow',
  };
}

export async function allowedCommands(options: AllowedOptions): Promise<AllowedCommands> {
  const { project, checks, directory, isHidden } = options;
  const settings = { ...options.settings, working_directory: directory };
  const patterns = [...project.commands, ...settings.allowed_commands];
  const policy = policyFor({ checks, commands: patterns }, settings, isHidden);
  const narrow = new Permissions(policy);
  const byRules = commandsAllowedBy(settings);
  if (staysNarrow(settings)) {
    const fact = `Allowed commands: ${describeCommands({ checks, commands: [...patterns, ...byRules] })}.`;
    return { permissions: narrow, fact };
  }

  const installation = await installationOf(options, narrow);
  const at = (folder: string): AllowlistContext => ({ ...installation, directory: folder });
  const permissions = new Permissions({
    ...policy,
    commands: {
      allows: ({ words, directory: folder }) => allowsCommand(words, at(folder)),
      advice: ({ words, directory: folder }) => `Nothing was run. ${adviceOn(words, at(folder))}`,
    },
  });
  const configured = [...settings.allowed_commands, ...byRules].map((pattern) => `\`${pattern}\`, `).join('');
  return { permissions, fact: `Allowed commands: the checks, ${configured}${describeAllowed(at(directory))}.` };
}
