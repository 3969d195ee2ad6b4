// Ordinary suites pass in the sandbox with no settings. Each project has one bug, and runs on its real toolchain.
import fs from 'node:fs';
import path from 'node:path';
import { expect, jest, test } from '@jest/globals';
import type { Files } from '../../src/demo/github/repository.js';
import type { Variables } from '../../src/sandbox/environment.js';
import {
  bash,
  editFile,
  FINISH,
  ISSUE_BRANCH,
  PROJECT,
  type Run,
  scenario,
  SOURCE_PATH,
  TEST_PATH,
} from '../support/index.js';
import { describeWith, program, type Requirement, SANDBOX } from '../support/requires.js';
import { CACHE, step, succeeds, TOOLCHAINS } from '../support/steps.js';

// The first run on a machine downloads and compiles.
jest.setTimeout(300_000);

interface Project {
  files: Files;
  /** The file with the bug, the wrong text and the right one. */
  fix: [string, string, string];
  /** What the action should find by itself. */
  check: string;
  /** What the suite prints when it runs into the bug, and not when it cannot run at all. */
  symptom: string;
  earlierStep?: string;
  inputs?: Record<string, string>;
  env?: Variables;
  /** What the model runs after the fix. */
  commands?: string[];
  secrets?: string[];
}

const WITHOUT_NODE: Files = Object.fromEntries(Object.keys(PROJECT).map((name) => [name, null]));
const programs = (...names: string[]): Requirement[] => [SANDBOX, ...names.map((name) => program(name))];

/** The model sees the suite fail, fixes the bug and leaves it to the harness. Only the fix may be committed. */
async function expectProvenFix(project: Project): Promise<Run> {
  const { files, fix, check, symptom, earlierStep = '', inputs, env, commands = [], secrets } = project;
  const s = await scenario({ files });

  const run = await s.run([bash(check), editFile(...fix), ...commands.map((command) => bash(command)), FINISH], {
    inputs: { verify: '', ...inputs },
    env: { ...TOOLCHAINS, ...env },
    before: (job) => step(job, earlierStep, env),
    secrets,
  });

  expect(run.model.results[0]?.text ?? run.log).toContain(symptom);
  expect(run.outputs.verification === 'fail_then_pass' ? 'proven' : run.log).toBe('proven');
  expect(run.model.prompt).toContain(`Checks: \`${check}\`.`);
  expect(run.model.prompt).toContain('Commands have no network');
  expect(s.pull.draft).toBe(false);
  expect(s.repository.changedPaths(ISSUE_BRANCH)).toEqual([fix[0]]);
  return run;
}

describeWith(programs('npm'), 'npm', () => {
  test('jest, with workers and coverage, installed by an earlier step', async () => {
    const pageTest = (items: number): string =>
      `test('${items} items', () => expect(require('../src/pages.js').pageCount(${items}, 10)).toBe(3));\n`;
    await expectProvenFix({
      files: {
        '.gitignore': 'node_modules\n',
        'package.json': JSON.stringify({
          scripts: { test: 'jest --coverage --maxWorkers=2' },
          devDependencies: { jest: '30.5.2' },
        }),
        [TEST_PATH]: pageTest(21),
        'test/full.test.js': pageTest(30),
      },
      earlierStep: `npm install --prefer-offline --no-audit --cache '${CACHE}/npm'`,
      check: 'npm test',
      symptom: 'Received: 2',
      fix: [SOURCE_PATH, 'floor', 'ceil'],
    });
  });
});

