# Each job has its own install. One that installs nothing does not get another job's.
files:
  .github/workflows/ci.yml:
    on: pull_request
    jobs:
      lint: { steps: [run: npm ci --omit=optional, run: npm run lint] }
      unit: { steps: [run: npm ci, run: npm test] }
      shell: { steps: [run: shellcheck run.sh] }
  package.json: { scripts: { lint: eslint ., test: jest }, devDependencies: { jest: '30' } }
  package-lock.json: {}
plan:
  setUp: [npm ci]
  jobs:
    - { from: 'ci.yml, job unit', steps: [install: npm ci, test: npm test] }
    - { from: 'ci.yml, job lint', steps: [install: npm ci --omit=optional, lint: npm run lint] }
    - { from: 'ci.yml, job shell', steps: [lint: shellcheck run.sh] }
  fallback: { steps: [install: npm ci, test: npm test] }
