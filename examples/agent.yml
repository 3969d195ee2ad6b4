# Save as .github/workflows/agent.yml, add the ANTHROPIC_API_KEY secret, and turn on
# Settings > Actions > General > "Allow GitHub Actions to create and approve pull requests".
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
    # Chatter and bots (even `allowed_bots`) start no job. The action checks who may ask.
    if: >-
      github.event.sender.type != 'Bot' && (
        github.event.label.name == 'agent' ||
        startsWith(github.event.comment.body, '/agent') ||
        contains(github.event.comment.body, fromJSON('"\n/agent"'))
      )
    runs-on: ubuntu-latest
    permissions:
      contents: write # push the branch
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
      # Install your project's dependencies here, as your CI does, so that its tests can run.
      - uses: OWNER/patchbay@v1
        with:
          anthropic_api_key: ${{ secrets.ANTHROPIC_API_KEY }}
