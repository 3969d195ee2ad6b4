# `none` is a value of `setup` too.
settings: { setup: none }
files:
  .github/workflows/ci.yml:
    on: pull_request
    jobs:
      a: { steps: [run: pip install pytest, run: pytest] }
plan:
  jobs:
    - { from: 'ci.yml, job a', borrowsSetUp: true, steps: [test: pytest] }
  leftOut:
    ci.yml, job a: [pip install pytest: the setting `setup` takes its place]
