# One target only installs. Plain `make` fetches a tool and tests, and is a check.
files:
  .github/workflows/ci.yml:
    on: pull_request
    jobs:
      a:
        steps: [run: make ensure-imports, run: make]
  Makefile: |
    all: ensure-imports
    	go test ./...
    ensure-imports:
    	go install example.com/imports@v1.0.0
plan:
  jobs:
    - { from: 'ci.yml, job a', borrowsSetUp: true, steps: [install: make ensure-imports, test: make] }
