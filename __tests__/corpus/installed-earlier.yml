# An earlier step of Patchbay's workflow has installed for Node.js, and not for Python.
machine: { installed: [node_modules] }
files:
  .github/workflows/ci.yml:
    on: pull_request
    jobs:
      a: { steps: [run: npm ci, run: pip install ruff, run: npm test, run: ruff check] }
  package.json: { scripts: { lint: eslint ., test: jest }, devDependencies: { jest: '30' } }
  package-lock.json: {}
plan:
  setUp: [pip install ruff]
  jobs:
    - { from: 'ci.yml, job a', steps: [install: pip install ruff, test: npm test, lint: ruff check] }
  fallback: { steps: [test: npm test] }
  leftOut:
    ci.yml, job a: [npm ci: its packages are installed here already]
    package-lock.json: [npm ci: its packages are installed here already]
