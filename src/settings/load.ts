import { closest, distance } from 'fastest-levenshtein';
import { parse as parseYaml } from 'yaml';
import type * as z from 'zod';
import { keepStart } from '../text/clip.js';
import { messageOf, UserError } from '../text/errors.js';
import { wholeCommands } from './command-lines.js';
import { respeltServers } from './mcp-json.js';
import {
  runInputs,
  runInputsSchema,
  SETTINGS_FILE,
  settingsSchema,
  sharedSettings,
  taskSettings,
  type RunInputs,
  type Settings,
} from './schema.js';

/** The action's inputs by name. An unset one is empty or absent. */
export type RawInputs = Readonly<Record<string, string | undefined>>;
type Data = Record<string, unknown>;

const MAX_FILE = 256 * 1024;

function given(inputs: RawInputs, shape: object): Record<string, string> {
  const pairs = Object.keys(shape).map((name) => [name, inputs[name]?.trim() ?? ''] as const);
  return Object.fromEntries(pairs.filter(([, text]) => text));
}

function parseFile(file: string | undefined): Data {
  if (file && file.length > MAX_FILE) throw new UserError(`${SETTINGS_FILE} is larger than 256 kB. Make it shorter.`);
  let data: unknown;
  try {
    data = parseYaml(file?.replace(/\r\n?/g, '\n') ?? '', { logLevel: 'error', merge: true }) ?? {};
  } catch (error) {
    throw new UserError(
      `${SETTINGS_FILE} is not valid YAML. Fix it on the default branch.\n${messageOf(error).trim()}`,
    );
  }
  if (typeof data !== 'object' || Array.isArray(data)) {
    throw new UserError(`${SETTINGS_FILE} must hold \`key: value\` lines, such as \`verify: npm test\`.`);
  }
  // A key with nothing after it, as is left when its items are commented out, counts as unset.
  return Object.fromEntries(Object.entries(data as Data).filter(([, value]) => value !== null));
}

function merge(file: Data, inputs: RawInputs): Data {
  const fromInputs: Data = given(inputs, sharedSettings);
  for (const name of ['verify', 'install', 'setup']) {
    if (typeof fromInputs[name] === 'string') fromInputs[name] = wholeCommands(fromInputs[name].split(/\r?\n/));
  }
  return { ...file, ...fromInputs };
}

function unknownKey(key: string, parent: PropertyKey[]): string {
  if (parent.length > 0) return `${parent.join('.')} has an unknown key "${key}". Remove it or fix its spelling.`;
  if (key in runInputs) return `"${key}" is an input of the action. Move it to the workflow, under \`with:\`.`;
  const nearest = closest(key, Object.keys(settingsSchema.shape));
  const remedy = distance(key.toLowerCase(), nearest) <= 4 ? `Did you mean "${nearest}"?` : 'Remove it.';
  return `unknown key "${key}". ${remedy}`;
}

function explain(issue: z.core.$ZodIssue, source: string): string[] {
  if (issue.code === 'unrecognized_keys') return issue.keys.map((key) => `${source}: ${unknownKey(key, issue.path)}`);
  const message = issue.code === 'invalid_key' ? (issue.issues[0]?.message ?? issue.message) : issue.message;
  const isScalar = issue.input !== undefined && typeof issue.input !== 'object';
  const found = isScalar ? ` It is ${keepStart(JSON.stringify(issue.input), 80)}.` : '';
  return [`${source}: ${issue.path.join('.')} ${message.replace(/^Invalid input: expected/, 'must be a(n)')}.${found}`];
}

function validated<Output>(schema: z.ZodType<Output>, data: Data, source: string): Output {
  const result = schema.safeParse(data, { reportInput: true });
  if (result.success) return result.data;
  throw new UserError(
    result.error.issues
      .flatMap((issue) => explain(issue, source))
      .slice(0, 10)
      .join('\n'),
  );
}

export function loadRunInputs(inputs: RawInputs): RunInputs {
  return validated(runInputsSchema, given(inputs, runInputs), 'Input');
}

/** What the task itself says, without the schema's defaults. Its commands add to the file's. */
function taskOverrides(data: Data, { tasks, allowed_commands }: Settings, name: string | undefined): Data {
  const task = name !== undefined && Object.hasOwn(tasks, name) ? tasks[name] : undefined;
  if (!task) return {};
  const written = Object.entries((data.tasks as Record<string, Data>)[name ?? ''] ?? {}).filter(
    ([key]) => key in taskSettings,
  );
  return { ...Object.fromEntries(written), allowed_commands: [...allowed_commands, ...task.allowed_commands] };
}

/** An input wins over the task, and the task over the rest of the file. */
export function loadSettings(file: string | undefined, inputs: RawInputs = {}, task?: string): Settings {
  const data = parseFile(file);
  const respelt = respeltServers(data);
  if (respelt) {
    throw new UserError(
      `${SETTINGS_FILE}: MCP servers are not spelt as in .mcp.json. Write them like this, set their variables in the step's env, and add \`network: true\` to a command that needs it.\n${keepStart(respelt, 3000)}`,
    );
  }
  // The file is checked alone, so that a mistake in it shows even where an input overrides it.
  const fromFile = validated(settingsSchema, data, SETTINGS_FILE);
  const overrides = taskOverrides(data, fromFile, task);
  const settings = validated(settingsSchema, merge({ ...data, ...overrides }, inputs), 'Input');
  // A price belongs to the model that it was written for, and would break the cap if it were applied to another.
  const priceOf = (key: 'model' | 'fallback_model'): Settings['model_price'] => {
    const priced = `${key}_price` in overrides ? (overrides[key] ?? data[key]) : data[key];
    return priced === undefined || priced === settings[key] ? settings[`${key}_price`] : undefined;
  };
  return {
    ...settings,
    model_price: priceOf('model'),
    fallback_model_price: priceOf('fallback_model'),
    protected_paths: [...new Set([...fromFile.protected_paths, ...settings.protected_paths])],
  };
}

const TRIGGER_KEYS = ['trigger_phrase', 'trigger_label', 'branch_prefix', 'allowed_bots', 'repair_branches'] as const;
export type TriggerSettings = Pick<Settings, (typeof TRIGGER_KEYS)[number]> &
  Pick<RunInputs, 'prompt' | 'task' | 'review'>;

/** Never fails: a mistake in the settings is reported to someone who asked for a run, not under every comment. */
export function loadTriggerSettings(file: string | undefined, inputs: RawInputs): TriggerSettings {
  let data: Data;
  try {
    data = merge(parseFile(file), inputs);
  } catch {
    data = merge({}, inputs);
  }
  const valueOf = (key: (typeof TRIGGER_KEYS)[number]): unknown =>
    sharedSettings[key].safeParse(data[key]).data ?? sharedSettings[key].parse(undefined);
  const values = Object.fromEntries(TRIGGER_KEYS.map((key) => [key, valueOf(key)])) as Pick<
    Settings,
    (typeof TRIGGER_KEYS)[number]
  >;
  // A value that is neither true nor false starts a run, which reports it.
  const review = runInputs.review.safeParse(inputs.review?.trim() || undefined).data ?? true;
  return { ...values, review, prompt: inputs.prompt?.trim() ?? '', task: inputs.task?.trim() ?? '' };
}
