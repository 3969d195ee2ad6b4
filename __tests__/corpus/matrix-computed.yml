# What another job computes is unknown. A loop over it must not pass by running nothing.
files:
  .github/workflows/ci.yml:
    on: pull_request
    jobs:
      whole:
        strategy: { matrix: '${{ fromJSON(needs.plan.outputs.matrix) }}' }
        steps: [run: pytest]
      shards:
        strategy: { matrix: { include: '${{ fromJSON(needs.plan.outputs.shards) }}' } }
        steps:
          - run: for shard in ${{ matrix.shards }}; do pytest $shard; done
      axis:
        strategy: { matrix: { part: '${{ fromJSON(needs.plan.outputs.parts) }}' } }
        steps:
          - run: pytest ${{ matrix.part.folder }}
plan:
  jobs:
    - { from: 'ci.yml, job whole', borrowsSetUp: true, steps: [test: pytest] }
  leftOut:
    ci.yml, job shards:
      - for shard in ${{ matrix.shards }}; do pytest $shard; done: only a run of CI knows ${{ matrix.shards }}
        mayCheck: true
    ci.yml, job axis:
      - pytest ${{ matrix.part.folder }}: only a run of CI knows ${{ matrix.part.folder }}
        mayCheck: true
