# Only what runs in the folder is taken, with what prepares for it.
settings: { working_directory: web }
files:
  .github/workflows/ci.yml:
    on: pull_request
    jobs:
      a:
        steps:
          - run: npm ci
          - { run: pytest, working-directory: api }
          - { run: vitest run, working-directory: web }
plan:
  setUp: [cd .. && npm ci]
  jobs:
    - { from: 'ci.yml, job a', steps: [install: cd .. && npm ci, test: vitest run] }
  leftOut:
    ci.yml, job a: [cd ../api && pytest: it is not for web alone]
