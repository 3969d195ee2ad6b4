# A tool of which the manifests say nothing runs as CI has it.
files:
  .github/workflows/ci.yml:
    on: pull_request
    jobs:
      a:
        steps: [run: bazel test //...]
plan:
  jobs:
    - { from: 'ci.yml, job a', borrowsSetUp: true, steps: [test: bazel test //...] }
