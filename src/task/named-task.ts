// Maintenance: a prompt from the workflow, or a task from the settings file.
import { distance } from 'fastest-levenshtein';
import type { Settings } from '../settings/schema.js';
import { sha256 } from '../text/digest.js';
import { UserError } from '../text/errors.js';
import type { AgentCommand } from './command.js';
import type { Request } from './request.js';

export interface NamedTask {
  name: string;
  prompt: string;
  unless?: string;
  filesIssues?: boolean;
}

/** `/agent run tests` is an ordinary request, unless a task has that name or one that it could be a slip for. */
export function commandAsMeant(command: AgentCommand | undefined, { tasks }: Settings): AgentCommand | undefined {
  if (command?.verb !== 'run') return command;
  const typed = command.argument.toLowerCase();
  const isNear = (name: string): boolean => distance(typed, name.toLowerCase()) <= (name.length > 4 ? 2 : 1);
  return Object.keys(tasks).some(isNear) ? command : { ...command, verb: 'fix', argument: `run ${command.argument}` };
}

/** The task whose own settings apply to this request, if any. */
export function configuredTaskName({ source, command }: Request): string | undefined {
  if (source.kind === 'task') return source.prompt ? undefined : source.name;
  return command?.verb === 'run' ? command.argument : undefined;
}

export function namedTask(request: Request, settings: Settings): NamedTask | undefined {
  const { source } = request;
  if (source.kind === 'task' && source.prompt) {
    return { name: source.name || sha256(source.prompt).slice(0, 8), prompt: source.prompt };
  }
  const name = configuredTaskName(request);
  return name === undefined ? undefined : configuredTask(name, settings);
}

export function configuredTask(name: string, { tasks }: Settings): NamedTask {
  const task = Object.hasOwn(tasks, name) ? tasks[name] : undefined;
  if (task) return { name, prompt: task.prompt, unless: task.unless, filesIssues: task.output === 'issues' };
  const names = Object.keys(tasks).join(', ');
  const remedy = names ? `The tasks are: ${names}.` : 'Define it under `tasks` in .github/agent.yml, or pass `prompt`.';
  throw new UserError(`There is no task named "${name}". ${remedy}`);
}

/** Safe in a branch name. Different texts give different results, and `--` is kept free to join them. */
export function slug(text: string): string {
  if (/^\w+([.-]\w+)*$/.test(text) && text.length <= 80 && !text.endsWith('.lock')) return text;
  return [...(text.slice(0, 60).match(/\w+/g) ?? []), sha256(text).slice(0, 6)].join('-');
}
