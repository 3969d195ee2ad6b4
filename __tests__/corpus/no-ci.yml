# The manifests give everything.
files:
  package.json: { scripts: { lint: eslint ., test: jest }, devDependencies: { jest: '30' } }
  package-lock.json: {}
plan:
  setUp: [npm ci]
  fallback: { borrowsSetUp: true, steps: [test: npm test, lint: npm run lint] }
