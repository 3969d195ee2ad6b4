# A threshold is a step of its own, after the tests whose data it reads. Like any step, it fails the change if it fails.
files:
  .github/workflows/ci.yml:
    on: pull_request
    jobs:
      a:
        steps: [run: coverage run -m pytest, run: coverage report --fail-under=100]
plan:
  jobs:
    - from: ci.yml, job a
      borrowsSetUp: true
      steps: [test: coverage run -m pytest, lint: coverage report --fail-under=100]
