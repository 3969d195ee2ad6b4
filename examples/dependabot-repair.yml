# Adapts your code when an update from Dependabot breaks CI. Save as .github/workflows/dependabot-repair.yml, and add
# ANTHROPIC_API_KEY as an Actions secret. Patchbay repairs only pull requests with the `agent` label, so create that
# label, and add `labels: [dependencies, agent]` to each entry under `updates` in .github/dependabot.yml.
#
# Dependabot stops rebasing a pull request once another's commit is on it. CI does not start by itself for a commit
# pushed with GITHUB_TOKEN: approve the run, or push as a GitHub App, as ci-repair.yml does.
name: Dependabot repair

# The checkout is of the default branch, a fork's run starts no job, and the new versions are installed in the sandbox
# with their scripts off.
on: # zizmor: ignore[dangerous-triggers]
  workflow_run:
    workflows: [CI] # the `name` of your own workflow
    types: [completed]
    branches: [dependabot/**]

permissions: {}

jobs:
  repair:
    name: Repair
    if: >-
      github.event.workflow_run.conclusion == 'failure' &&
      github.event.workflow_run.head_repository.full_name == github.repository
    runs-on: ubuntu-latest
    permissions:
      actions: read # read the logs of failing checks
      checks: read # find the failing checks
      contents: write # push the repair
      issues: write # report on the pull request
      pull-requests: write # open a draft, if the repair is not ready
    concurrency:
      # One repair at a time for a commit. The next finds that the branch has moved on, and stops.
      group: agent-repair-${{ github.event.workflow_run.head_sha }}
      cancel-in-progress: false
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      # Add your CI's setup actions here, such as actions/setup-node. Patchbay installs the dependencies itself.
      - uses: OWNER/patchbay@v1
        with:
          anthropic_api_key: ${{ secrets.ANTHROPIC_API_KEY }}
          # The label is the request, and it is Dependabot that adds it. Keep this here, not in .github/agent.yml, so that
          # it holds for this workflow alone.
          allowed_bots: dependabot[bot]
