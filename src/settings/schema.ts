// Every input and every key of the settings file. action.yml, the JSON Schema and docs/settings.md come from here.
import * as z from 'zod';
import { protectingGlobs } from './protections.js';
import { passedVariable, toolSettings } from './tool-settings.js';
import * as value from './values.js';

export const SETTINGS_FILE = '.github/agent.yml';
/** The guidance that any folder may hold for the model. */
export const GUIDANCE_FILES = ['AGENTS.md', 'CLAUDE.md'];

/** Both an input and a key of the file. An input wins. */
export const sharedSettings = {
  model: value.text.default('claude-opus-5-6').describe('The model to use.'),
  fallback_model: value.text
    .optional()
    .describe(
      'A second model of the same provider. It takes over if the first refuses, stays overloaded or leaves the checks failing.',
    ),
  context_tokens: value.wholeNumber
    .refine((tokens) => tokens >= 4096, 'must be at least 4096, to hold the prompt and the tools')
    .optional()
    .describe("The context window in tokens, of `fallback_model` too. For a local model, set it to the server's own."),
  effort: value
    .oneOf(['low', 'medium', 'high', 'xhigh', 'max'])
    .default('high')
    .describe('How hard the model thinks, where it supports that.'),
  trigger_phrase: value.text.default('/agent').describe('What starts a command in a comment.'),
  trigger_label: value.text.default('agent').describe('The label that starts a run on an issue.'),
  allowed_bots: value
    .listSchema(value.text.refine((login) => !login.includes('*'), 'must name each bot in full, such as renovate[bot]'))
    .default([])
    .describe('Bots that may ask for a run, each named in full.'),
  verify: value.commands
    .optional()
    .describe('The checks, one command a line. Detected if unset. `none` turns them off.'),
  install: value.commands
    .optional()
    .describe(
      "Commands that install the dependencies, in place of the detected ones. They run on the base branch alone, with the trial's network.",
    ),
  setup: value.commands
    .optional()
    .describe(
      'Commands to run once before the model starts: sandboxed, but with network. Detected if unset. `none` turns that off.',
    ),
  allowed_commands: value.list
    .default([])
    .describe('Patterns of further commands that the model may run. `*` matches anything.'),
  protected_paths: protectingGlobs
    .default([])
    .describe('Globs of further files that the agent may not change. The input and the file add up.'),
  pass_env: value
    .listSchema(passedVariable)
    .default([])
    .describe('Further variables for commands: `NAME`, or `NAME=value`.'),
  sandbox: value
    .oneOf(['required', 'none'])
    .default('required')
    .describe('`none` runs commands with only a scrubbed environment.'),
  working_directory: value.repositoryPath
    .default('.')
    .describe('Where commands and checks run. File paths stay relative to the root.'),
  max_turns: value.wholeNumber.default(100).describe('The most model replies in one run.'),
  max_cost_usd: value.amount.default(5).describe('The most that one run may cost, in US dollars.'),
  max_daily_cost_usd: value.amount
    .optional()
    .describe("The most that all of the repository's runs may cost in one UTC day, in US dollars."),
  timeout_minutes: value.minutes
    .default(30)
    .describe('The longest that the agent may work. The clock stops during setup and checks.'),
  base_branch: value.refName
    .optional()
    .describe('Where work starts and pull requests are aimed. The default branch if unset.'),
  branch_prefix: value.refName.default('agent/').describe("How the names of the agent's branches begin."),
  repair_branches: value
    .listSchema(value.refName)
    .default([])
    .describe('Branches, such as `main`, on which a failed run of CI is traced to a commit and repaired.'),
  sign_commits: value.flag.default(false).describe("Commit through GitHub's API, which signs for bot tokens."),
};

const priceList = z
  .strictObject({
    input: value.price,
    output: value.price,
    cache_read: value.price.optional(),
    cache_write: value.price.optional(),
    cache_write_1h: value.price.optional(),
  })
  .transform(({ input, output, cache_read = input, cache_write = input * 1.25, cache_write_1h }) => ({
    input,
    output,
    cacheRead: cache_read,
    cacheWrite: cache_write,
    cacheWriteHour: cache_write_1h ?? Math.max(input * 2, cache_write),
  }));

