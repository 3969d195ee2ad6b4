# Publishing to the machine's own repository sends nothing, and a later step needs it.
files:
  .github/workflows/ci.yml:
    on: pull_request
    jobs:
      a:
        steps: [run: ./gradlew publishToMavenLocal, run: ./gradlew test, run: ./gradlew publish]
plan:
  jobs:
    - { from: 'ci.yml, job a', borrowsSetUp: true, steps: [other: ./gradlew publishToMavenLocal, test: ./gradlew test] }
  leftOut:
    ci.yml, job a: [./gradlew publish: 'it publishes, deploys or uploads']
