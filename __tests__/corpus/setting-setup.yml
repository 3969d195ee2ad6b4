# `setup` replaces all detected set-up. A step that installs and then tests stays.
settings: { setup: make deps }
files:
  .github/workflows/ci.yml:
    on: pull_request
    jobs:
      a: { steps: [run: npm ci, run: npm run lint] }
      b: { steps: [run: npm ci && npm test] }
  .github/workflows/copilot-setup-steps.yml:
    on: workflow_dispatch
    jobs:
      copilot-setup-steps: { steps: [run: ./tools/generate] }
  package.json: { scripts: { lint: eslint ., test: jest }, devDependencies: { jest: '30' } }
  package-lock.json: {}
plan:
  jobs:
    - { from: 'ci.yml, job b', steps: [test: npm ci && npm test] }
    - { from: 'ci.yml, job a', borrowsSetUp: true, steps: [lint: npm run lint] }
  fallback: { borrowsSetUp: true, steps: [test: npm test] }
  leftOut:
    copilot-setup-steps.yml, job copilot-setup-steps: [./tools/generate: &why the setting `setup` takes its place]
    ci.yml, job a: [npm ci: *why]
    package-lock.json: [npm ci: *why]
