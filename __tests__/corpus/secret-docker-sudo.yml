# Only the steps that need one are left out. A secret of the whole job, or one that lifts a rate limit, is not needed.
files:
  .github/workflows/ci.yml:
    on: pull_request
    jobs:
      a:
        env: { API_KEY: '${{ secrets.API_KEY }}' }
        steps:
          - { run: pytest, env: { GITHUB_TOKEN: '${{ github.token }}' } }
          - run: pytest live --key $API_KEY
          - { run: pytest paid, env: { CARD: '${{ secrets.CARD }}' } }
          - run: docker run --rm pages pytest
          - run: sudo pytest root
plan:
  jobs:
    - { from: 'ci.yml, job a', borrowsSetUp: true, steps: [test: pytest] }
  leftOut:
    ci.yml, job a:
      - { pytest live --key $API_KEY: it needs a secret, mayCheck: true }
      - { pytest paid: it needs a secret, mayCheck: true }
      - { docker run --rm pages pytest: it needs Docker, mayCheck: true }
      - { sudo pytest root: it needs sudo, mayCheck: true }