describeWith(programs('pnpm'), 'pnpm', () => {
  const project: Project = {
    files: {
      '.gitignore': 'node_modules\n',
      'package.json': JSON.stringify({
        packageManager: 'pnpm@10.34.10',
        scripts: { test: `node ${TEST_PATH}` },
        dependencies: { 'is-number': '7.0.0' },
      }),
      '.npmrc': 'manage-package-manager-versions=false\n',
      [SOURCE_PATH]: "exports.pageCount = (items, size) => require('is-number')(items) && Math.floor(items / size);\n",
    },
    check: 'pnpm test',
    symptom: 'pages: wrong count',
    fix: [SOURCE_PATH, 'floor', 'ceil'],
  };

  const reinstall = { commands: ['pnpm install --offline --force'] };
  const allowed = { allowed_commands: 'pnpm install *' };

  test('installed by setup, and again from the store that setup filled', async () => {
    const run = await expectProvenFix({ ...project, ...reinstall, inputs: { ...allowed, setup: 'pnpm install' } });

    expect(run.model.results[2]?.text).toContain('Done in');
  });

  // pnpm wants its store on the project's mount, and could start a new one at the root of the workspace.
  test('in a subfolder, installed by an earlier step, and again from that step’s store', async () => {
    const files = Object.entries({ ...PROJECT, ...project.files }).map(
      ([name, text]) => [`web/${name}`, text] as const,
    );
    const run = await expectProvenFix({
      ...project,
      ...reinstall,
      files: { ...WITHOUT_NODE, ...Object.fromEntries(files) },
      fix: [`web/${SOURCE_PATH}`, 'floor', 'ceil'],
      earlierStep: 'cd web && pnpm install',
      inputs: { ...allowed, working_directory: 'web' },
    });

    expect(run.model.results[2]?.text).toContain('Done in');
    expect(fs.readdirSync(run.job.workspace)).not.toContain('.pnpm-store');
  });
});

const VENV: Requirement = {
  name: 'python3 with venv',
  met: succeeds('python3', '-c', 'import ensurepip, venv'),
  remedy: 'run .ci/install-tools',
};

describeWith([SANDBOX, VENV], 'pytest', () => {
  const install = (venv: string): string =>
    `python3 -m venv '${venv}' && '${venv}/bin/pip' install --no-compile --cache-dir '${CACHE}/pip' pytest==8.4.2`;
  const project = {
    files: {
      ...WITHOUT_NODE,
      'pages.py': 'def page_count(items, size):\n    return (items + 0) // size\n',
      'tests/test_pages.py': `import multiprocessing, os, pty, socket
from pages import page_count

def test_partly_filled_page():
    assert page_count(21, 10) == 3

def test_terminal():
    leader, follower = pty.openpty()
    with open(os.ttyname(follower), "w") as terminal:
        terminal.write("hello")
    assert os.read(leader, 5) == b"hello"

def test_process_pool():
    with multiprocessing.Pool(2) as pool:
        assert pool.starmap(page_count, [(20, 10)]) == [2]

def test_own_servers(tmp_path):
    with socket.create_server(("localhost", 0)) as server:
        socket.create_connection(server.getsockname()).close()
    with socket.socket(socket.AF_UNIX) as server:
        server.bind(str(tmp_path / "socket"))
`,
    },
    symptom: '1 failed, 3 passed',
    fix: ['pages.py', '+ 0', '+ size - 1'],
  } satisfies Partial<Project>;

  test('in a virtualenv in the workspace, with a pty, a process pool and servers of its own', async () => {
    await expectProvenFix({ ...project, earlierStep: install('.venv'), check: 'python3 -m pytest' });
  });

  test('in an activated virtualenv elsewhere on the machine', async () => {
    const venv = path.join(CACHE, 'venv');
    await expectProvenFix({
      ...project,
      earlierStep: `pytest --version | grep 8.4.2 && [ -x '${venv}/bin/pytest' ] || { ${install(venv)}; }`,
      env: { VIRTUAL_ENV: venv, PATH: `${venv}/bin:${TOOLCHAINS.PATH}` },
      check: 'python3 -m pytest',
    });
  });
});

