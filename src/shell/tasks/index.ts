// Every way in which one command starts others that the repository's files spell out.
import { entriesOf, parseIni, parseJson, parseToml, valueAt } from '../../text/manifests.js';
import { folderAt } from '../folders.js';
import { operandsOf, optionValue, optionValues, programName } from '../words.js';
import { inlineScript } from '../wrappers.js';
import { readAs, type TaskFinder, type TaskScript } from './finder.js';
import { findTargets } from './makefile.js';
import { findPackageScripts, findScriptLists, scriptsOfMembers } from './package-scripts.js';

const isText = (value: unknown): value is string => typeof value === 'string';

const findToxEnvironments: TaskFinder = (words, directory, files) => {
  if (programName(words[0]) !== 'tox' || words.some((word) => /^--(notest|version)$/.test(word))) return undefined;
  const ini = readAs(parseIni, files, directory, 'tox.ini');
  const toml =
    readAs(parseToml, files, directory, 'tox.toml') ??
    valueAt(readAs(parseToml, files, directory, 'pyproject.toml'), 'tool.tox');
  const own = (name: string): unknown =>
    valueAt(ini, `testenv:${name}.commands`) ?? valueAt(toml, `env.${name}.commands`);
  const shared = valueAt(ini, 'testenv.commands') ?? valueAt(toml, 'env_run_base.commands');
  const names = (optionValue(words, /^-e$/) ?? 'py').split(',');
  const scripts = names.flatMap((name) =>
    entriesOf(own(name) ?? shared).flatMap(([, command]): TaskScript[] => {
      if (!isText(command)) return [{ run: [command].flat().filter(isText) }];
      // `lint: flake8` is only for environments with that word in their name.
      const [, factors, line = ''] = /^(?:([\w,!{}-]+): )?(?:- )?([^]*)/.exec(command) ?? [];
      if (factors && !factors.split(/\W/).some((factor) => name.split('-').includes(factor))) return [];
      return [{ run: line.replace(/\{env_?python\}/g, 'python').replace(/\{posargs:?([^{}]*)\}/g, '$1') }];
    }),
  );
  // An environment without commands of its own runs the tests.
  const taskOf = (name: string): string => (/^py(\d|$)/.test(name) ? 'test' : own(name) ? name : `${name}-test`);
  return { names: names.map(taskOf), scripts };
};

const findComposerScripts: TaskFinder = (words, directory, files) => {
  const name = programName(words[0]) === 'composer' && operandsOf(words).find((word) => !/^run(-script)?$/.test(word));
  const script = name && valueAt(readAs(parseJson, files, directory, 'composer.json'), `scripts.${name}`);
  if (!name || !script || name === 'install') return undefined;
  const lines = [script].flat().filter(isText);
  const scripts = lines.map((line) => ({ run: line.replace(/^@(?=php |composer )/, '').replace(/^@/, 'composer ') }));
  return { names: [name], scripts };
};

const findDenoTasks: TaskFinder = (words, directory, files) => {
  const [verb, name] = programName(words[0]) === 'deno' ? operandsOf(words) : [];
  if (verb !== 'task' || !name) return undefined;
  const manifest =
    readAs(parseJson, files, directory, 'deno.json') ?? readAs(parseJson, files, directory, 'deno.jsonc');
  const task = valueAt(manifest, `tasks.${name}`);
  return { names: [name], scripts: [valueAt(task, 'command') ?? task].filter(isText).map((run) => ({ run })) };
};

/** Their tasks are written in other languages, so only the names are known. Those of Turbo and Nx are package scripts. */
const findTaskNames: TaskFinder = (words, directory, files) => {
  const program = programName(words[0]);
  if (words.includes('--version')) return undefined;
  if (program === 'nox') return { names: [optionValue(words, /^(-[se]|--sessions?)$/) ?? 'test'] };
  const targets = program === 'nx' ? optionValues(words, /^(-t|--targets?)$/) : [];
  if (!/^(rake|bake|task|turbo|nx|gulp|grunt|sbt|poe|invoke|mage|mise|gradlew?)$/.test(program)) return undefined;
  const operands = operandsOf(words).filter((word) => !/^(run|run-many|affected|clean|\d+)$|\$/.test(word));
  const names = [...new Set([...targets.flatMap((list) => list.split(',')), ...operands])];
  if (/^(turbo|nx)$/.test(program)) return { names, scripts: scriptsOfMembers(names, directory, files) };
  // Gradle's `build` and `check` run the tests, and so does Rake's default task by custom.
  const skipsTests = optionValues(words, /^(-x|--exclude-task)$/).some((task) => /^(test|check)$/.test(task));
  if (program.startsWith('gradle') && !skipsTests)
    return { names: names.map((name) => name.replace(/(^|:)(build|check)$/, '$1test')) };
  return { names: program === 'rake' && names.length === 0 ? ['test'] : names };
};

/** Installed or generated, so their text says nothing of the project. */
const NOT_OWN_SCRIPT = /(^|\/)(mvnw|configure|(manage|setup)\.py)$|node_modules\/|(vendor|venv)\/bin\//;

const findShellScript: TaskFinder = (words, directory, files, starter) => {
  const inline = words[0] === 'eval' ? words.slice(1).join(' ') : inlineScript(words);
  if (inline) return { names: [], scripts: [{ run: inline }] };
  const isSourced = /^(source|\.)$/.test(words[0] ?? '');
  const isForShell = isSourced || /^(ba|da|z)?sh$/.test(programName(starter));
  const [written = '', ...parameters] = words.slice(isSourced ? 1 : 0);
  // A bare `test` is the shell's own, even beside a file of that name.
  const file = isForShell || /[./]/.test(written) ? folderAt(directory, written) : undefined;
  const text = file && !NOT_OWN_SCRIPT.test(file) ? readAs(String, files, file) : undefined;
  if (!file || text === undefined) return undefined;
  const isShell = isForShell || /\.(ba)?sh$/.test(file) || /^#!.*\b(ba|da|z)?sh\b/.test(text);
  return { names: isSourced ? [] : [file.replace(/\.\w+$/, '')], scripts: isShell ? [{ run: text, parameters }] : [] };
};

export const FINDERS = [
  findPackageScripts,
  findScriptLists,
  findTargets,
  findToxEnvironments,
  findComposerScripts,
  findDenoTasks,
  findTaskNames,
  findShellScript,
];
