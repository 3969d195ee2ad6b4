import { expect, test } from '@jest/globals';
import { describeCalls, systemPackages, toolchainNameOf, type Description } from '../../src/programs/describe.js';
import { expandScript } from '../../src/shell/expand.js';
import { scriptFiles } from '../support/script-files.js';

const FILES = scriptFiles({
  'package.json': {
    scripts: {
      prepare: 'husky',
      prepublishOnly: 'npm publish',
      test: 'eslint . && node run.js',
      check: 'tsc',
      build: 'tsc',
      ship: 'npm publish',
      'test:deploy': 'jest',
      'build:release': 'tsc',
      'test:speed': 'vitest bench',
    },
  },
  'lib/package.json': { scripts: { postinstall: 'tsc' } },
  Makefile: 'install:\n\tpip install -e .\ntest:\n\t./run\n',
});
const described = (script: string): Description => describeCalls(expandScript(script, '.', FILES));
const lines = (text: string): string[] => text.trim().split(/\s*(?:\n|,)\s*/);

test.each(
  Object.entries({
    test: 'npm test, make test, hatch run test:cov, mvn -B, mvn -P ci, ./gradlew build, tox, cargo +stable test, ruff check && pytest, go test -race ./..., node --test',
    lint: 'ruff check ., go vet ./..., pre-commit run -a, pnpm lint, go run honnef.co/go/tools/cmd/staticcheck@latest ./...',
    types: 'npm run check, uv run mypy ., cargo check',
    format: 'ruff format --check, test -z "$(gofmt -l .)", cargo fmt --check',
    build:
      'npm run build, mvn install -DskipTests, mvn package -D maven.test.skip=true, cargo test --no-run, cmake --build b',
    none: 'pytest --version, mvn -v, cd lib && npm ci, go test -bench=., go test -fuzz F, cargo bench, npm run test:speed, make install',
  }).flatMap(([role, text]) => lines(text).map((line) => [line, role])),
)('`%s` has the role %s', (line = '', role) => expect(described(line).role ?? 'none').toBe(role));

const FLAGS: [keyof Description, yes: string, no: string][] = [
  ['runsTests', 'npx vitest run, python -m pytest, ./gradlew test', 'npm test, make test, jest --version'],
  [
    'onlyInstalls',
    `cd lib && npm ci, make install, corepack enable, python -m venv v && . v/bin/activate, npm i -g a, rustup update
     curl -L a | sh, if [ -f r.txt ]; then pip install -r r.txt; fi`,
    'echo a, npm ci && npm test, npm ci && ./unknown, mvn install',
  ],
  [
    'readsSource',
    'cd lib && npm ci, pip install ., pip install ".[a]", npm i -g ., go install ./..., cargo install --path .',
    'npm ci, cd lib && npm ci --ignore-scripts, pip install -e ., pip install -r a/b.txt, go install a@v1',
  ],
  ['downloads', 'wget a, git submodule update, git -C a fetch', 'git status, curl --version'],
  [
    'isHousekeeping',
    'echo a >> b, A=1, node -v, go version, git config a b, mkdir a && cp b a',
    'test -f a, [ a ], [[ a ]], grep a b, diff a b, exit 1, git diff --exit-code, npm ci',
  ],
  [
    'publishes',
    'npm run ship, if a; then twine upload b; fi, make deploy, mvn deploy, ./gradlew publish, git push, docker push a, npx semantic-release',
    `npm ci, npm publish --dry-run, cargo build --release, twine check a, ./gradlew publishToMavenLocal, npm run test:deploy
     npm run build:release, pytest publish, echo publish, dotnet publish, ./gradlew testReleaseUnitTest, ./gradlew assembleRelease`,
  ],
];

test.each(FLAGS)('%s', (flag, yes, no) => {
  expect([...lines(yes), ...lines(no)].filter((line) => described(line)[flag])).toEqual(lines(yes));
});

test.each<[string, Partial<Description>]>([
  ['yarn; uv sync; bundle; go mod download', { installs: ['node', 'python', 'ruby', 'go'] }],
  ['pip install pytest', { installs: ['python'] }],
  ['pip install -U pip poetry; npm i -g a; pipx install a; go install a@v1; cargo install a', { installs: [] }],
  ['uv run pytest; pnpm dlx a', { installsAsItRuns: ['python', 'node'] }],
  ['npm ci; pytest', { toolchains: ['python', 'node'] }],
  ['make test', { toolchains: [] }],
  ['sudo make', { needs: { what: 'sudo', isCertain: true } }],
  ['npx playwright install-deps', { needs: { what: 'sudo', isCertain: true } }],
  ['if a; then docker run b; fi', { needs: { what: 'Docker', isCertain: false } }],
  ['docker --version', { needs: undefined }],
  ['python3.12 -m pip list', { programs: ['python', 'pip'] }],
])('`%s` is %j', (line, expected) => expect(described(line)).toMatchObject(expected));

test('system packages are plain names', () => {
  const script = 'sudo apt-get update && sudo A=b apt-get -o X=y install -y -t sid libx-dev g++ $MORE ./a.deb vim-';
  expect(systemPackages(expandScript(script, '.', FILES))).toEqual(['libx-dev', 'g++']);
});

test.each([
  ['npx', 'Node.js'],
  ['pip3.12', 'Python'],
  ['mvn', 'Maven'],
  ['g++-13', 'A C toolchain'],
  ['jest', undefined],
  ['constructor', undefined],
])('%s comes with %s', (program, name) => expect(toolchainNameOf(program)).toBe(name));
