// Node.js, Bun and Deno.
import { isPlainInstall } from '../../shell/tasks/package-scripts.js';
import { operandsOf, type Words } from '../../shell/words.js';
import { hasOption, isLocalPath, type Program, type Rows } from '../program.js';

const isGlobal = hasOption(/^(-g|--global|--location=global|global)$/);
const adds = (words: Words): boolean =>
  /^(global )?(install|i|ci|add|update|up|upgrade|fetch|workspaces focus)( |$)/.test(operandsOf(words).join(' '));

const MANAGER: Program = {
  isOffered: true,
  installs: (words) => isPlainInstall(words) || (adds(words) && !isGlobal(words)),
  installsTools: (words) =>
    (adds(words) && isGlobal(words)) || /^(set version|rebuild)/.test(operandsOf(words).join(' ')),
  installsAsItRuns: 'dlx',
  asksRegistry: 'audit, outdated, npm audit',
  readsSource: (words) => operandsOf(words).some(isLocalPath),
  publishes: 'publish, npm publish, unpublish',
  housekeeping: 'config, cache, store, list, ls, bin, root, prefix, info, view, why',
  verbs:
    'ls, list, why, explain, root, bin, prefix, pkg get, config get, workspaces list, workspaces info, pm ls, help',
  networkVerbs:
    'install, i, ci, add, remove, rm, uninstall, update, up, upgrade, dedupe, view, info, outdated, audit, dlx',
};

export const NODE: Rows = {
  node: { comesWith: 'Node.js', isOffered: true, test: hasOption(/^--test$/) },
  npm: { ...MANAGER, comesWith: 'Node.js' },
  pnpm: { ...MANAGER, keepGoing: { option: '--no-bail', when: hasOption(/^(-[rF]|--(recursive|filter))\b/) } },
  yarn: MANAGER,
  npx: { comesWith: 'Node.js' },
  pnpx: { installsAsItRuns: true },
  corepack: { comesWith: 'Node.js', installsTools: true },
  nvm: { installsTools: 'install', housekeeping: 'use, ls' },
  'tsx, ts-node': { test: hasOption(/^--test$/) },
  'jest, mocha, ava, tap, tape, jasmine, uvu, borp, karma': { test: true },
  vitest: { test: true, benchmarks: 'bench' },
  playwright: {
    purpose: 'check',
    test: 'test',
    installsTools: 'install, install-deps',
    needsSudo: hasOption(/^(install-deps|--with-deps)$/),
  },
  cypress: { purpose: 'check', test: 'run', installsTools: 'install' },
  'eslint, oxlint, stylelint, xo, standard, semistandard, ts-standard, jshint, tslint, markdownlint, markdownlint-cli2, knip, publint, cspell':
    { lint: true },
  biome: { takes: 'subcommand', format: 'format', lint: true },
  'prettier, dprint, oxfmt': { format: true },
  'tsc, tsgo': { types: true, compiles: true, purpose: 'build' },
  'vue-tsc': { types: true, compiles: true },
  'svelte-check, tsd, tstyche, attw, flow': { types: true },
  'webpack, rollup, esbuild, tsup, tsdown, ncc, parcel, babel, swc, microbundle, unbuild': { build: true },
  'vite, next, nuxt, ng, react-scripts': { takes: 'subcommand', test: 'test', lint: 'lint', build: 'build' },
  astro: { takes: 'subcommand', types: 'check', build: 'build' },
  turbo: { takes: 'tasks', keepGoing: { option: '--continue', when: true } },
  'run-s, run-p, npm-run-all, npm-run-all2': { keepGoing: { option: '--continue-on-error', when: true } },
  'nx, gulp, grunt': { takes: 'tasks' },
  lerna: { publishes: 'publish', keepGoing: { option: '--no-bail', when: 'run' } },
  'changeset, vsce, ovsx, jsr, wrangler, pkg-pr-new': { publishes: 'publish, deploy' },
  'semantic-release, release-it, chromatic': { publishes: true },
  'np, vercel, netlify, firebase, surge, gh-pages': { publishes: true, isNeverAllowed: true },
  'rimraf, husky, simple-git-hooks': { housekeeping: true },
};

export const BUN: Rows = {
  bun: { ...MANAGER, takes: 'subcommand', test: 'test', build: 'build', verbs: 'test, build, pm ls, why' },
  bunx: {},
};

export const DENO: Rows = {
  deno: {
    comesWith: 'Deno',
    isOffered: true,
    takes: 'subcommand',
    test: 'test',
    lint: 'lint',
    types: 'check',
    format: 'fmt',
    build: 'compile',
    benchmarks: 'bench',
    installs: (words) => /^(install|cache|add)$/.test(operandsOf(words)[0] ?? '') && !isGlobal(words),
    installsTools: 'install',
    publishes: 'publish',
    verbs: 'run, eval, test, check, lint, fmt, doc, info, task, bench, coverage',
    networkVerbs: 'install, add, remove, cache',
  },
};
