# What only another entry sets would break the checks of this one. It is taken only for a check of that entry's own.
files:
  .github/workflows/ci.yml:
    on: pull_request
    jobs:
      a:
        strategy: { matrix: { python: ['3.12', '3.13', 3.13t] } }
        steps:
          - { if: "endsWith(matrix.python, 't')", run: echo PYTHON_GIL=0 >> $GITHUB_ENV }
          - { if: "matrix.python == '3.12'", run: pip install mypy }
          - run: pytest
          - { if: "matrix.python == '3.12'", run: mypy . }
plan:
  setUp: [pip install mypy]
  jobs:
    - from: ci.yml, job a
      steps:
        [
          { install: pip install mypy, lacks: CI runs it for another entry of its matrix },
          test: pytest,
          { types: mypy ., lacks: CI runs it for another entry of its matrix },
        ]
  leftOut:
    ci.yml, job a: [echo PYTHON_GIL=0 >> $GITHUB_ENV: it only prepares another entry of its matrix]
