# What a setup action would have installed is installed first.
machine: { missing: [pnpm] }
files:
  .github/workflows/ci.yml:
    on: pull_request
    jobs:
      a: { steps: [uses: pnpm/action-setup@v4, run: pnpm install, run: pnpm vitest run] }
  package.json: { packageManager: pnpm@9.1.0 }
plan:
  setUp: [&pnpm npm install --global --prefix ~/.local pnpm@9.1.0, pnpm install]
  jobs:
    - { from: 'ci.yml, job a', steps: [install: *pnpm, install: pnpm install, test: pnpm vitest run] }
  leftOut:
    ci.yml, job a: [pnpm/action-setup: the workflow that runs Patchbay sets up the toolchain]
