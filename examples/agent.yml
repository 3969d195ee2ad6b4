# Save as .github/workflows/agent.yml, add the ANTHROPIC_API_KEY secret, and turn on
# Settings > Actions > General > "Allow GitHub Actions to create and approve pull requests".
name: Agent

# The checkout is of the default branch, a fork's run starts no job, and a pull request's code runs in the sandbox.
on: # zizmor: ignore[dangerous-triggers]
  issue_comment:
    types: [created]
  issues:
    types: [labeled]
  pull_request_review:
    types: [submitted]
  pull_request_review_comment:
    types: [created]
  workflow_run:
    workflows: [CI] # the `name` of each of your own workflows
    types: [completed]

permissions: {}

jobs:
  agent:
    name: Agent
    # A job starts for the label, a command, or a review of the agent's own or a labelled pull request. None starts for
    # bots (even `allowed_bots`), or for a review on a fork, which gets no secrets. The action checks who may ask.
    # CI's results start one for the agent's branches, and for those in the list, which are those of `repair_branches`.
    if: >-
      github.event.workflow_run.head_repository.full_name == github.repository && (
        startsWith(github.event.workflow_run.head_branch, 'agent/') ||
        contains(fromJSON('[]'), github.event.workflow_run.head_branch)
      ) ||
      github.event.sender.type != 'Bot' &&
      (!github.event.pull_request || github.event.pull_request.head.repo.full_name == github.repository) && (
        github.event.label.name == 'agent' ||
        startsWith(github.event.comment.body || github.event.review.body, '/agent') ||
        contains(github.event.comment.body || github.event.review.body, fromJSON('"\n/agent"')) ||
        github.event_name == 'pull_request_review' && (
          startsWith(github.event.pull_request.head.ref, 'agent/') ||
          contains(github.event.pull_request.labels.*.name, 'agent')
        )
      )
    runs-on: ubuntu-latest
    permissions:
      actions: read # read CI's runs and logs
      checks: read # find the failing checks
      contents: write # push commits and resolve threads
      issues: write # report on the issue
      pull-requests: write # open the pull request and answer threads
      statuses: read # find failing checks from CI outside Actions
    concurrency:
      # A group for each request, because GitHub cancels all but the newest job waiting in a group.
      # The events of one review share a group, as do CI's failures on one branch: the first does the work.
      group: >-
        agent-${{ github.event.issue.number || github.event.pull_request.number || github.event.workflow_run.head_branch }}-${{
        github.event.review.id || github.event.comment.pull_request_review_id || github.event.comment.id ||
        github.event.workflow_run.conclusion || 'label' }}
      cancel-in-progress: false
    steps:
      - uses: actions/checkout@v7
        with:
          # A review would otherwise check out the pull request's code.
          ref: ${{ github.event.repository.default_branch }}
          persist-credentials: false
      # Add your CI's setup actions here, such as actions/setup-node, or let `patchbay init` copy them.
      # Patchbay installs the dependencies itself, in its sandbox, as your CI does.
      - uses: OWNER/patchbay@v1
        with:
          anthropic_api_key: ${{ secrets.ANTHROPIC_API_KEY }}
