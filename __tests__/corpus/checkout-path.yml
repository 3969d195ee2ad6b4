# Folders and local actions are named from the workspace, in which the repository is one folder.
files:
  .github/workflows/ci.yml:
    on: pull_request
    jobs:
      a:
        steps:
          - { uses: actions/checkout@v4, with: { path: code/pages } }
          - uses: ./code/pages/.github/actions/vet
          - { run: go test ./..., working-directory: "${{ github.workspace }}/code/${{ 'pages' }}" }
  .github/actions/vet/action.yml:
    runs:
      using: composite
      steps: [{ run: go vet ./..., shell: bash, working-directory: code/pages/api }]
plan:
  jobs:
    - from: ci.yml, job a
      borrowsSetUp: true
      steps: [housekeeping: 'actions/checkout, in code/pages', lint: cd api && go vet ./..., test: go test ./...]
