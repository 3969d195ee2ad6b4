# `verify` replaces the checks, and they get no network. CI still gives the set-up.
settings: { verify: npm test -- --bail }
files:
  .github/workflows/ci.yml:
    on: pull_request
    jobs:
      a: { steps: [run: npm ci --ignore-scripts, run: npm run lint, run: npm test] }
  package.json: { scripts: { lint: eslint ., test: jest }, devDependencies: { jest: '30' } }
  package-lock.json: {}
plan:
  setUp: [npm ci --ignore-scripts]
  jobs:
    - { from: the setting verify, borrowsSetUp: true, isOffline: true, steps: [test: npm test -- --bail] }
