# A step keeps its `if` and `continue-on-error`. A script in another language may check something.
files:
  .github/workflows/ci.yml:
    on: pull_request
    jobs:
      a:
        steps:
          - { run: mypy ., continue-on-error: true }
          - { run: pytest, if: needs.changes.outputs.python == 'true' }
          - { run: cat log, if: failure() }
      b:
        steps:
          - { run: assert open('VERSION').read(), shell: python }
          - { run: npm publish, shell: pwsh }
plan:
  jobs:
    - from: ci.yml, job a
      borrowsSetUp: true
      steps: [{ types: mypy ., mayFail: true }, { test: pytest, undecided: needs.changes.outputs.python == 'true' }]
    - { from: 'ci.yml, job b', borrowsSetUp: true, steps: [other: assert open('VERSION').read()] }
  leftOut:
    ci.yml, job a: [cat log: its `if` does not hold for a pull request on Linux]
    ci.yml, job b: [npm publish: 'it publishes, deploys or uploads']
