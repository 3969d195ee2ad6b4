// Each YAML file here is a small project and the plan that it should get.
//
//   files      its files. A map is written as JSON, which serves for YAML too
//   settings   Patchbay's, if any
//   machine    `missing` programs, and what an earlier step has `installed`
//   plan       in the form that `outline` gives. Empty parts are not written
//   init       the actions and apt packages that `init` copies, where that is the point
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from '@jest/globals';
import { parse } from 'yaml';
import { copyFromCi, jobsBehind } from '../../src/project/ci/workflow-file.js';
import { configured, whyNoInstall } from '../../src/engine/checks/commands.js';
import { detectProject } from '../../src/project/detect.js';
import type { CheckJob, LeftOut, Plan, Step } from '../../src/project/project.js';
import { loadSettings } from '../../src/settings/load.js';
import { filesOf } from '../support/repository-files.js';

interface Example {
  files: Record<string, string | object>;
  settings?: Record<string, string>;
  machine?: { missing?: string[]; installed?: string[] };
  plan: object;
  init?: object;
}

const withoutEmpty = (members: object): object =>
  Object.fromEntries(Object.entries(members).filter(([, value]) => (Array.isArray(value) ? value.length > 0 : value)));

const short = (text: string): string => text.replace(/^\.github\/workflows\//, '');

function stepOutline({ command, about, mayFail, lacks, undecided }: Step): object {
  const kind = about.role ?? (about.onlyInstalls ? 'install' : about.isHousekeeping ? 'housekeeping' : 'other');
  return withoutEmpty({ [kind]: command, mayFail, lacks, undecided });
}

const jobOutline = ({ steps, borrowsSetUp, isOffline, runsFor }: CheckJob): object =>
  withoutEmpty({ borrowsSetUp, isOffline, filtersPaths: Boolean(runsFor), steps: steps.map(stepOutline) });

const leftOutline = ({ command, reason, mayCheck }: LeftOut): object =>
  withoutEmpty({ [short(command)]: reason, mayCheck });

function outline({ setUp, jobs, fallback, leftOut }: Plan): object {
  const sources = [...new Set(leftOut.map(({ source }) => source))];
  const from = (source: string): object[] => leftOut.filter((left) => left.source === source).map(leftOutline);
  return withoutEmpty({
    setUp: setUp.map(({ command }) => command),
    jobs: jobs.map((job) => ({ from: short(job.source), ...jobOutline(job) })),
    fallback: fallback && jobOutline(fallback),
    leftOut: sources.length > 0 && Object.fromEntries(sources.map((source) => [short(source), from(source)])),
  });
}

test.each(fs.readdirSync(import.meta.dirname).filter((name) => name.endsWith('.yml')))('%s', async (name) => {
  const { files, machine, ...example } = parse(
    fs.readFileSync(path.join(import.meta.dirname, name), 'utf8'),
  ) as Example;
  const texts = Object.entries(files).map(([file, content]): [string, string] => [
    file,
    typeof content === 'string' ? content : JSON.stringify(content),
  ]);
  const settings = loadSettings(undefined, example.settings ?? {});
  const { plan, ciJobs } = await detectProject(filesOf(Object.fromEntries(texts)), {
    directory: path.posix.join(settings.working_directory, '.'),
    repository: 'acme/pages',
    hasProgram: (program) => !machine?.missing?.includes(program),
    isInstalled: (file) => machine?.installed?.includes(file) ?? false,
    verify: configured(settings.verify),
    install: configured(settings.install),
    whyNoInstall: whyNoInstall(settings),
    isUnsandboxed: settings.sandbox === 'none',
  });
  expect(outline(plan)).toEqual(example.plan);
  if (!example.init) return;
  const { steps, packages } = copyFromCi(jobsBehind(ciJobs), false);
  expect({ steps, packages }).toEqual(example.init);
});
