# Each folder is a job, also where names differ only in a digit or sound like a toolchain's. Versions are not.
files:
  .github/workflows/ci.yml:
    on: pull_request
    jobs:
      a:
        strategy: { matrix: { part: [v1, v2, next], go: ['1.23', '1.24'] } }
        steps:
          - { run: go test ./..., working-directory: '${{ matrix.part }}' }
  v1/a.go: ''
  v2/a.go: ''
  next/a.go: ''
plan:
  jobs:
    - { from: 'ci.yml, job a (v2, 1.24)', borrowsSetUp: true, steps: [test: cd v2 && go test ./...] }
    - { from: 'ci.yml, job a (v1, 1.24)', borrowsSetUp: true, steps: [test: cd v1 && go test ./...] }
    - { from: 'ci.yml, job a (next, 1.24)', borrowsSetUp: true, steps: [test: cd next && go test ./...] }
