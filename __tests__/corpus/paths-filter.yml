# A job with a filter is kept, after the one that every change gets.
files:
  .github/workflows/api.yml:
    on: { pull_request: { paths: [api/**] } }
    jobs: { a: { steps: [run: pytest api] } }
  .github/workflows/ci.yml:
    on: pull_request
    jobs: { a: { steps: [run: pytest] } }
plan:
  jobs:
    - { from: 'ci.yml, job a', borrowsSetUp: true, steps: [test: pytest] }
    - { from: 'api.yml, job a', borrowsSetUp: true, filtersPaths: true, steps: [test: pytest api] }
