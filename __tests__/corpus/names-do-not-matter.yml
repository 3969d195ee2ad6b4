# The file and the job sound like a release, and the helper like a test. All of it runs, as does what is unknown.
files:
  .github/workflows/build-release.yml:
    on: [push, pull_request]
    jobs:
      release:
        steps: [run: node tools/test-range.js, run: frobnicate --all, { name: Deploy, run: pytest }]
plan:
  jobs:
    - from: build-release.yml, job release
      borrowsSetUp: true
      steps: [other: node tools/test-range.js, other: frobnicate --all, test: pytest]
