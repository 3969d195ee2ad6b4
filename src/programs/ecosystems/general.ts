// Programs that belong to no toolchain that Patchbay sets up.
import { JUSTFILES } from '../../shell/tasks/makefile.js';
import { operandsOf } from '../../shell/words.js';
import { hasOption, type Rows } from '../program.js';

const gitVerb = (words: readonly string[]): string => operandsOf(words, /^-[Cc]$/)[0] ?? '';

export const GENERAL: Rows = {
  [`echo, printf, ls, cat, pwd, printenv, which, type, true, :, set, unset, shopt, sleep, date, df, du, free, uname, nproc,
    whoami, id, tree, head, tail, wc, sort, uniq, cut, tr, sed, dirname, basename, realpath, readlink, mktemp, export, declare,
    readonly, local, shift, trap, ulimit, umask, cd, pushd, popd, mkdir, rmdir, chmod, tar, unzip, gzip, gunzip, .`]: {
    housekeeping: true,
  },
  'touch, rm, cp, mv, ln, tee, source, env': { housekeeping: true, isNeverAllowed: true },
  'lsof, xargs, awk, perl, eval, exec, kill, timeout': { isNeverAllowed: true },
  command: { housekeeping: hasOption(/^-[vV]$/) },
  'exit, return': { housekeeping: ([, code = '0']) => code === '0' },
  find: { housekeeping: (words) => !hasOption(/^-exec/)(words) },
  git: {
    downloads: (words) => /^(clone|fetch|pull|submodule|lfs)$/.test(gitVerb(words)),
    publishes: (words) => gitVerb(words) === 'push',
    housekeeping: (words) =>
      !/^(clone|fetch|pull|submodule|lfs|push|grep)$/.test(gitVerb(words)) &&
      !(/^diff/.test(gitVerb(words)) && hasOption(/^--(exit-code|quiet|check)$/)(words)),
  },

  'curl, wget': { downloads: true, isNeverAllowed: true },
  'http, httpx, sftp, ftp, rsync, nc, telnet, ping, dig': { isNeverAllowed: true },
  'gh, ssh, scp, kubectl, aws, gcloud, az': { publishes: true, isNeverAllowed: true },
  helm: { lint: 'lint', publishes: 'push, install, upgrade', isNeverAllowed: true },
  'codecov, codecovcli, coveralls, sonar-scanner': { publishes: true },

  sudo: { needsSudo: true, isNeverAllowed: true },
  'apt, apt-get': { needsSudo: true, installsTools: true, isNeverAllowed: true },
  'add-apt-repository, dpkg, apk, yum, dnf, pacman, zypper, brew, snap': { needsSudo: true, installsTools: true },
  'docker, podman, docker-compose': {
    needsDocker: true,
    runsInContainer: hasOption(/^(run|exec|--exit-code-from.*)$/),
    publishes: hasOption(/^(--)?push$/),
    isNeverAllowed: true,
  },
  'kind, minikube, act': { needsDocker: true },

  gmake: { takes: 'tasks' },
  just: { takes: 'tasks', offeredWith: JUSTFILES },
  task: { takes: 'tasks', offeredWith: ['Taskfile.yml', 'Taskfile.yaml'] },
  'bats, prove': { test: true },
  'shellcheck, actionlint, zizmor, vale': { lint: true },
  typos: { lint: (words) => !hasOption(/^(-w|--write-changes)$/)(words) },
  shfmt: { format: true },
  'terraform, taplo': { format: 'fmt' },
  'swift, dart, flutter, bazel, zig': {
    takes: 'subcommand',
    test: 'test, build test',
    lint: 'analyze',
    format: 'format, fmt',
    build: 'build',
  },
};
