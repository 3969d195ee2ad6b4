# Save as .github/workflows/maintenance.yml, add the ANTHROPIC_API_KEY secret, and turn on
# Settings > Actions > General > "Allow GitHub Actions to create and approve pull requests".
# Runs every task in .github/agent.yml each week, side by side. Each has one pull request, or files issues.
name: Maintenance

on:
  schedule:
    - cron: '23 5 * * 1'
  workflow_dispatch:

permissions: {}

jobs:
  list:
    name: List the tasks
    runs-on: ubuntu-latest
    permissions:
      contents: read # read the settings file
    concurrency:
      group: agent-list-${{ github.run_id }}
      cancel-in-progress: false
    outputs:
      tasks: ${{ steps.list.outputs.tasks }}
    steps:
      - id: list
        uses: OWNER/patchbay@v1
        with:
          mode: list

  task:
    name: ${{ matrix.task }}
    needs: list
    # GitHub treats an empty matrix as an error.
    if: needs.list.outputs.tasks != '[]'
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      max-parallel: 3
      matrix:
        task: ${{ fromJSON(needs.list.outputs.tasks) }}
    permissions:
      actions: read # read the logs of failing checks on the task's open pull request
      checks: read # find those checks
      contents: write # push the branch
      issues: write # file what a hunt has proved
      pull-requests: write # open the pull request
    concurrency:
      group: agent-task-${{ matrix.task }}
      cancel-in-progress: false
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      # Add your CI's setup actions here, such as actions/setup-node. Patchbay installs the dependencies itself.
      - uses: OWNER/patchbay@v1
        with:
          anthropic_api_key: ${{ secrets.ANTHROPIC_API_KEY }}
          task: ${{ matrix.task }}
