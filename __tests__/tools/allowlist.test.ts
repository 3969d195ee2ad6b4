import { describe, expect, test } from '@jest/globals';
import fc from 'fast-check';
import { parseCommandLine, type Word } from '../../src/shell/grammar.js';
import { adviceOn, describeAllowed } from '../../src/tools/allowlist/advice.js';
import { allowsCommand, type AllowlistContext } from '../../src/tools/allowlist/decide.js';
import type { Rule } from '../../src/tools/permissions.js';
import { staysNarrow } from '../../src/tools/policy.js';

const PROGRAMS =
  `node npm npx pnpm yarn python3 pip uv poetry go gofmt cargo mvn make git sed date chmod which file od xxd
  mkdir sort find env timeout sh bash curl touch lsof rm black spellcheck ruby vim`.split(/\s+/);
const FILES =
  `Makefile gradlew scripts/ci.sh scripts/deploy.sh tool.py node_modules/.bin/tidy node_modules/.bin/changeset
  node_modules/.bin/semantic-release web/node_modules/.bin/vite .venv/bin/pytest .venv/bin/pip .venv/bin/twine`.split(
    /\s+/,
  );
const SCRIPTS = {
  test: 'jest publish',
  docs: 'node docs.js',
  'build:release': 'cargo build --release',
  'test:deploy': 'jest',
  deploy: 'node up.js',
  ship: 'npm run out',
  out: 'tsc && npm publish',
  bump: 'git push --tags',
  install: 'node gyp.js',
};
const PLACE: AllowlistContext = {
  root: '/repo',
  directory: '.',
  toolchains: ['node', 'python', 'go', 'rust', 'jvm'],
  checkPrograms: ['spellcheck', 'curl', 'touch'],
  canInstall: false,
  isOnPath: (name) => PROGRAMS.includes(name),
  exists: (file) => FILES.includes(file),
  files: { has: (file) => file === 'package.json', read: () => JSON.stringify({ scripts: SCRIPTS }) },
  isListed: (command) => /^(custom|sort|find) /.test(command),
};

const wordsOf = (line: string): Word[] => parseCommandLine(line)[0]?.commands[0]?.words ?? [];
const allows = (line: string, more?: Partial<AllowlistContext>): boolean =>
  allowsCommand(wordsOf(line), { ...PLACE, ...more });
const lines = (text: string): string[] => text.trim().split(/\s*(?:\n| \| )\s*/);

const ALLOWED = lines(`
  node -e "console.log('publish')" | node src/sum.js | node test/release.test.js | python3 -c 'import a; a.push()'
  python3 -m pytest -k deploy | go run ./cmd/a | go doc fmt.Println | go -C lib test ./... | go env | go mod tidy
  tidy src | npx tidy src | npx --no-install tidy | pnpm tidy | pnpm exec tidy | yarn tidy | npm exec -- tidy
  ./node_modules/.bin/tidy | /repo/node_modules/.bin/tidy | pytest -x | .venv/bin/pytest | uv run pytest | uv run tool.py
  uv run --directory api mypy . | poetry run alembic check | npx -w web vitest | changeset status
  npm run docs | yarn docs | npm run build:release | npm run test:deploy | npm run | npm t | npm -w web test
  pnpm --filter web test | pnpm -r run typegen | yarn workspace web lint | npm ls | pip list | python3 -m pip list
  cargo tree | cargo +stable test | cargo --color never build --release | mvn -q -pl core test | ./gradlew :a:test
  make -j2 test | make -C lib | sh scripts/ci.sh | bash -ex scripts/ci.sh | scripts/ci.sh | spellcheck --strict
  black . | gofmt -w a.go | git -C lib log | git --no-pager diff | git rev-parse HEAD | git restore a | git checkout -- a
  sed -n 1,2p a | sed -n '/^a/,/^}/p;$=' a | sed -ne 1p -e '5,+2p' a | sed -n '3{p;q}' src/*.js | date +%F | date -u
  chmod +x a | chmod 755 a | which node | file a | od -c a | xxd -l 16 a | mkdir -p a/b | vim --version`);
const REFUSED = lines(`
  curl --version | curl example.com | touch a | lsof | rm a | vim a | ruby a.rb | tsc | npx cowsay | npx tidy@2 | vite
  git push | git -C lib push | git -c core.pager=a log | git commit -m a | git -C lib diff --output=a | git branch -D a
  git checkout main | npm publish | npm --tag ls publish | pnpm -r publish | yarn npm publish | cargo +stable publish
  mvn -q test deploy | ./gradlew publishToSonatype | make release | make install | uv publish | twine upload a
  python3 -m twine upload a | semantic-release | changeset publish | pnpm changeset publish | npm run deploy
  npm run ship | npm run bump | npm run absent | pnpm --filter web run deploy | sh scripts/deploy.sh
  node scripts/release.js | sh -c ls | sh absent.sh | ../a.sh | /tmp/a.sh | sort -o a b | find . -delete
  sed -i s/a/b/ a | sed -n -i 1p a | sed -ni 1p a | sed -n 'w b' a | sed -n '1p;e ls' a | sed -n 's/a/b/w c' a
  sed -n -f script a | sed -n 1p * | sed -n 1p a -e 'w b' | sed 1p a | date -s now | chmod -R 777 . | chmod u+s a | xxd a b
  PATH=. git log | GIT_EXTERNAL_DIFF=a git diff | nod* a.js`);
