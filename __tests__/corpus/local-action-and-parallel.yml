# `$/` names a local action, and steps under `parallel` run one after another.
files:
  .github/workflows/ci.yml:
    on: pull_request
    jobs:
      a:
        steps:
          - { uses: $/.github/actions/prepare, with: { flags: --ignore-scripts } }
          - parallel: [run: eslint ., run: vitest run]
  .github/actions/prepare/action.yml:
    runs:
      using: composite
      steps: [{ run: 'npm ci ${{ inputs.flags }}', shell: bash }]
plan:
  setUp: [npm ci --ignore-scripts]
  jobs:
    - { from: 'ci.yml, job a', steps: [install: npm ci --ignore-scripts, lint: eslint ., test: vitest run] }
