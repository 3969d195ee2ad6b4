# The first job is CodeQL and the second has an old PHP. `init` takes the toolchain from the job that tests.
files:
  .github/workflows/ci.yml:
    on: pull_request
    jobs:
      scan:
        steps: [uses: github/codeql-action/analyze@v3]
      syntax:
        steps: [{ uses: shivammathur/setup-php@v2, with: { php-version: '5.6' } }, run: vendor/bin/phpcs]
      unit:
        steps: [{ uses: shivammathur/setup-php@v2, with: { php-version: '8.4' } }, run: vendor/bin/phpunit]
plan:
  jobs:
    - { from: 'ci.yml, job unit', borrowsSetUp: true, steps: [test: vendor/bin/phpunit] }
    - from: ci.yml, job syntax
      borrowsSetUp: true
      steps: [{ lint: vendor/bin/phpcs, lacks: its job gives shivammathur/setup-php the version 5.6 }]
  leftOut:
    ci.yml, job unit: &toolchain [shivammathur/setup-php: the workflow that runs Patchbay sets up the toolchain]
    ci.yml, job syntax: *toolchain
    ci.yml, job scan:
      - { github/codeql-action/analyze: it is an action or a workflow that only GitHub can run, mayCheck: true }
init:
  steps: [{ uses: shivammathur/setup-php@v2, with: { php-version: '8.4' } }]
  packages: []
