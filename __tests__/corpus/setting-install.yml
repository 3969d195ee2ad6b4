# `install` replaces the detected install, and every job starts from it.
settings: { install: make deps }
files:
  .github/workflows/ci.yml:
    on: pull_request
    jobs:
      a: { steps: [run: npm ci, run: npm test] }
  package.json: { scripts: { test: jest }, devDependencies: { jest: '30' } }
  package-lock.json: {}
plan:
  setUp: [make deps]
  jobs:
    - { from: 'ci.yml, job a', borrowsSetUp: true, steps: [test: npm test] }
  fallback: { borrowsSetUp: true, steps: [test: npm test] }
  leftOut:
    ci.yml, job a: [npm ci: the setting `install` takes its place]
