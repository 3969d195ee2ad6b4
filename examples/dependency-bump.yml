# Each week, moves one dependency to its newest version and fixes what that breaks. Copy the task `dependency-bump`
# from .github/agent.yml beside this file to your own.
# Save as .github/workflows/dependency-bump.yml, unless you use maintenance.yml, which runs every task. Add the
# ANTHROPIC_API_KEY secret, and turn on
# Settings > Actions > General > "Allow GitHub Actions to create and approve pull requests".
name: Dependency bump

on:
  schedule:
    - cron: '41 5 * * 2'
  workflow_dispatch:

permissions: {}

jobs:
  bump:
    name: Bump
    runs-on: ubuntu-latest
    permissions:
      actions: read # read the logs of failing checks on the open pull request
      checks: read # find those checks
      contents: write # push the branch
      pull-requests: write # open the pull request
    concurrency:
      group: agent-task-dependency-bump
      cancel-in-progress: false
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      # Add your CI's setup actions here, such as actions/setup-node. Patchbay installs the dependencies itself.
      - uses: OWNER/patchbay@v1
        with:
          anthropic_api_key: ${{ secrets.ANTHROPIC_API_KEY }}
          task: dependency-bump
