# Options are set inside an `if` and used later, so the block is one step.
files:
  .github/workflows/ci.yml:
    on: pull_request
    jobs:
      build:
        steps:
          - uses: actions/checkout@v4
          - run: |
              if [ "$MODE" = strict ]; then OPTIONS=-DSTRICT=ON; fi
              cmake -B out $OPTIONS
              cmake --build out
              ctest --test-dir out
plan:
  jobs:
    - from: ci.yml, job build
      borrowsSetUp: true
      steps:
        - test: |-
            if [ "$MODE" = strict ]; then OPTIONS=-DSTRICT=ON; fi
            cmake -B out $OPTIONS
            cmake --build out
            ctest --test-dir out