describeWith(programs('cargo', 'cc'), 'Cargo', () => {
  test('a crate whose dependency setup fetches, with neither its lock file nor target/ ignored', async () => {
    await expectProvenFix({
      files: {
        ...WITHOUT_NODE,
        'Cargo.toml':
          '[package]\nname = "pages"\nversion = "0.1.0"\nedition = "2021"\n[dependencies]\nitoa = "=1.0.11"\n',
        'src/lib.rs': `pub fn page_count(items: u32, size: u32) -> String {
    itoa::Buffer::new().format((items + 0) / size).to_owned()
}
`,
        'tests/pages.rs': '#[test]\nfn partly_filled() {\n    assert_eq!(pages::page_count(21, 10), "3");\n}\n',
      },
      inputs: { setup: 'cargo fetch' },
      check: 'cargo test',
      symptom: '0 passed; 1 failed',
      fix: ['src/lib.rs', '+ 0', '+ size - 1'],
    });
  });
});

describeWith(programs('go'), 'Go', () => {
  test('a module whose dependency and build cache come from an earlier step', async () => {
    await expectProvenFix({
      files: {
        ...WITHOUT_NODE,
        'go.mod': 'module example.com/pages\n\ngo 1.19\n\nrequire github.com/google/uuid v1.6.0\n',
        'go.sum':
          'github.com/google/uuid v1.6.0 h1:NIvaJDMOsjHA8n1jAhLSgzrAzy1Hgr+hNrb57e+94F0=\n' +
          'github.com/google/uuid v1.6.0/go.mod h1:TIyPZe4MgqvfeYDBFedMoGGpEw/LqOeaOT+nhxU+yHo=\n',
        'pages.go': `package pages

import "github.com/google/uuid"

var Cursor = uuid.NewString()

func Count(items, size int) int { return (items + 0) / size }
`,
        'pages_test.go': `package pages

import "testing"

func TestPartlyFilled(t *testing.T) {
	if got := Count(21, 10); got != 3 {
		t.Fatalf("got %d pages", got)
	}
}
`,
      },
      earlierStep: 'go test -run NONE ./...',
      env: { GOCACHE: `${CACHE}/go-build`, GOMODCACHE: `${CACHE}/go-modules`, GOFLAGS: '-modcacherw' },
      check: 'go test ./...',
      symptom: 'got 2 pages',
      fix: ['pages.go', '+ 0', '+ size - 1'],
    });
  });
});

describeWith(programs('mvn', 'javac'), 'Maven', () => {
  test('JUnit, offline, from the local repository that settings.xml names beside a password', async () => {
    const password = 'stand-in-maven-password';
    const plugin = (name: string, version: string): string =>
      `<plugin><artifactId>maven-${name}-plugin</artifactId><version>${version}</version></plugin>`;
    const run = await expectProvenFix({
      files: {
        ...WITHOUT_NODE,
        'pom.xml': `<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>example</groupId><artifactId>pages</artifactId><version>1</version>
  <properties><maven.compiler.release>11</maven.compiler.release></properties>
  <dependencies>
    <dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version></dependency>
  </dependencies>
  <build><plugins>
    ${plugin('resources', '3.3.1')}${plugin('compiler', '3.13.0')}${plugin('surefire', '3.2.5')}
  </plugins></build>
</project>
`,
        'src/main/java/Pages.java':
          'class Pages { static int count(int items, int size) { return (items + 0) / size; } }\n',
        'src/test/java/PagesTest.java': `public class PagesTest {
  @org.junit.Test public void partlyFilled() { org.junit.Assert.assertEquals(3, Pages.count(21, 10)); }
}
`,
      },
      // Java ignores HOME unless told. Surefire fetches its JUnit provider only when it really runs tests.
      earlierStep: `echo 'MAVEN_OPTS="-Duser.home=$HOME -XX:TieredStopAtLevel=1"' > ~/.mavenrc
        mkdir ~/.m2
        echo '<settings><localRepository>${CACHE}/maven</localRepository>
          <servers><server><id>releases</id><password>${password}</password></server></servers>
        </settings>' > ~/.m2/settings.xml
        mvn -B -q test -Dmaven.test.failure.ignore
        rm -r target`,
      commands: ['cat ../../../.m2/settings.xml'],
      secrets: [password],
      check: 'mvn -B test',
      symptom: 'expected:<3> but was:<2>',
      fix: ['src/main/java/Pages.java', '+ 0', '+ size - 1'],
    });

    expect(run.model.results[2]?.text).toContain('<localRepository>');
  });
});

