# `$VENV` is exported by an action, which is read as the commands that export it.
files:
  .github/workflows/ci.yml:
    on: pull_request
    jobs:
      a:
        steps:
          - { uses: snok/install-poetry@v1, with: { virtualenvs-in-project: true } }
          - run: poetry install
          - run: source $VENV && pytest
plan:
  setUp:
    - &exports |-
      echo VENV=.venv/bin/activate >> "$GITHUB_ENV"
      echo POETRY_VIRTUALENVS_IN_PROJECT=true >> "$GITHUB_ENV"
    - poetry install
  jobs:
    - from: ci.yml, job a
      steps: [housekeeping: *exports, install: poetry install, test: source $VENV && pytest]
