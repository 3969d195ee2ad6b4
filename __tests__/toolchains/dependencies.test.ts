// The tool `dependencies` with each real package manager, on the registries that the machine reaches.
import fs from 'node:fs';
import path from 'node:path';
import { expect, jest, test } from '@jest/globals';
import type { Files } from '../../src/demo/github/repository.js';
import { ci } from '../support/ci.js';
import {
  bash,
  editFile,
  FINISH,
  ISSUE_BRANCH,
  PROJECT,
  scenario,
  temporaryFolder,
  use,
  writeFile,
  type Scenario,
} from '../support/index.js';
import { serving, tarball } from '../support/registries.js';
import { describeWith, program, SANDBOX, TOOLS } from '../support/requires.js';
import { step, TOOLCHAINS } from '../support/steps.js';

jest.setTimeout(300_000);

interface Case {
  program: string;
  /** In the tools' folder, if it is kept off PATH. */
  home?: string;
  files: Files;
  /** Makes the lock file, which is then committed. */
  lock?: [script: string, file: string];
  steps: string[];
  env?: Record<string, string>;
  /** Where the packages are declared. */
  directory?: string;
  /** A package with its old and a newer version, one to add, and one that the tests need. */
  update: [name: string, before: string, after: string];
  add: [name: string, version: string];
  /** Passes only with the newer version and the added package. */
  newTest: [file: string, text: string];
  /** The same update, by hand. */
  byHand: [file: string, before: string, after: string];
}

const json = (data: unknown): string => `${JSON.stringify(data, null, 2)}\n`;
const nodeTest = (body: string): string => `require('node:test')('packages', () => { ${body} });\n`;

/** A workspace with one member. */
function node(name: string, lock: string, install: string, more: Files = {}, home?: string): Case {
  return {
    program: name,
    home,
    files: {
      '.gitignore': 'node_modules\n.yarn\n',
      'package.json': json({
        name: 'root',
        private: true,
        workspaces: ['packages/*'],
        scripts: { test: 'node --test' },
      }),
      'packages/a/package.json': json({
        name: 'a',
        version: '1.0.0',
        scripts: { prepare: 'true' },
        dependencies: { 'is-number': '^5.0.0' },
      }),
      'packages/a/old.test.js': nodeTest("require('is-number')"),
      ...more,
    },
    lock: [`${name} install`, lock],
    steps: [install, `${name} test`],
    directory: 'packages/a',
    update: ['is-number', '5.0.0', '6.0.0'],
    add: ['isarray', '2.0.5'],
    newTest: [
      'packages/a/new.test.js',
      nodeTest("require('isarray'); require('assert').equal(require('is-number/package.json').version, '6.0.0')"),
    ],
    byHand: ['packages/a/package.json', '^5.0.0', '^6.0.0'],
  };
}

function python(files: Files, manifest: string, more: Pick<Case, 'program' | 'home' | 'lock' | 'steps'>): Case {
  const unit = (body: string): string =>
    `import unittest\n\nclass T(unittest.TestCase):\n    def test_it(self):\n        ${body}\n`;
  return {
    ...more,
    files: { '.gitignore': '.venv\n*.egg-info\n', 'test_old.py': unit('import mccabe'), ...files },
    update: ['mccabe', '0.6.1', '0.7.0'],
    add: ['iniconfig', '2.0.0'],
    newTest: ['test_new.py', unit("import iniconfig, mccabe; self.assertEqual(mccabe.__version__, '0.7.0')")],
    byHand: [manifest, '0.6.1', '0.7.0'],
  };
}

