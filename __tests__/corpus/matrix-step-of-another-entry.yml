# One entry runs, with the step that only another Linux entry has. What only Windows runs does not.
files:
  .github/workflows/ci.yml:
    on: pull_request
    jobs:
      a:
        runs-on: ${{ matrix.os }}
        strategy: { matrix: { os: [windows-latest, ubuntu-latest], python: ['3.10', '3.13'] } }
        steps:
          - { run: ruff check, if: matrix.python == '3.10' }
          - { run: mypy ., if: matrix.os == 'windows-latest' }
          - run: pytest --junitxml=${{ matrix.python }}.xml
plan:
  jobs:
    - {
        from: 'ci.yml, job a',
        borrowsSetUp: true,
        steps:
          [{ lint: ruff check, lacks: CI runs it for another entry of its matrix }, test: pytest --junitxml=3.13.xml],
      }
  leftOut:
    ci.yml, job a: [mypy .: its `if` does not hold for a pull request on Linux]
