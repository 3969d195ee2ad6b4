# Another repository's action is read as its commands where they are known.
files:
  .github/workflows/ci.yml:
    on: pull_request
    jobs:
      a:
        steps:
          - { uses: astral-sh/ruff-action@v3, with: { version: 0.9.1, args: format --check } }
          - uses: acme/spelling@v1
plan:
  jobs:
    - { from: 'ci.yml, job a', steps: [install: pip install ruff==0.9.1, format: ruff format --check .] }
  setUp: [pip install ruff==0.9.1]
  leftOut:
    ci.yml, job a: [{ acme/spelling: it is an action or a workflow that only GitHub can run, mayCheck: true }]
