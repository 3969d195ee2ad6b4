# Only what is known to be a check or a build runs. A check that does not is still named.
settings: { sandbox: none }
files:
  .github/workflows/ci.yml:
    on: pull_request
    jobs:
      a: { steps: [run: npm ci, run: ./tools/prepare, run: cargo build, run: cargo test, run: npm ci && jest] }
plan:
  jobs:
    - { from: 'ci.yml, job a', borrowsSetUp: true, steps: [build: cargo build, test: cargo test] }
  leftOut:
    ci.yml, job a:
      - npm ci: &why without a sandbox, only what is known to be a check or a build is run
      - { ./tools/prepare: *why, mayCheck: true }
      - { npm ci && jest: *why, mayCheck: true }
