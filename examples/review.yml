# Reviews each push to a pull request whose author may ask. For a fork's, comment `/agent review`.
# Save as .github/workflows/review.yml, and add the ANTHROPIC_API_KEY secret.
name: Review

on:
  pull_request:
    types: [opened, reopened, synchronize, ready_for_review]

permissions: {}

jobs:
  review:
    name: Review
    if: github.event.pull_request.head.repo.full_name == github.repository && !github.event.pull_request.draft
    runs-on: ubuntu-latest
    permissions:
      actions: read # read the logs of failing checks
      checks: read # find the failing checks
      contents: write # resolve threads whose proofs now pass; nothing is pushed
      issues: read # read the linked issue
      pull-requests: write # post the review
    concurrency:
      # Of the pushes made during a review, only the last is reviewed next.
      group: agent-review-${{ github.event.pull_request.number }}
      cancel-in-progress: false
    steps:
      - uses: actions/checkout@v7
        with:
          ref: ${{ github.event.repository.default_branch }}
          persist-credentials: false
      # Add your CI's setup actions here, such as actions/setup-node. Patchbay installs the dependencies itself.
      - uses: OWNER/patchbay@v1
        with:
          anthropic_api_key: ${{ secrets.ANTHROPIC_API_KEY }}
          review: true
