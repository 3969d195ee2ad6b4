# The base's commit is filled in when the step runs.
files:
  .github/workflows/ci.yml:
    on: pull_request
    jobs:
      a:
        steps:
          - run: nx affected -t test --base=${{ github.event.pull_request.base.sha }}
plan:
  jobs:
    - from: ci.yml, job a
      borrowsSetUp: true
      steps:
        - test: nx affected -t test --base=${{ github.event.pull_request.base.sha }}
