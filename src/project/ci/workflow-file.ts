// Fits the example workflow to a repository, from what its CI sets up.
import { stringify } from 'yaml';
import { systemPackages } from '../../programs/describe.js';
import { hasTests } from './choose.js';
import type { PlannedJob } from './jobs.js';
import { isPreparation } from '../project.js';
import { copyService, type Service } from './service-containers.js';
import { actionName } from './actions.js';
import { copyAction, looksLikeSetup, type ActionStep } from './setup-actions.js';

export interface Copied {
  steps: ActionStep[];
  /** What the job that tests installs with apt. */
  packages: string[];
  services: Record<string, Service>;
  ports: number[];
  /** What could not be copied, a sentence each. */
  remarks: string[];
}

/** `jobs` begin with the one that tests, whose versions matter most. */
export function jobsBehind(jobs: readonly PlannedJob[]): PlannedJob[] {
  const used = jobs.filter((job) => hasTests(job) || !job.ci.trigger || job.steps.some((step) => !isPreparation(step)));
  return used.length > 0 ? used : jobs.slice(0, 1);
}

export function copyFromCi(jobs: readonly PlannedJob[], namesPackageManager: boolean): Copied {
  const steps = new Map<string, ActionStep>();
  const services = new Map<string, Service>();
  const ports = new Set<number>();
  const remarks = new Set<string>();
  for (const { ci: job, written } of jobs) {
    if (job.container)
      remarks.add(`${job.source} runs in the image ${job.container}. Add setup actions for what that provides.`);
    for (const { uses, with: inputs } of written.filter(({ runs }) => runs !== false)) {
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
    for (const [name, service] of Object.entries(job.services)) {
      if (services.has(name) || !/^[A-Za-z_][\w-]*$/.test(name)) continue;
      const copy = copyService(service);
      if (copy.ports.some((port) => ports.has(port))) continue;
      if (copy.service) services.set(name, copy.service);
      for (const port of copy.ports) ports.add(port);
      for (const remark of copy.remarks) remarks.add(`The service ${name} ${remark}`);
    }
  }
  return {
    steps: [...steps.values()],
    packages: systemPackages(
      jobs.filter((job, index) => index === 0 || !job.ci.trigger).flatMap(({ calls }) => [...calls.values()].flat()),
    ),
    services: Object.fromEntries(services),
    ports: [...ports],
    remarks: [...remarks],
  };
}

/** Quoted as YAML 1.1 needs, so that no reader takes `on` or `22:22` for anything but text. */
const indented = (value: unknown, spaces: number): string =>
  stringify(value, { lineWidth: 0, singleQuote: true, version: '1.1' }).replace(/^(?=.)/gm, ' '.repeat(spaces));

/** Indented for their places in a job. Each is empty if there is nothing to add. */
export function workflowLines({ steps: actions, packages, services }: Copied): { steps: string; services: string } {
  const apt = `sudo apt-get update && sudo apt-get install -y ${packages.join(' ')}`;
  const steps = [...actions, ...(packages.length > 0 ? [{ run: apt }] : [])];
  return {
    steps: steps.length > 0 ? indented(steps, 6) : '',
    services: Object.keys(services).length > 0 ? indented({ services }, 4) : '',
  };
}

export function workflowText(example: string, copied: Copied): string {
  const { steps, services } = workflowLines(copied);
  return example
    .replaceAll('\r\n', '\n')
    .replace(/^# Save as .*\n# .*\n/, '')
    .replace(/^ +# Add your CI's setup actions.*\n/m, (advice) => steps || advice)
    .replace(/^ {4}steps:\n(?![^]*^ {4}steps:)/m, (line) => services + line);
}
