import { operandsOf, type Words } from '../../shell/words.js';
import { type Program, type Rows } from '../program.js';

const goalsOf = (words: Words): Words => operandsOf(words, /^(-[DPfsT]|-pl|--(define|file|settings|projects))$/);
const hasGoal =
  (goal: RegExp) =>
  (words: Words): boolean =>
    goalsOf(words).some((word) => goal.test(word));
const skipsTests = (words: Words): boolean =>
  words.some((word) => /^(-D)?(skipTests|maven\.test\.skip)(=true)?$/.test(word));

const MAVEN: Program = {
  takes: 'tasks',
  // Without a goal it runs the project's default one, which CI would not call unless it tested.
  test: (words) =>
    !skipsTests(words) &&
    (goalsOf(words).length === 0 || hasGoal(/^(test|integration-test|verify|package|install)$/)(words)),
  lint: hasGoal(/^(checkstyle|pmd|spotbugs):/),
  format: hasGoal(/^(spotless|fmt|formatter):/),
  build: (words) =>
    goalsOf(words).length === 0 || hasGoal(/^((test-)?compile|test|verify|package|install|javadoc:.*)$/)(words),
  installs: hasGoal(/^dependency:(go-offline|resolve)/),
  publishes: hasGoal(/(^|:)deploy$|^(release|sonar|coveralls):/),
};
const GRADLE: Program = { takes: 'tasks', installs: 'dependencies', publishes: hasGoal(/(^|:)sonar(qube)?$/) };

export const JVM: Rows = {
  java: { comesWith: 'Java', isOffered: true },
  javac: { comesWith: 'Java', isOffered: true, build: true },
  'javap, kotlinc, scalac': { isOffered: true },
  mvn: { ...MAVEN, comesWith: 'Maven', isOffered: true },
  mvnw: MAVEN,
  gradle: { ...GRADLE, comesWith: 'Gradle', isOffered: true },
  gradlew: GRADLE,
  sbt: { takes: 'tasks', isOffered: true },
  ktfmt: { format: true },
};
