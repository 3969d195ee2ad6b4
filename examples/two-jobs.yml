# For comments and labels. The job that runs the model and the repository's code cannot write to GitHub, and the job that
# can has no model key and no checkout. Keep settings in .github/agent.yml, so that both jobs have the same ones.
name: Agent

on:
  issue_comment:
    types: [created]
  issues:
    types: [labeled]

permissions: {}

jobs:
  propose:
    name: Propose
    # Chatter and bots (even `allowed_bots`) start no job. The action checks who may ask, in both jobs.
    if: >-
      github.event.sender.type != 'Bot' && (
        github.event.label.name == 'agent' ||
        startsWith(github.event.comment.body, '/agent') ||
        contains(github.event.comment.body, fromJSON('"\n/agent"'))
      )
    runs-on: ubuntu-latest
    permissions:
      contents: read # check out
      issues: read # read the thread
      pull-requests: read # find earlier work
    concurrency:
      # A group for each request, because GitHub cancels all but the newest job waiting in a group.
      group: agent-propose-${{ github.event.issue.number }}-${{ github.event.comment.id || 'label' }}
      cancel-in-progress: false
    outputs:
      result: ${{ steps.agent.outputs.result }}
      # Named here, so that the publish job finds it when it alone is run again.
      artifact: ${{ steps.agent.outputs.proposal_path && format('proposal-{0}', github.run_attempt) }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      # Add your CI's setup actions here, such as actions/setup-node. Patchbay installs the dependencies itself.
      - id: agent
        uses: OWNER/patchbay@v1
        with:
          mode: propose
          anthropic_api_key: ${{ secrets.ANTHROPIC_API_KEY }}
      # A run that failed or was cancelled still proposes the work that it had done.
      - if: always() && steps.agent.outputs.proposal_path != ''
        uses: actions/upload-artifact@v7
        with:
          name: proposal-${{ github.run_attempt }}
          path: ${{ steps.agent.outputs.proposal_path }}

  publish:
    name: Publish
    needs: propose
    # Also after a failure, and without a proposal: only this job can tell the thread.
    if: >-
      always() && needs.propose.result != 'skipped' &&
      needs.propose.outputs.result != 'skipped' && needs.propose.outputs.result != 'refused'
    runs-on: ubuntu-latest
    permissions:
      contents: write # push the branch
      issues: write # report on the issue
      pull-requests: write # open the pull request
    concurrency:
      group: agent-publish-${{ github.event.issue.number }}-${{ github.event.comment.id || 'label' }}
      cancel-in-progress: false
    steps:
      - if: needs.propose.outputs.artifact != ''
        uses: actions/download-artifact@v8
        with:
          name: ${{ needs.propose.outputs.artifact }}
          # Not the workspace, where the artifact could pass for a checkout.
          path: ${{ runner.temp }}/proposal
      - uses: OWNER/patchbay@v1
        with:
          mode: publish
          proposal_path: ${{ runner.temp }}/proposal/proposal.json
