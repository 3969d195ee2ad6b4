// Fits the example workflow to a repository, from what its CI sets up.
import { stringify } from 'yaml';
import type { CiJob } from '../project/ci/workflows.js';
import type { Project } from '../project/project.js';
import { copyService, type Service } from './service-containers.js';
import { actionName, copyAction, looksLikeSetup, type ActionStep } from './setup-actions.js';

export interface Copied {
  steps: ActionStep[];
  services: Record<string, Service>;
  ports: number[];
  /** What could not be copied, a sentence each. */
  remarks: string[];
}

/** The jobs that the checks came from, those of the tests first, since their versions matter most. */
export function jobsBehind(jobs: readonly CiJob[], { checks, setup }: Pick<Project, 'checks' | 'setup'>): CiJob[] {
  const steps = [...checks.filter(({ role }) => role === 'test'), ...checks, ...setup];
  const used = steps.flatMap(({ source }) => jobs.find((job) => job.isLinux && job.source === source) ?? []);
  // Tests that were taken from a manifest still need the toolchain and the services that CI gives them.
  const hasTests = checks.some(({ role, source }) => role === 'test' && used.some((job) => job.source === source));
  const isTesting = ({ id, name, steps: all }: CiJob): boolean =>
    /test/i.test([id, name, ...all.map(({ run }) => run)].join(' '));
  const linux = jobs.filter(({ isLinux }) => isLinux);
  const fallback = hasTests ? undefined : (linux.find(isTesting) ?? (used.length === 0 ? linux[0] : undefined));
  return [...new Set([...(fallback ? [fallback] : []), ...used])];
}

export function copyFromCi(jobs: readonly CiJob[], namesPackageManager: boolean): Copied {
  const steps = new Map<string, ActionStep>();
  const services = new Map<string, Service>();
  const ports = new Set<number>();
  const remarks = new Set<string>();
  for (const job of jobs) {
    if (job.container)
      remarks.add(`${job.source} runs in the image ${job.container}. Add setup actions for what that provides.`);
    for (const { uses, with: inputs } of job.steps) {
      const copy = copyAction(uses, inputs, namesPackageManager);
      if (!copy) {
        if (looksLikeSetup(uses))
          remarks.add(`${uses} was not copied. Add it if it runs none of the repository's code.`);
        continue;
      }
      const { step, unresolved } = copy;
      const earlier = steps.get(actionName(step.uses));
      const components = [earlier?.with?.components, step.with?.components].filter(Boolean).join(',');
      // Lint and format jobs add their components to the toolchain that the tests use.
      if (earlier && components)
        earlier.with = { ...earlier.with, components: [...new Set(components.split(/[\s,]+/))].join(', ') };
      if (earlier) continue;
      steps.set(actionName(step.uses), step);
      for (const input of unresolved)
        remarks.add(`Give ${step.uses} its \`${input}\`, which only a run of CI can work out.`);
    }
    for (const [name, written] of Object.entries(job.services)) {
      if (services.has(name) || !/^[A-Za-z_][\w-]*$/.test(name)) continue;
      const copy = copyService(written);
      if (copy.ports.some((port) => ports.has(port))) continue;
      if (copy.service) services.set(name, copy.service);
      for (const port of copy.ports) ports.add(port);
      for (const remark of copy.remarks) remarks.add(`The service ${name} ${remark}`);
    }
  }
  return {
    steps: [...steps.values()],
    services: Object.fromEntries(services),
    ports: [...ports],
    remarks: [...remarks],
  };
}

/** Quoted as YAML 1.1 needs, so that no reader takes `on` or `22:22` for anything but text. */
const indented = (value: unknown, spaces: number): string =>
  stringify(value, { lineWidth: 0, singleQuote: true, version: '1.1' }).replace(/^(?=.)/gm, ' '.repeat(spaces));

export function workflowText(example: string, { steps, services }: Copied): string {
  const serviceLines = Object.keys(services).length > 0 ? indented({ services }, 4) : '';
  return example
    .replaceAll('\r\n', '\n')
    .replace(/^# Save as .*\n# .*\n/, '')
    .replace(/^ +# Add your CI's setup actions.*\n/m, (advice) => (steps.length > 0 ? indented(steps, 6) : advice))
    .replace(/^ {4}steps:\n/m, (line) => serviceLines + line);
}
