# Other services, and other repositories' actions and workflows, are named. The manifests serve.
files:
  .github/workflows/ci.yml:
    on: pull_request
    jobs:
      image: { steps: [uses: docker/bake-action@v6] }
      shared: { uses: acme/ci/.github/workflows/go.yml@v1 }
  .circleci/config.yml: ''
  .gitlab-ci.yml: ''
  go.mod: module pages
plan:
  fallback: { borrowsSetUp: true, steps: [test: go test ./...] }
  leftOut:
    .circleci/config.yml: [{ .circleci/config.yml: Patchbay reads only GitHub Actions, mayCheck: true }]
    .gitlab-ci.yml: [{ .gitlab-ci.yml: Patchbay reads only GitHub Actions, mayCheck: true }]
    ci.yml, job image:
      - { docker/bake-action: &why it is an action or a workflow that only GitHub can run, mayCheck: true }
    ci.yml, job shared: [{ acme/ci/.github/workflows/go.yml: *why, mayCheck: true }]
