# Generated from src/settings/schema.ts by `npm run generate`.
name: Patchbay
description: Turns a comment, a review or a schedule into a checked pull request.
branding:
  icon: git-pull-request
  color: purple
inputs:
  anthropic_api_key:
    description: The key for the Anthropic API. Pass it from a secret.
  openai_api_key:
    description: The key for `openai` or `openai-compatible`. Pass it from a secret.
  provider:
    description: 'Who serves the model: `anthropic`, `bedrock`, `vertex`, `foundry`, `openai` or
      `openai-compatible`. Default: anthropic'
  github_token:
    description: The token for the GitHub API and for pushing.
    default: ${{ github.token }}
  prompt:
    description: 'On a schedule or a dispatch: what to do.'
  task:
    description: 'On a schedule or a dispatch: a task from the settings file. With `prompt`, only its name.'
  mode:
    description: '`all` does the whole job. `propose` only writes a proposal, `publish` delivers one, and `list`
      names the tasks. Default: all'
  review:
    description: 'Review on `pull_request` events, if the author may ask and the branch is not from a fork.
      Default: false'
  proposal_path:
    description: 'With `mode: publish`, the file that the propose job wrote.'
  setup_env:
    description: '`NAME=value` lines that only `setup` sees. Values are redacted, except plain ones such as `true`
      or a version.'
  redact:
    description: More values to redact, one a line.
  model:
    description: 'The model to use. Default: claude-opus-5-6'
  fallback_model:
    description: A second model of the same provider. It takes over if the first refuses, stays overloaded or
      leaves the checks failing.
  context_tokens:
    description: The context window in tokens, of `fallback_model` too. For a local model, set it to the server's own.
  effort:
    description: 'How hard the model thinks, where it supports that. Default: high'
  trigger_phrase:
    description: 'What starts a command in a comment. Default: /agent'
  trigger_label:
    description: 'The label that starts a run on an issue. Default: agent'
  allowed_bots:
    description: Bots that may ask for a run, each named in full.
  verify:
    description: The checks, one command a line. Detected if unset. `none` turns them off.
  install:
    description: Commands that install the dependencies, in place of the detected ones. They run on the base
      branch alone, with the trial's network.
  setup:
    description: 'Commands to run once before the model starts: sandboxed, but with network. Detected if unset.
      `none` turns that off.'
  allowed_commands:
    description: Patterns of further commands that the model may run. `*` matches anything.
  protected_paths:
    description: Globs of further files that the agent may not change. The input and the file add up.
  pass_env:
    description: 'Further variables for commands: `NAME`, or `NAME=value`.'
  sandbox:
    description: '`none` runs commands with only a scrubbed environment. Default: required'
  working_directory:
    description: 'Where commands and checks run. File paths stay relative to the root. Default: .'
  max_turns:
    description: 'The most model replies in one run. Default: 100'
  max_cost_usd:
    description: 'The most that one run may cost, in US dollars. Default: 5'
  max_daily_cost_usd:
    description: The most that all of the repository's runs may cost in one UTC day, in US dollars.
  timeout_minutes:
    description: 'The longest that the agent may work. The clock stops during setup and checks. Default: 30'
  base_branch:
    description: Where work starts and pull requests are aimed. The default branch if unset.
  branch_prefix:
    description: "How the names of the agent's branches begin. Default: agent/"
  repair_branches:
    description: Branches, such as `main`, on which a failed run of CI is traced to a commit and repaired.
  sign_commits:
    description: "Commit through GitHub's API, which signs for bot tokens. Default: false"
outputs:
  result:
    description: '`skipped`, `refused`, `answered`, `opened`, `updated`, `pushed`, `proposed`, `reviewed` or `failed`.'
  stop_reason:
    description: '`finished`, `max_turns`, `max_cost`, `timeout`, `cancelled` or `error`.'
  verification:
    description: '`fail_then_pass`, `passed`, `no_new_failures`, `failed`, `inconclusive` or `none`.'
  pull_request_number:
    description: The number of the pull request that was opened or updated.
  pull_request_url:
    description: Its address.
  branch:
    description: The branch that was pushed.
  commit_sha:
    description: The commit that was pushed.
  cost_usd:
    description: What the model requests cost, in US dollars.
  transcript_path:
    description: The redacted transcript, as JSON Lines, outside the workspace.
  proposal_path:
    description: The change and its evidence as one JSON file, outside the workspace.
  tasks:
    description: 'With `mode: list`, the names of the tasks as a JSON array.'
runs:
  using: node24
  main: dist/action.js
  post: dist/post.js
