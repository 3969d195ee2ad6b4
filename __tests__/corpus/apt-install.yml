# apt needs sudo, so `init` writes a step for the plain names that the job with the tests installs.
files:
  .github/workflows/ci.yml:
    on: pull_request
    jobs:
      docs:
        steps: [run: sudo apt-get install -y pandoc]
      unit:
        steps: [run: sudo apt-get install -y libvips-dev ./local.deb $EXTRA, run: bundle exec rspec]
plan:
  jobs:
    - from: ci.yml, job unit
      borrowsSetUp: true
      steps: [{ test: bundle exec rspec, lacks: 'an earlier step was left out, because it needs sudo' }]
  leftOut:
    ci.yml, job unit: [sudo apt-get install -y libvips-dev ./local.deb $EXTRA: it needs sudo]
    ci.yml, job docs: [sudo apt-get install -y pandoc: it needs sudo]
init: { steps: [], packages: [libvips-dev] }
