# A local workflow is followed, with its inputs, and is not also listed as one that does not run.
files:
  .github/workflows/ci.yml:
    on: pull_request
    jobs:
      a: { uses: ./.github/workflows/shared.yml, with: { suite: unit } }
  .github/workflows/shared.yml:
    on: { workflow_call: { inputs: { suite: {}, flags: { default: -q } } } }
    jobs:
      b:
        steps:
          - run: pytest ${{ inputs.flags }} ${{ inputs.suite }}
plan:
  jobs:
    - { from: 'shared.yml, job b', borrowsSetUp: true, steps: [test: pytest -q unit] }
