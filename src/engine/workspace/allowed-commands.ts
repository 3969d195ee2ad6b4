// Puts together what the model may run.
import fs from 'node:fs';
import path from 'node:path';
import type { Project } from '../../project/project.js';
import type { Settings } from '../../settings/schema.js';
import { adviceOn, describeAllowed } from '../../tools/allowlist/advice.js';
import { allowsCommand, type Installation, type AllowlistContext } from '../../tools/allowlist/decide.js';
import { withoutVersion } from '../../programs/table.js';
import { bash } from '../../tools/builtin/bash.js';
import { Permissions } from '../../tools/permissions.js';
import { commandsAllowedBy, describeCommands, policyFor, staysNarrow } from '../../tools/policy.js';
import { expandScript, NO_FILES } from '../../shell/expand.js';
import { filesOnDisk } from '../../shell/disk-files.js';
import { extendedPath } from '../../workspace/search-path.js';
import { programName } from '../../shell/words.js';
import type { ModelCommands } from './model-commands.js';
import type { FileAccess } from './sandbox-setup.js';

interface AllowedOptions {
  settings: Settings;
  project: Project;
  checks: readonly string[];
  access: FileAccess;
  model: ModelCommands;
  /** Any program that no rule of the repository's forbids. */
  allowsAny?: boolean;
}

interface AllowedCommands {
  permissions: Permissions;
  /** The line for the first message. */
  fact: string;
}

function installationOf({ settings, project, checks, model }: AllowedOptions, narrow: Permissions): Installation {
  const { commands, programs: inLayer } = model;
  const { root, launcher } = commands;
  const folders = extendedPath(launcher.variablesFor({}), []).split(':');
  const fromCi = [
    ...project.detectedChecks,
    ...project.plan.leftOut.flatMap(({ role, command }) => (role ? command : [])),
  ];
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
    isListed: (command) => narrow.decide(bash.name, command) === 'allow',
  };
}

export function allowedCommands(options: AllowedOptions): AllowedCommands {
  const { project, checks } = options;
  const { directory, isHidden } = options.access;
  const settings = { ...options.settings, working_directory: directory };
  if (options.allowsAny) {
    const permissions = new Permissions(policyFor({ checks, commands: ['*'] }, settings, isHidden));
    return { permissions, fact: 'Allowed commands: any program, unless a rule forbids it.' };
  }
  const patterns = [...project.commands, ...settings.allowed_commands];
  const policy = policyFor({ checks, commands: patterns }, settings, isHidden);
  const narrow = new Permissions(policy);
  const byRules = commandsAllowedBy(settings);
  if (staysNarrow(settings)) {
    const fact = `Allowed commands: ${describeCommands({ checks, commands: [...patterns, ...byRules] })}.`;
    return { permissions: narrow, fact };
  }

  const installation = installationOf(options, narrow);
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
