# Repairs a failed CI run on the agent's own pull requests, and on those with the `agent` label. On the agent's own,
# it also writes CI's result into the description.
#
# CI does not start by itself for a commit pushed with GITHUB_TOKEN, so this pushes as a GitHub App. Install an App with
# the permissions named below, put its client ID in the AGENT_APP_CLIENT_ID variable, and add the AGENT_APP_KEY and
# ANTHROPIC_API_KEY secrets. Save as .github/workflows/ci-repair.yml.
name: CI repair

# The checkout is of the default branch, a fork's run starts no job, and the pull request's code runs in the sandbox.
on: # zizmor: ignore[dangerous-triggers]
  workflow_run:
    workflows: [CI] # the `name` of your own workflow
    types: [completed]

permissions: {}

jobs:
  repair:
    name: Repair
    # The event does not carry labels. If you want only the agent's own pull requests repaired, save jobs by adding
    # `&& startsWith(github.event.workflow_run.head_branch, 'agent/')`.
    if: >-
      (github.event.workflow_run.conclusion == 'failure' || github.event.workflow_run.conclusion == 'timed_out' ||
        startsWith(github.event.workflow_run.head_branch, 'agent/')) &&
      github.event.workflow_run.head_repository.full_name == github.repository &&
      github.event.workflow_run.head_branch != github.event.repository.default_branch
    runs-on: ubuntu-latest
    permissions:
      contents: read # check out
    concurrency:
      # One repair at a time for a commit. The next finds that the branch has moved on, and stops.
      group: agent-repair-${{ github.event.workflow_run.head_sha }}-${{ github.event.workflow_run.conclusion }}
      cancel-in-progress: false
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - id: app
        uses: actions/create-github-app-token@v3
        with:
          client-id: ${{ vars.AGENT_APP_CLIENT_ID }}
          private-key: ${{ secrets.AGENT_APP_KEY }}
          permission-actions: read
          permission-checks: read
          permission-contents: write
          permission-issues: write
          permission-pull-requests: write
          permission-statuses: read
      # Add your CI's setup actions here, such as actions/setup-node. Patchbay installs the dependencies itself.
      - uses: OWNER/patchbay@v1
        with:
          anthropic_api_key: ${{ secrets.ANTHROPIC_API_KEY }}
          github_token: ${{ steps.app.outputs.token }}
          # The App's token lasts an hour, and setup and the checks need some of it.
          timeout_minutes: 20