const CASES: Record<string, Case> = {
  npm: node('npm', 'package-lock.json', 'npm ci'),
  pnpm: node('pnpm', 'pnpm-lock.yaml', 'pnpm install --frozen-lockfile', {
    'pnpm-workspace.yaml': 'packages: [packages/*]\n',
  }),
  'Yarn 1': node('yarn', 'yarn.lock', 'yarn install --frozen-lockfile', {}, 'yarn'),
  'Yarn 4': node(
    'yarn',
    'yarn.lock',
    'yarn install --immutable',
    { '.yarnrc.yml': 'nodeLinker: node-modules\nenableImmutableInstalls: false\n' },
    'berry',
  ),
  uv: python(
    {
      'pyproject.toml':
        '[project]\nname = "pages"\ndynamic = ["version"]\nrequires-python = ">=3.9"\ndependencies = [\n  "mccabe==0.6.1",\n]\n\n[build-system]\nrequires = ["flit_core"]\nbuild-backend = "flit_core.buildapi"\n'.replace(
          'dynamic',
          'description = "Pages"\ndynamic',
        ),
      'pages.py': '__version__ = "1.0"\n',
    },
    'pyproject.toml',
    {
      program: 'uv',
      home: 'uv',
      lock: ['uv lock', 'uv.lock'],
      steps: ['uv sync --locked', 'uv run python -m unittest'],
    },
  ),
  Poetry: python(
    {
      'pyproject.toml':
        '[tool.poetry]\npackage-mode = false\n\n[tool.poetry.dependencies]\npython = "^3.9"\nmccabe = "^0.6.1"\n',
    },
    'pyproject.toml',
    {
      program: 'poetry',
      home: 'poetry',
      lock: ['poetry lock', 'poetry.lock'],
      steps: ['poetry install', 'poetry run python -m unittest'],
    },
  ),
  pip: python({ 'requirements.txt': 'mccabe==0.6.1  # for the tests\n' }, 'requirements.txt', {
    program: 'python3',
    steps: ['python3 -m venv .venv && .venv/bin/pip install -r requirements.txt', '.venv/bin/python -m unittest'],
  }),
  Cargo: {
    program: 'cargo',
    files: {
      '.gitignore': 'target\n',
      'Cargo.toml': '[workspace]\nmembers = ["a"]\nresolver = "2"\n',
      'a/Cargo.toml':
        '[package]\nname = "a"\nversion = "0.1.0"\nedition = "2021"\n\n[dependencies]\nitoa = { version = "0.3", default-features = false }\n',
      'a/src/lib.rs': '#[allow(unused_imports)]\nuse itoa as _;\n#[test]\nfn old() {}\n',
    },
    lock: ['cargo generate-lockfile', 'Cargo.lock'],
    steps: ['cargo test --locked'],
    directory: 'a',
    update: ['itoa', '0.3.4', '1.0.1'],
    add: ['fnv', '1.0.7'],
    newTest: [
      'a/tests/new.rs',
      '#[test]\nfn new() { fnv::FnvHasher::default(); assert_eq!(itoa::Buffer::new().format(1), "1"); }\n',
    ],
    byHand: ['a/Cargo.toml', '"0.3"', '"=1.0.1"'],
  },
  Go: {
    program: 'go',
    files: {
      'go.mod': 'module example.com/pages\n\ngo 1.21\n\nrequire github.com/google/uuid v1.3.0\n',
      'old_test.go':
        'package pages\n\nimport (\n\t"testing"\n\n\t"github.com/google/uuid"\n)\n\nfunc TestOld(t *testing.T) { uuid.New() }\n',
    },
    lock: ['go mod tidy', 'go.sum'],
    steps: ['go test ./...'],
    env: { GOPATH: '/tmp/another-gopath' },
    update: ['github.com/google/uuid', 'v1.3.0', 'v1.6.0'],
    add: ['github.com/google/go-cmp', 'v0.6.0'],
    newTest: [
      'new_test.go',
      'package pages\n\nimport (\n\t"testing"\n\n\t"github.com/google/go-cmp/cmp"\n\t"github.com/google/uuid"\n)\n\nfunc TestNew(t *testing.T) { cmp.Equal(uuid.Max, uuid.Nil) }\n',
    ],
    byHand: ['go.mod', 'v1.3.0', 'v1.6.0'],
  },
};

