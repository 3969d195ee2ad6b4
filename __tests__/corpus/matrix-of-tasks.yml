# Each task is a job.
files:
  .github/workflows/ci.yml:
    on: pull_request
    jobs:
      a:
        strategy: { matrix: { task: [lint, test, coverage] } }
        steps:
          - run: make ${{ matrix.task }}
  Makefile: "lint:\n\truff check\ntest:\n\tpytest\ncoverage:\n\tpytest --cov\n"
plan:
  jobs:
    - { from: 'ci.yml, job a (test)', borrowsSetUp: true, steps: [test: make test] }
    - { from: 'ci.yml, job a (coverage)', borrowsSetUp: true, steps: [test: make coverage] }
    - { from: 'ci.yml, job a (lint)', borrowsSetUp: true, steps: [lint: make lint] }
  fallback: { borrowsSetUp: true, steps: [test: make test] }
