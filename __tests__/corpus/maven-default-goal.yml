# Bare `mvn` stays bare, so that the linters of its default goal run.
files:
  .github/workflows/ci.yml:
    on: pull_request
    jobs:
      a:
        steps: [run: mvn --batch-mode]
  pom.xml: <project><build><defaultGoal>verify checkstyle:check pmd:check</defaultGoal></build></project>
plan:
  setUp:
    - mvn -B -q test '-Dtest=*#noSuchTest' -DfailIfNoTests=false -Dsurefire.failIfNoSpecifiedTests=false -Dmaven.test.failure.ignore
  jobs:
    - { from: 'ci.yml, job a', borrowsSetUp: true, steps: [test: mvn --batch-mode] }
  fallback: { borrowsSetUp: true, steps: [test: mvn -B test] }
