import { operandsOf } from '../../shell/words.js';
import { hasOption, isLocalPath, type Rows } from '../program.js';

export const GO: Rows = {
  go: {
    comesWith: 'Go',
    isOffered: true,
    takes: 'subcommand',
    test: 'test',
    lint: 'vet',
    compiles: 'vet',
    format: 'fmt',
    build: 'build',
    benchmarks: hasOption(/^--?(test\.)?(bench|fuzz)(=|$)/),
    installs: 'mod download, mod vendor, get',
    installsTools: 'install',
    readsSource: (words) => words.includes('install') && (words.some(isLocalPath) || operandsOf(words).length === 1),
    housekeeping: 'env, list, clean',
    verbs:
      'run, test, build, vet, fmt, fix, doc, env, list, generate, tool, version, help, mod tidy, mod graph, mod why, mod verify',
    networkVerbs: 'get, install, mod download, mod vendor, mod edit',
  },
  gofmt: { comesWith: 'Go', isOffered: true, format: true },
  'gofumpt, goimports': { format: true },
  'gotestsum, ginkgo': { test: true },
  'golangci-lint, staticcheck, revive': { lint: true },
  cover: { reportsCoverage: true, housekeeping: true },
  goreleaser: { publishes: (words) => !hasOption(/^(check|build|--snapshot)$/)(words), isNeverAllowed: true },
  goveralls: { publishes: true },
};
