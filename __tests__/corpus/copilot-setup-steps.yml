# The maintainers' steps for an agent are set-up, and no check.
files:
  .github/workflows/ci.yml:
    on: pull_request
    jobs:
      a: { steps: [run: npm ci, run: npm test] }
  .github/workflows/copilot-setup-steps.yml:
    on: workflow_dispatch
    jobs:
      copilot-setup-steps: { steps: [run: npm ci, run: ./tools/generate, run: npm test] }
  package.json: { scripts: { lint: eslint ., test: jest }, devDependencies: { jest: '30' } }
  package-lock.json: {}
plan:
  setUp: [npm ci, ./tools/generate]
  jobs:
    - { from: 'ci.yml, job a', steps: [install: npm ci, test: npm test] }
  fallback: { borrowsSetUp: true, steps: [test: npm test] }
  leftOut:
    copilot-setup-steps.yml, job copilot-setup-steps: [npm test: tests are no part of set-up]
