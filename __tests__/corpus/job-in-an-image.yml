# The job runs, but on this runner's Python. Unless that is said, it would seem to have passed on 2.7.
files:
  .github/workflows/ci.yml:
    on: pull_request
    jobs:
      old:
        container: { image: 'python:2.7' }
        steps:
          - run: pytest
plan:
  jobs:
    - from: ci.yml, job old
      borrowsSetUp: true
      steps: [{ test: pytest, lacks: 'its job runs in the image python:2.7' }]
  leftOut:
    ci.yml, job old:
      - { 'container: python:2.7': "its steps use this runner's programs" }
