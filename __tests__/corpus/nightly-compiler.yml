# The job runs with what the machine has, and its steps say what they lack.
files:
  .github/workflows/ci.yml:
    on: pull_request
    jobs:
      a:
        env: { RUSTFLAGS: -Dwarnings }
        steps: [uses: dtolnay/rust-toolchain@nightly, run: cargo test]
plan:
  jobs:
    - from: ci.yml, job a
      borrowsSetUp: true
      steps: [{ test: cargo test, lacks: its job sets up the toolchain nightly }]
  leftOut:
    ci.yml, job a: [dtolnay/rust-toolchain: the workflow that runs Patchbay sets up the toolchain]
