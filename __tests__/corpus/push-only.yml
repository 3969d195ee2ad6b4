# The jobs of a push serve where those of a pull request check nothing.
files:
  .github/workflows/ci.yml:
    on: pull_request
    jobs:
      label: { steps: [uses: actions/labeler@v5] }
  .github/workflows/push.yml:
    on: { push: { branches: [main] } }
    jobs: { a: { steps: [run: pytest] } }
plan:
  jobs:
    - { from: 'push.yml, job a', borrowsSetUp: true, steps: [test: pytest] }
  leftOut:
    ci.yml, job label: [actions/labeler: it only reports]
