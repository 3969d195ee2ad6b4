# One workflow for many repositories. Save it as .github/workflows/agent.yml in a repository that the others may use
# (Settings > Actions > General > Access), and give each of them reusable-caller.yml.
# Each repository keeps its own .github/agent.yml. The inputs set here win over it, so the caps hold everywhere.
name: Shared agent

on:
  workflow_call:
    inputs:
      node-version:
        description: Node.js for the project's checks, if it needs it.
        type: string
        default: ''
    secrets:
      ANTHROPIC_API_KEY:
        required: true

permissions: {}

jobs:
  agent:
    name: Agent
    # The event, the checkout and the token are the caller's. The action checks who may ask.
    if: >-
      github.event.sender.type != 'Bot' && (
        github.event.label.name == 'agent' ||
        startsWith(github.event.comment.body, '/agent') ||
        contains(github.event.comment.body, fromJSON('"\n/agent"'))
      )
    runs-on: ubuntu-latest
    permissions:
      actions: read # read the logs of failing checks
      checks: read # find the failing checks
      contents: write # push commits, and count the day's cost
      issues: write # report on the issue
      pull-requests: write # open the pull request
    concurrency:
      # A group for each request, because GitHub cancels all but the newest job waiting in a group.
      group: agent-${{ github.event.issue.number }}-${{ github.event.comment.id || 'label' }}
      cancel-in-progress: false
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - if: inputs.node-version != ''
        uses: actions/setup-node@v7
        with:
          node-version: ${{ inputs.node-version }}
      - uses: OWNER/patchbay@v1
        with:
          anthropic_api_key: ${{ secrets.ANTHROPIC_API_KEY }}
          max_cost_usd: 5
          # For each repository, not for all of them together.
          max_daily_cost_usd: 25
