import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { parse, stringify } from 'yaml';
import { copyService } from '../../src/project/ci/service-containers.js';
import { copyAction } from '../../src/project/ci/setup-actions.js';
import { copyFromCi, jobsBehind, workflowText } from '../../src/project/ci/workflow-file.js';
import type { PlannedJob } from '../../src/project/ci/jobs.js';
import { detectProject } from '../../src/project/detect.js';
import { filesOf, OPTIONS } from '../support/repository-files.js';

const EXAMPLE = fs.readFileSync(path.join(import.meta.dirname, '../../examples/agent.yml'), 'utf8');
const FILE = '.github/workflows/ci.yml';

async function jobsOf(jobs: object): Promise<PlannedJob[]> {
  const text = stringify({ on: 'pull_request', jobs });
  return (await detectProject(filesOf({ [FILE]: text }), OPTIONS)).ciJobs;
}

test.each<[string, Record<string, string>, object | undefined]>([
  ['actions/setup-node@v4', { 'node-version': '22', cache: 'npm', token: 'x' }, { with: { 'node-version': '22' } }],
  ['actions/setup-node@v6', {}, { with: { 'package-manager-cache': false } }],
  ['pnpm/action-setup@v4', { run_install: 'true' }, {}],
  ['actions/setup-python@v6', { 'python-version': '${{ secrets.V }}', 'pip-install': '-e .' }, {}],
  ['ruby/setup-ruby-pkgs@v1', { 'bundler-cache': 'true', 'apt-get': 'pandoc' }, { uses: 'ruby/setup-ruby@v1' }],
  ['./.github/actions/setup', {}, undefined],
  ['example/actions/setup@main', {}, undefined],
  ['actions/cache@v4', {}, undefined],
  ['actions/setup-go@${{ vars.REF }}', {}, undefined],
])('copying %s with %j', (uses, inputs, expected) => {
  expect(copyAction(uses, inputs, true)?.step).toEqual(expected && { uses, ...expected });
});

test('a service keeps its image, plain variables, ports and health check', () => {
  const { service, ports, remarks } = copyService({
    image: 'postgres:17',
    env: { POSTGRES_DB: 'app', POSTGRES_PASSWORD: '${{ secrets.DB }}' },
    ports: ['5433:5432', '8080/tcp', '${{ vars.PORT }}:1', 99999],
    volumes: ['./init:/docker-entrypoint-initdb.d'],
    options: '--privileged --health-cmd "pg_isready -U app" -v /:/host --health-retries=5',
  });
  expect(service).toEqual({
    image: 'postgres:17',
    env: { POSTGRES_DB: 'app' },
    ports: ['5433:5432', '8080:8080'],
    options: '--health-cmd "pg_isready -U app" --health-retries=5',
  });
  expect([ports, remarks.join()]).toEqual([[5433, 8080], expect.stringMatching(/POSTGRES_PASSWORD.*volumes/)]);
});

test('a service whose image needs a login is not copied', () => {
  const { service, remarks } = copyService({ image: 'example/db', credentials: { username: 'a', password: 'b' } });
  expect([service, remarks]).toEqual([undefined, [expect.stringContaining('not copied')]]);
});

test("the tests' job gives the version, the others add components, and an unused job gives nothing", async () => {
  const rust = (inputs: object, run: string): object => ({
    steps: [{ uses: 'dtolnay/rust-toolchain@master', with: inputs }, { run }],
  });
  const jobs = await jobsOf({
    format: rust({ toolchain: 'nightly', components: 'rustfmt' }, 'cargo fmt --check'),
    unit: rust({ toolchain: 'stable' }, 'cargo test'),
    docs: { steps: [{ uses: 'actions/setup-python@v6' }] },
  });
  expect(copyFromCi(jobsBehind(jobs), false).steps).toEqual([
    { uses: 'dtolnay/rust-toolchain@master', with: { toolchain: 'stable', components: 'rustfmt' } },
  ]);
});

test('what the tests install with apt becomes a step before Patchbay', async () => {
  const jobs = await jobsOf({ unit: { steps: [{ run: 'sudo apt install -y libpq-dev jq' }, { run: 'pytest' }] } });
  const { steps } = parse(workflowText(EXAMPLE, copyFromCi(jobsBehind(jobs), false))).jobs.agent;
  expect(steps.at(-2)).toEqual({ run: 'sudo apt-get update && sudo apt-get install -y libpq-dev jq' });
});

test('whatever is copied stays text in its place', () => {
  const piece = fc.constantFrom('\n', '\r', '      - run: x', '    steps:\n', '$&', "'", '"', ': ', '#', '3.10', ' ');
  const texts = fc.array(piece).map((pieces) => pieces.join(''));
  const property = fc.property(texts, (text) => {
    const step = { uses: 'actions/setup-go@v6', with: { 'go-version': text } };
    const services = { db: { image: text } };
    const job = parse(workflowText(EXAMPLE, { steps: [step], packages: [], services, ports: [], remarks: [] })).jobs
      .agent;
    expect([job.services, job.steps.slice(1, -1)]).toEqual([services, [step]]);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});
