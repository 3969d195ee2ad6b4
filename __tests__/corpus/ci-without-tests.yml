# CI only lints, so the manifests give the tests.
files:
  .github/workflows/ci.yml:
    on: pull_request
    jobs:
      a: { steps: [run: npm ci, run: npm run lint] }
  package.json: { scripts: { lint: eslint ., test: jest }, devDependencies: { jest: '30' } }
  package-lock.json: {}
plan:
  setUp: [npm ci]
  jobs:
    - { from: 'ci.yml, job a', steps: [install: npm ci, lint: npm run lint] }
  fallback: { steps: [install: npm ci, test: npm test] }
