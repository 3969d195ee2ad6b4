# Every job that a pull request on Linux does not run is accounted for.
files:
  .github/workflows/ci.yml:
    on: pull_request
    jobs:
      unit: { runs-on: ubuntu-latest, steps: [run: pytest] }
      mac: { runs-on: macos-15, steps: [run: pytest] }
      merged: { if: github.event_name == 'push', steps: [run: pytest slow] }
      after: { needs: [unit, merged], steps: [run: pytest slower] }
      anyway: { needs: merged, if: always(), steps: [run: ruff check] }
  .github/workflows/nightly.yml:
    on: { schedule: [cron: 0 0 * * *] }
    jobs: { a: { steps: [run: pytest nightly] } }
  .github/workflows/push.yml:
    on: push
    jobs: { a: { steps: [run: pytest all] } }
plan:
  jobs:
    - { from: 'ci.yml, job unit', borrowsSetUp: true, steps: [test: pytest] }
    - { from: 'ci.yml, job anyway', borrowsSetUp: true, steps: [lint: ruff check] }
  leftOut:
    ci.yml, job mac: [job mac: it does not run on Linux]
    ci.yml, job merged: [job merged: its `if` does not hold for a pull request]
    ci.yml, job after: [job after: it needs a job that does not run on a pull request]
    nightly.yml: [nightly.yml: it does not run on a pull request]
    push.yml, job a: [the whole job: it does not run on a pull request into this branch]
