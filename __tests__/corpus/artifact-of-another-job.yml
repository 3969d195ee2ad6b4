# What one job builds never reaches another. The manifests' tests are there for when these cannot work.
files:
  .github/workflows/ci.yml:
    on: pull_request
    jobs:
      wheel:
        steps: [uses: actions/checkout@v4, uses: actions/download-artifact@v4, run: rm -rf src, run: pytest]
      sdist:
        steps: [uses: actions/download-artifact@v4, run: pytest]
  tests/test_a.py: ''
plan:
  jobs:
    - from: ci.yml, job wheel
      borrowsSetUp: true
      steps:
        - { housekeeping: rm -rf src, lacks: &lacks actions/download-artifact was not run before it }
        - { test: pytest, lacks: *lacks }
  fallback: { borrowsSetUp: true, steps: [test: python3 -m pytest] }
  leftOut:
    ci.yml, job wheel: [actions/download-artifact: there are no caches or artifacts here]
    ci.yml, job sdist:
      - actions/download-artifact: there are no caches or artifacts here
      - { pytest: it works on another job's artifact, mayCheck: true }
