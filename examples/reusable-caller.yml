# Save as .github/workflows/agent.yml in each repository, with the one that holds reusable.yml for OWNER/workflows.
name: Agent

on:
  issue_comment:
    types: [created]
  issues:
    types: [labeled]

permissions: {}

jobs:
  agent:
    name: Agent
    # A called workflow gets no more than its caller gives.
    permissions:
      actions: read # read the logs of failing checks
      checks: read # find the failing checks
      contents: write # push commits, and count the day's cost
      issues: write # report on the issue
      pull-requests: write # open the pull request
    uses: OWNER/workflows/.github/workflows/agent.yml@v1
    secrets:
      ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
