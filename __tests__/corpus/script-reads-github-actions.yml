# The script is run as it is, and chooses its own path. Its role comes from what it reaches.
files:
  .github/workflows/ci.yml:
    on: pull_request
    jobs:
      a:
        steps: [run: scripts/go]
  scripts/go: |
    #!/bin/sh
    if [ -z "$GITHUB_ACTIONS" ]; then ruff check; fi
    pytest
plan:
  jobs:
    - { from: 'ci.yml, job a', borrowsSetUp: true, steps: [test: scripts/go] }