const INSTALLS = lines(`
  npm install | npm ci | pnpm --filter web add a | yarn add a | pip install a | .venv/bin/pip install a
  python3 -m pip install a | uv pip install a | uv sync | go get a | cargo add a`);

describe('the wide allowlist', () => {
  test.each(ALLOWED)('allows %s', (line) => expect(allows(line)).toBe(true));

  test.each(REFUSED)('refuses %s', (line) => expect(allows(line)).toBe(false));

  test.each(INSTALLS)('allows %s only with allowed_domains', (line) => {
    expect([allows(line), allows(line, { canInstall: true })]).toEqual([false, true]);
  });

  test('finds the programs of the folder where a command runs', () => {
    expect(['vite build', 'tidy', '../scripts/ci.sh'].filter((line) => !allows(line, { directory: 'web' }))).toEqual(
      [],
    );
  });

  test("lets a variable come before one of the repository's own patterns", () => {
    expect(allows('TZ=UTC custom a')).toBe(true);
  });

  const SEEDED = { seed: 20_261_226, numRuns: 1000 };

  test('no variable or wrapper in front changes a decision', () => {
    const prefixes = fc.array(fc.constantFrom('TZ=UTC', "A='b c'", 'env', 'timeout 5'), { maxLength: 4 });
    fc.assert(
      fc.property(prefixes, fc.constantFrom(...ALLOWED, ...REFUSED, ...INSTALLS), (front, line) => {
        expect(allows([...front, line].join(' '))).toBe(ALLOWED.includes(line));
      }),
      SEEDED,
    );
  });

  test('no order of options hides a subcommand that publishes', () => {
    const options = fc.array(fc.constantFrom('-q', '--tag ls', '--filter test', '-C test', '--a=b', '--color test'));
    const command = fc.constantFrom('npm publish', 'pnpm publish', 'cargo publish', 'mvn deploy', 'git push');
    fc.assert(
      fc.property(command, options, options, (line, before, after) => {
        const [program, verb] = line.split(' ');
        expect(allows([program, ...before, verb, ...after].join(' '), { canInstall: true })).toBe(false);
      }),
      SEEDED,
    );
  });

  test('a sed script is allowed exactly when each of its commands prints', () => {
    const address = fc.constantFrom('', '1', '2,$', '/w e/', '/a\\/;w/,+2', '/[a-z]/!');
    const commands = fc.array(fc.tuple(address, fc.constantFrom('p', '=', 'q', 'w a', 'e', 'W a', 's/a/b/e')), {
      minLength: 1,
      maxLength: 4,
    });
    fc.assert(
      fc.property(commands, (parts) => {
        const script = parts.map((part) => part.join('')).join(';');
        expect(allows(`sed -n '${script}' a`)).toBe(parts.every(([, command]) => 'p=q'.includes(command)));
      }),
      SEEDED,
    );
  });
});

describe('what the model is told', () => {
  test('names only programs that exist', () => {
    expect(describeAllowed(PLACE)).toMatch(
      /^node, npm, pnpm, yarn, python3, pip, uv, poetry, go, gofmt, cargo, mvn, make, the/,
    );
  });

  test.each([
    ['python a.py', 'Nearest allowed: `python3 a.py`.'],
    ['gradle test', 'Nearest allowed: `./gradlew test`.'],
    ['bun run docs', 'Nearest allowed: `npm run docs`.'],
    ['touch a', 'Nearest allowed: write_file.'],
    ['sed -i 1d a', 'or edit_file'],
    ['npm run tests', 'Nearest allowed: `npm run test`, `npm run docs`'],
    ['npm publish', 'Nothing may be published'],
    ['pip install a', 'dependencies tool if you have it. Nearest allowed: `pip list`'],
    ['npx cowsay', 'cowsay is not installed.'],
  ])('after %s: %s', (line, advice) => expect(adviceOn(wordsOf(line), PLACE)).toContain(advice));
});

test.each<[Rule, boolean]>([
  [{ tool: 'bash', match: 'make db', effect: 'ask' }, true],
  [{ tool: '*', match: 'a', effect: 'deny' }, true],
  [{ tool: '*_file', match: 'a', effect: 'deny' }, true],
  [{ tool: 'delete_file', effect: 'deny' }, true],
  [{ tool: 'bash', match: 'make db', effect: 'allow' }, false],
  [{ tool: 'explore', effect: 'deny' }, false],
])('with the rule %j, the list stays narrow: %s', (rule, isNarrow) => {
  const settings = { permissions: [rule], tools: [], working_directory: '.' };
  expect(staysNarrow({ ...settings, sandbox: 'required' })).toBe(isNarrow);
  expect(staysNarrow({ ...settings, sandbox: 'none' })).toBe(true);
});
