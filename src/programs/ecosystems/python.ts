import { operandsOf, type Words } from '../../shell/words.js';
import { hasOption, isLocalPath, type Program, type Rows } from '../program.js';

const PACKAGE_MANAGER = /^(pip|setuptools|wheel|uv|poetry|pdm|pipenv|hatch|pipx|virtualenv)($|[=<>~![])/;
const PIP_VALUES =
  /^(-[ercift]|--(editable|requirement|constraint|group|python|(extra-)?index-url|find-links|target|upgrade-strategy|(no|only)-binary))$/;

/** What follows `pip install` or `uv pip install`. */
function pipPackages(words: Words): string[] | undefined {
  const start = words.findIndex((word) => /^(install|sync)$/.test(word));
  if (start < 0 || (!/pip[\d.]*$/.test(words[0] ?? '') && words[start - 1] !== 'pip')) return undefined;
  return words.filter((word, at) => at > start && !word.startsWith('-') && !PIP_VALUES.test(words[at - 1] ?? ''));
}

function pipInstalls(words: Words): boolean {
  const packages = pipPackages(words);
  const namesList = hasOption(/^(-[er]|--(editable|requirement|group))/)(words);
  return packages !== undefined && (namesList || packages.some((name) => !PACKAGE_MANAGER.test(name)));
}

const pipReadsSource = (words: Words): boolean =>
  pipPackages(words)?.some((name) => isLocalPath(name) || (/^[\w.-]+\/[^:]*$/.test(name) && !name.endsWith('.txt'))) ??
  false;

const PROJECT_MANAGER: Program = {
  isOffered: true,
  takes: 'subcommand',
  build: 'build',
  runsScripts: 'run',
  installs: 'install, sync, add, update',
  installsTools: 'self, env use, env create, lock',
  publishes: 'publish',
  housekeeping: 'config, show, list, env info, debug',
  verbs: 'show, list, check, build, env info, test, fmt',
  networkVerbs: 'install, sync, add, remove, lock, update',
};

export const PYTHON: Rows = {
  'python, python3': { comesWith: 'Python', isOffered: true },
  pip: {
    comesWith: 'Python',
    isOffered: true,
    installs: pipInstalls,
    installsTools: 'install, uninstall',
    readsSource: pipReadsSource,
    housekeeping: 'list, show, freeze, config, cache, debug',
    verbs: 'list, show, freeze, check, inspect',
    networkVerbs: 'install, uninstall, download, index',
  },
  uv: {
    isOffered: true,
    takes: 'subcommand',
    format: 'format',
    build: 'build',
    installs: (words) => /^(sync|add)$/.test(operandsOf(words)[0] ?? '') || pipInstalls(words),
    installsTools: 'venv, tool install, python install, python pin, pip install',
    installsAsItRuns: (words) => /^(tool )?run\b/.test(operandsOf(words).join(' ')) && !words.includes('--no-sync'),
    readsSource: (words) =>
      pipReadsSource(words) || words.includes('--no-editable') || (words.includes('tool') && words.some(isLocalPath)),
    publishes: 'publish',
    housekeeping: 'tree, cache, pip list, pip show, pip freeze, pip tree, python list',
    verbs: 'tree, build, format, pip list, pip show, pip freeze, pip tree, pip check',
    networkVerbs: 'sync, add, remove, lock, pip install, pip uninstall, pip compile',
  },
  'poetry, pdm': PROJECT_MANAGER,
  hatch: { ...PROJECT_MANAGER, test: 'test', format: 'fmt', installsAsItRuns: 'run, test, fmt, build' },
  pipenv: PROJECT_MANAGER,
  uvx: { installsAsItRuns: true, isNeverAllowed: true },
  pipx: {
    installsTools: 'install, inject, ensurepath',
    installsAsItRuns: 'run',
    readsSource: (words) => words.some(isLocalPath),
    isNeverAllowed: true,
  },
  'venv, virtualenv, ensurepip': { installsTools: true },
  'conda, mamba, micromamba': {
    installs: 'install, env create, env update',
    installsTools: 'create',
    housekeeping: 'activate, info, list, config',
  },
  'tox, nox': { purpose: 'check', installsAsItRuns: true, installsTools: hasOption(/^--(notest|install-only)$/) },
  'pre-commit, prek': { lint: 'run', installsAsItRuns: 'run', installsTools: 'install-hooks', housekeeping: 'install' },
  'pytest, py.test, unittest, doctest, nose2': { test: true, benchmarks: hasOption(/^--(benchmark-only|codspeed)$/) },
  'manage.py, django, django-admin': { takes: 'subcommand', test: 'test' },
  'setup.py': {
    test: 'test',
    build: 'build*, sdist, bdist*',
    installs: 'install, develop',
    readsSource: 'install',
    publishes: 'upload',
  },
  'diff-cover': { reportsCoverage: true },
  coverage: {
    reportsCoverage: 'report, xml, html, json, lcov, combine',
    lint: hasOption(/^--fail-under/),
    housekeeping: (words) =>
      /^(report|xml|html|json|lcov|combine|erase)$/.test(words[1] ?? '') && !hasOption(/^--fail-under/)(words),
  },
  ruff: { takes: 'subcommand', format: 'format', lint: true },
  'flake8, pylint, pyflakes, pycodestyle, bandit, yamllint': { lint: true },
  codespell: { lint: (words) => !hasOption(/^(-w|--write-changes)$/)(words) },
  'mypy, pyright, basedpyright, ty, pyrefly': { types: true },
  'black, isort, yapf, autopep8': { format: true },
  'sphinx-build, compileall': { build: true },
  'maturin, flit': { build: 'build, develop', publishes: 'publish, upload' },
  mkdocs: { build: 'build', publishes: 'gh-deploy' },
  twine: { publishes: 'upload', isNeverAllowed: true },
  cibuildwheel: { needsDocker: true },
};