describeWith(programs('make', 'cc', 'script'), 'make', () => {
  test('C, tested by a script that uses /dev/stderr, a terminal and a git repository of its own', async () => {
    const token = 'stand-in-git-rewrite-token';
    await expectProvenFix({
      files: {
        ...WITHOUT_NODE,
        Makefile: 'test: pages\n\tbash test/run.sh\n\npages: pages.c\n',
        'pages.c': '#include <stdio.h>\nint main(void) { printf("%d\\n", (21 + 0) / 10); }\n',
        'test/run.sh': `set -e
echo starting > /dev/stderr
echo started | tee /dev/stdout
diff <(echo same) <(echo same)
script -qec 'test -t 1 && echo terminal > /dev/tty' /dev/null
git describe --always --dirty
git config --global --list
(
  cd "$(mktemp -d)"
  git init
  git commit --allow-empty -m First
  git clone --branch trunk . copy
  git config --global alias.st status
)
echo "got $(./pages) pages" > /dev/stderr
[ "$(./pages)" = 3 ]
`,
      },
      earlierStep: `git config --global user.name 'Test Suite'
        git config --global user.email suite@example.com
        git config --global init.defaultBranch trunk
        git config --global url.https://${token}@example.com/.insteadOf https://example.com/`,
      secrets: [token],
      check: 'make test',
      symptom: 'got 2 pages',
      fix: ['pages.c', '+ 0', '+ 9'],
    });
  });
});

describeWith(programs('rspec', 'phpunit', 'mix'), 'runners that load a hook from the scratch folder', () => {
  test.each<[string, string, Files]>([
    [
      'rspec',
      'lib/pages.rb',
      {
        'lib/pages.rb': 'def pages(items) = (items / 10.0).floor\n',
        'spec/pages_spec.rb':
          "require 'pages'\nRSpec.describe('pages') { it('rounds') { expect(pages(21)).to eq 3 } }\n",
      },
    ],
    [
      'phpunit tests',
      'src/pages.php',
      {
        'src/pages.php': '<?php function pages($items) { return floor($items / 10); }\n',
        'tests/PagesTest.php': `<?php require 'src/pages.php';
          class PagesTest extends PHPUnit\\Framework\\TestCase {
            function test_rounds() { $this->assertEquals(3, pages(21)); }
          }`,
      },
    ],
    [
      'mix test',
      'lib/pages.ex',
      {
        '.gitignore': '_build\n',
        'mix.exs': 'defmodule M do\nuse Mix.Project\ndef project, do: [app: :pages, version: "0.1.0"]\nend\n',
        'lib/pages.ex': 'defmodule Pages do\ndef count(items), do: floor(items / 10)\nend\n',
        'test/test_helper.exs': 'ExUnit.start()\n',
        'test/pages_test.exs':
          'defmodule T do\nuse ExUnit.Case\ntest "rounds", do: assert(Pages.count(21) == 3)\nend\n',
      },
    ],
  ])('`%s` names the test that proves a fix', async (verify, source, files) => {
    const s = await scenario({ files: { ...WITHOUT_NODE, ...files } });

    const run = await s.run([editFile(source, 'floor', 'ceil'), FINISH], { inputs: { verify }, env: TOOLCHAINS });

    expect(run.outputs.verification === 'fail_then_pass' ? 'proven' : run.log).toBe('proven');
    expect(s.pull.body).toMatch(/(> |::test_)rounds/);
  });
});