const generalFileSettings = {
  model_price: priceList
    .optional()
    .describe(
      'US dollars a million tokens, for a model of unknown price: `input`, `output`, and optionally `cache_read`, `cache_write` and `cache_write_1h`.',
    ),
  fallback_model_price: priceList.optional().describe('The same for `fallback_model`.'),
  verify_timeout_minutes: value.minutes.default(30).describe('The longest that one check or setup command may run.'),
  prove: value.flag.default(true).describe('`false` skips the extra runs of the tests behind `fail_then_pass`.'),
  test_reports: value
    .listSchema(value.repositoryPath)
    .default([])
    .describe('Globs, from the root, of JUnit XML files that the checks write. They give results by test.'),
  services: z
    .union([z.array(value.port), value.port.transform((port) => [port])], {
      error: 'must be a list of ports, such as [5432]',
    })
    .default([])
    .describe('Ports on localhost, of service containers, that commands may reach.'),
  allowed_domains: value
    .listSchema(
      value.text.regex(
        /^(\*\.)?[\w-]+(\.[\w-]+)*(:\d+)?$/,
        'must be a host such as example.com or *.example.com, without a scheme or path',
      ),
    )
    .default([])
    .describe('Hosts that commands may reach, through a proxy: `host`, `*.host`, or either with `:port`.'),
  hidden_paths: protectingGlobs
    .default([])
    .describe('More for the sandbox to hide: `/absolute`, `~/in-home`, or a glob from the root of the repository.'),
  visible_paths: value
    .listSchema(value.text.regex(/^~?\//, 'must begin with / or ~/'))
    .default([])
    .describe('More of the machine for the sandbox to show, read-only.'),
  sign_off: value.flag.default(false).describe("Add a `Signed-off-by` trailer for each commit's author."),
  commit_trailers: value
    .listSchema(
      value.text
        .regex(/^[A-Za-z][A-Za-z\d-]*: [^\p{Cc}\u2028\u2029]+$/u, 'must be one line such as "Assisted-by: LLM"')
        .refine((line) => !/^patchbay-/i.test(line), "must not begin with Patchbay-, as the harness's own trailers do")
        .refine((line) => !/^signed-off-by:/i.test(line), 'must not be Signed-off-by: set sign_off to true instead'),
    )
    .default([])
    .describe('Further trailers for each commit, in quotes: `["Assisted-by: LLM"]`.'),
  labels: value.list.default([]).describe('Labels for the pull requests that it opens.'),
  reviewers: value.list.default([]).describe('Reviewers for the pull requests that it opens: `login` or `org/team`.'),
};

const { model, effort, verify, install, setup, allowed_commands, working_directory, base_branch } = sharedSettings;
const { fallback_model, context_tokens, max_turns, max_cost_usd, timeout_minutes } = sharedSettings;
const { model_price, fallback_model_price, verify_timeout_minutes, prove, test_reports } = generalFileSettings;
const { allowed_domains, labels, reviewers } = generalFileSettings;

/** What a task may set for itself. */
export const taskSettings = {
  model,
  model_price,
  fallback_model,
  fallback_model_price,
  context_tokens,
  effort,
  verify,
  install,
  setup,
  allowed_commands,
  working_directory,
  base_branch,
  max_turns,
  max_cost_usd,
  timeout_minutes,
  verify_timeout_minutes,
  prove,
  test_reports,
  allowed_domains,
  labels,
  reviewers,
};

const taskSchema = z.strictObject({
  prompt: value.text.describe('What to do.'),
  unless: value.text.optional().describe('If this command passes, there is nothing to do.'),
  output: value
    .oneOf(['pull_request', 'issues'])
    .default('pull_request')
    .describe('`issues` makes it a hunt for bugs, which pushes nothing.'),
  ...taskSettings,
});

export const fileSettings = {
  ...generalFileSettings,
  ...toolSettings,
  tasks: z
    .record(z.string().regex(/^\w+([.-]\w+)*$/, 'must be a name of letters, digits and single hyphens'), taskSchema)
    .default({})
    .describe('Named tasks for schedules and `/agent run`: see [Maintenance](maintenance.md#tasks).'),
};

/** Inputs that the file cannot set: credentials, and what differs from one job to the next. */
export const runInputs = {
  anthropic_api_key: z.string().default('').describe('The key for the Anthropic API. Pass it from a secret.'),
  openai_api_key: z
    .string()
    .default('')
    .describe('The key for `openai` or `openai-compatible`. Pass it from a secret.'),
  provider: value
    .oneOf(['anthropic', 'bedrock', 'vertex', 'foundry', 'openai', 'openai-compatible'])
    .default('anthropic')
    .describe('Who serves the model: `anthropic`, `bedrock`, `vertex`, `foundry`, `openai` or `openai-compatible`.'),
  github_token: z.string().default('').describe('The token for the GitHub API and for pushing.'),
  prompt: z.string().default('').describe('On a schedule or a dispatch: what to do.'),
  task: z
    .string()
    .default('')
    .describe('On a schedule or a dispatch: a task from the settings file. With `prompt`, only its name.'),
  mode: value
    .oneOf(['all', 'propose', 'publish', 'list'])
    .default('all')
    .describe(
      '`all` does the whole job. `propose` only writes a proposal, `publish` delivers one, and `list` names the tasks.',
    ),
  review: value.flag
    .default(false)
    .describe('Review on `pull_request` events, if the author may ask and the branch is not from a fork.'),
  proposal_path: z.string().default('').describe('With `mode: publish`, the file that the propose job wrote.'),
  setup_env: value
    .listSchema(z.string().refine((line) => /^[A-Za-z_]\w*=/.test(line), 'must be NAME=value'))
    .default([])
    .describe(
      '`NAME=value` lines that only `setup` sees. Values are redacted, except plain ones such as `true` or a version.',
    ),
  redact: value.list.default([]).describe('More values to redact, one a line.'),
};

export const settingsSchema = z.strictObject({ ...sharedSettings, ...fileSettings });
export type Settings = z.infer<typeof settingsSchema>;

export const runInputsSchema = z.object(runInputs);
export type RunInputs = z.infer<typeof runInputsSchema>;

export const INPUT_NAMES = [...Object.keys(runInputs), ...Object.keys(sharedSettings)];

export const OUTPUTS = {
  result: '`skipped`, `refused`, `answered`, `opened`, `updated`, `pushed`, `proposed`, `reviewed` or `failed`.',
  stop_reason: '`finished`, `max_turns`, `max_cost`, `timeout`, `cancelled` or `error`.',
  verification: '`fail_then_pass`, `passed`, `no_new_failures`, `failed`, `inconclusive` or `none`.',
  pull_request_number: 'The number of the pull request that was opened or updated.',
  pull_request_url: 'Its address.',
  branch: 'The branch that was pushed.',
  commit_sha: 'The commit that was pushed.',
  cost_usd: 'What the model requests cost, in US dollars.',
  transcript_path: 'The redacted transcript, as JSON Lines, outside the workspace.',
  proposal_path: 'The change and its evidence as one JSON file, outside the workspace.',
  tasks: 'With `mode: list`, the names of the tasks as a JSON array.',
};
export type Outputs = Partial<Record<keyof typeof OUTPUTS, string>>;
