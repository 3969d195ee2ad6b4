# The same tests under another interpreter are not run again, and are accounted for.
files:
  .github/workflows/ci.yml:
    on: pull_request
    jobs:
      a:
        strategy: { matrix: { env: [py312, py313, pypy3] } }
        steps:
          - run: tox -e ${{ matrix.env }}
  tox.ini: "[testenv]\ncommands = pytest\n"
plan:
  jobs:
    - { from: 'ci.yml, job a', steps: [test: tox -e py313] }
  fallback: { borrowsSetUp: true, steps: [test: python3 -m pytest] }
  leftOut:
    ci.yml, job a (pypy3): [the whole job: a plainer entry of its matrix is run]
