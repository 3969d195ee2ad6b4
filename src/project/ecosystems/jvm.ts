// Maven and Gradle fetch a plugin or a test runner only when it is first used, so set-up runs the tests' own task
// with a filter that no test passes.
import { patternsFor, type Ecosystem } from './ecosystem.js';

// Surefire fetches its provider only if it finds a class, so the filter is on methods.
const MAVEN_NO_TESTS =
  "'-Dtest=*#noSuchTest' -DfailIfNoTests=false -Dsurefire.failIfNoSpecifiedTests=false -Dmaven.test.failure.ignore";

export const maven: Ecosystem = {
  detect(folder) {
    if (!folder.has('pom.xml')) return undefined;
    const program = folder.wrapped('mvnw', 'mvn');
    return {
      toolchain: 'jvm',
      setup: [folder.install(`${program} -B -q test ${MAVEN_NO_TESTS}`, 'pom.xml')],
      checks: [folder.check('test', `${program} -B test`, 'pom.xml')],
      commands: patternsFor(
        program,
        ['test', 'compile', 'verify'].flatMap((verb) => [verb, `-B ${verb}`, `-q ${verb}`]),
      ),
    };
  },
};

export const gradle: Ecosystem = {
  detect(folder) {
    const file = folder.find('build.gradle', 'build.gradle.kts', 'settings.gradle', 'settings.gradle.kts');
    if (!file) return undefined;
    const program = folder.wrapped('gradlew', 'gradle');
    // Gradle fails when a filter leaves no test.
    const install = `${program} --no-daemon help && { ${program} --no-daemon --continue test --tests NoSuchTest || true; }`;
    return {
      toolchain: 'jvm',
      setup: [folder.install(install, file)],
      checks: [folder.check('test', `${program} test`, file)],
      commands: patternsFor(program, ['test', 'check', 'build', 'assemble']),
    };
  },
};