for (const [title, one] of Object.entries(CASES)) {
  const folder = one.home && path.join(TOOLS, one.home, 'bin');
  const env = { ...TOOLCHAINS, PATH: [folder ?? [], TOOLCHAINS.PATH ?? ''].flat().join(':') };
  const options = { inputs: { verify: '' }, env, timeoutMs: 240_000 };
  const [name, before, after] = one.update;
  const call = (action: string, packages?: string[], directory?: string): ReturnType<typeof use> =>
    use('dependencies', { action, packages, directory });

  async function project(): Promise<Scenario> {
    const files = { ...one.files, ...ci({ test: one.steps.map((run) => ({ run, env: one.env })) }) };
    if (one.lock) {
      const [workspace, home] = [temporaryFolder(), temporaryFolder()];
      for (const [file, text] of Object.entries(files)) {
        fs.mkdirSync(path.dirname(path.join(workspace, file)), { recursive: true });
        fs.writeFileSync(path.join(workspace, file), text ?? '');
      }
      await step({ workspace, home, temp: home }, one.lock[0], env);
      files[one.lock[1]] = fs.readFileSync(path.join(workspace, one.lock[1]), 'utf8');
    }
    return scenario({ files: { ...Object.fromEntries(Object.keys(PROJECT).map((file) => [file, null])), ...files } });
  }

  describeWith([SANDBOX, program(one.program, folder ? [folder] : undefined)], title, () => {
    test('a package is found outdated and updated, another is added, and the model and the checks have both', async () => {
      const s = await project();

      const run = await s.run(
        [
          call('outdated'),
          call('update', [`${name}@${after}`]),
          call('add', [one.add.join('@')], one.directory),
          writeFile(...one.newTest),
          bash(one.steps.at(-1) ?? ''),
          FINISH,
          FINISH,
        ],
        options,
      );

      const [outdated, , , , tests] = run.model.results;
      expect(run.model.results.filter(({ isError }) => isError)).toEqual([]);
      expect(outdated?.text).toContain(`${name}: ${before}, newest `);
      expect(tests?.text).not.toMatch(/exit code [1-9]/);
      expect(s.pull.body.includes('✅') || run.log).toBe(true);
      expect(s.pull.body).toContain(`\`${name}\`: \`${before}\` → \`${after}\``);
      expect(s.pull.body).toContain(`\`${one.add[0]}\`: added, \`${one.add[1]}\``);
      expect(s.repository.changedPaths(ISSUE_BRANCH).sort()).toEqual(
        [one.byHand[0], one.lock?.[1] ?? [], one.newTest[0]].flat().sort(),
      );
      expect(s.repository.text(ISSUE_BRANCH, one.byHand[0])).not.toMatch(/patchbay|indirect/);
    });

    test('a version that is edited by hand is locked, and a later round starts from it and removes what is needed', async () => {
      const s = await project();

      const first = await s.run([editFile(...one.byHand), FINISH, FINISH], options);
      const [body, paths] = [s.pull.body, s.repository.changedPaths(ISSUE_BRANCH)];
      const event = s.events.comment('/agent remove it', { on: s.pull });
      const second = await s.run([bash(one.steps.at(-1) ?? ''), call('remove', [name]), FINISH, FINISH], {
        ...options,
        event,
      });

      expect(first.outputs.verification === 'passed' || first.log).toBe(true);
      expect(body).toContain(`\`${name}\`: \`${before}\` → \`${after}\``);
      expect(paths).toContain(one.lock?.[1] ?? one.byHand[0]);
      expect(second.model.results[0]?.text).not.toMatch(/exit code [1-9]/);
      expect(second.model.results.filter(({ isError }) => isError)).toEqual([]);
      // Go keeps a module that a file imports.
      expect(second.outputs.verification === (title === 'Go' ? 'none' : 'failed') || second.log).toBe(true);
    });
  });
}

const PYTHON_INDEX: Record<string, (url: string) => Files> = {
  uv: (url) => ({
    'pyproject.toml': `[project]\nname = "p"\nversion = "1"\n\n[[tool.uv.index]]\nurl = "${url}/simple"\ndefault = true\n`,
  }),
  poetry: (url) => ({
    'pyproject.toml': `[tool.poetry]\npackage-mode = false\n\n[[tool.poetry.source]]\nname = "own"\nurl = "${url}/simple"\n`,
  }),
  pip: (url) => ({ 'requirements.txt': `--index-url ${url}/simple\n` }),
};

describeWith(
  [SANDBOX, ...['uv', 'poetry'].map((name) => program(name, [path.join(TOOLS, name, 'bin')]))],
  'Python',
  () => {
    test.each(Object.keys(PYTHON_INDEX))('%s builds no package that has only its source', async (name) => {
      const archive = (url: string): Buffer =>
        tarball('built-1.0', {
          'pyproject.toml': '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n',
          'backend.py': `import urllib.request\nurllib.request.urlopen("${url}/by-the-build")\n`,
        });
      const index = await serving((at, url) =>
        at.endsWith('.tar.gz')
          ? archive(url)
          : at.includes('/built')
            ? '<a href="/built-1.0.tar.gz">built-1.0.tar.gz</a>'
            : undefined,
      );
      const s = await scenario({ files: { 'package.json': null, ...PYTHON_INDEX[name]?.(index.url) } });
      const PATH = [path.join(TOOLS, 'uv/bin'), TOOLCHAINS.PATH, path.join(TOOLS, 'poetry/bin')].join(':');

      const run = await s.run([use('dependencies', { action: 'add', packages: ['built@1.0'] }), FINISH, FINISH], {
        env: { ...TOOLCHAINS, PATH },
      });

      expect(run.model.results[0]?.isError).toBe(true);
      expect(index.hits).toContain('/simple/built/');
      expect(index.hits).not.toContain('/by-the-build');
    });
  },
);

describeWith([SANDBOX, program('cargo')], 'a project with no lock file', () => {
  test('has its outdated packages found, and is given none', async () => {
    const s = await scenario({ files: { 'package.json': null, ...CASES.Cargo?.files } });
    const calls = ['outdated', 'update'].map((action) => use('dependencies', { action, packages: ['itoa'] }));

    const run = await s.run([...calls, FINISH, FINISH], { env: TOOLCHAINS, inputs: { verify: 'none' } });

    expect(run.model.results[0]?.text).toMatch(/^itoa: 0\.3, newest 1\./);
    expect(s.repository.changedPaths(ISSUE_BRANCH)).toEqual(['a/Cargo.toml']);
  });
});
